"""The instant step: evidence and a profile to an assessment."""

from tbreader.common.errors import RefusedFilm
from tbreader.common.messages import Message
from tbreader.engine.analysis import analyse
from tbreader.engine.assessment import Assessment
from tbreader.engine.evidence import Evidence
from tbreader.engine.findings.describing import describe, timika
from tbreader.engine.findings.finding import Finding, Kind
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import Profile
from tbreader.films.film import Film

SUBSCORE_DECIMALS = 6


def _findings(evidence: Evidence, flagged: bool) -> tuple[Finding, ...]:
    """A flagged film always says where, even if no lesion is clear by itself."""
    has_disease = any(finding.kind is not Kind.OBJECT for finding in evidence.findings)
    if has_disease or not flagged or not evidence.lesions:
        return evidence.findings
    region = evidence.lesions[0].region
    strongest = describe(Kind.OPACITY, region.contour, evidence.anatomy, evidence.scale, region.likelihood)
    return (strongest, *evidence.findings)


def assess(evidence: Evidence, profile: Profile) -> Assessment:
    score = round(profile.combination.score(evidence.values), 1)
    findings = _findings(evidence, flagged=score >= profile.threshold)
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
