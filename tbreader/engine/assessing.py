"""The instant step: evidence and a profile to an assessment."""

from tbreader.common.errors import RefusedFilm
from tbreader.common.messages import Message
from tbreader.engine.analysis import analyse
from tbreader.engine.assessment import Assessment
from tbreader.engine.evidence import Evidence
from tbreader.engine.findings.describing import describe, timika
from tbreader.engine.findings.finding import Finding, Kind
from tbreader.engine.findings.reading import CLEAR_LESION
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import Profile
from tbreader.engine.subscores.measuring import PlacedLesion
from tbreader.films.film import Film

SUBSCORE_DECIMALS = 6
FEW_FINDINGS = 3


def _flags_alone(lesion: PlacedLesion, profile: Profile) -> bool:
    combination = profile.combination
    normal = dict(zip(combination.names, combination.normal, strict=True))
    return combination.score(normal | {lesion.holder: lesion.region.strength}) >= profile.threshold


def _findings(evidence: Evidence, profile: Profile, flagged: bool) -> tuple[Finding, ...]:
    """A flagged film with few clear lesions also lists the faint ones that flag it, and at least one."""
    if not flagged:
        return evidence.findings
    clear = [finding for finding in evidence.findings if finding.kind is not Kind.OBJECT]
    objects = [finding for finding in evidence.findings if finding.kind is Kind.OBJECT]
    faint = [lesion for lesion in evidence.lesions if lesion.region.likelihood < CLEAR_LESION]
    flagging = [lesion for lesion in faint if _flags_alone(lesion, profile)]
    if not clear:
        flagging = flagging or faint[:1]
    room = max(FEW_FINDINGS - len(clear), 0)
    added = [
        describe(
            Kind.OPACITY, lesion.region.contour, evidence.anatomy, evidence.scale, lesion.region.likelihood
        )
        for lesion in flagging[:room]
    ]
    return (*clear, *added, *objects)


def assess(evidence: Evidence, profile: Profile) -> Assessment:
    score = round(profile.combination.score(evidence.values), 1)
    findings = _findings(evidence, profile, flagged=score >= profile.threshold)
    return Assessment(
        model=profile.model,
        profile=profile.name,
        threshold=profile.threshold,
        score=score,
        doubts=evidence.doubts,
        notices=evidence.notices,
        corrections=evidence.corrections,
        subscores={name: round(value, SUBSCORE_DECIMALS) for name, value in evidence.values.items()},
        findings=findings,
        sizes_estimated=evidence.scale.estimated,
        timika=round(timika(findings, evidence.anatomy)),
    )


def refused(message: Message, profile: Profile) -> Assessment:
    """Of a file or picture that was not scored."""
    return Assessment(profile.model, profile.name, profile.threshold, refusal=message)


def assess_film(film: Film, profile: Profile) -> Assessment:
    """Both steps at once, for callers that need no evidence. A refusal is an assessment too."""
    try:
        return assess(analyse(film, default_models()), profile)
    except RefusedFilm as refusal:
        return refused(refusal.message, profile)
