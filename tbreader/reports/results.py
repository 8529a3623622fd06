"""One file's result as plain data: what `tbreader score --json` prints."""

from pathlib import Path
from typing import Any

import numpy as np

from tbreader.common.arrays import Array
from tbreader.common.errors import InputError, RefusedFilm
from tbreader.engine.analysis import Evidence, analyse
from tbreader.engine.assessing import assess, refused
from tbreader.engine.cavities.decision import Judgement, decide_cavities
from tbreader.engine.cavities.settings import CavitySettings
from tbreader.engine.findings.finding import Finding
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import Profile
from tbreader.films.film import Identity
from tbreader.films.reading import read_film
from tbreader.reports.given import GivenAge, given
from tbreader.reports.report import Report, report_of_film

Result = dict[str, Any]
SCORED, REFUSED = "scored", "refused"


def result_of(
    path: Path, profile: Profile, age: GivenAge = None, published: bool = False, spare_core: bool = False
) -> Result:
    """Reads, analyses and reports one file. `published` lists the cavities of Shen's method as printed."""
    models = default_models()
    if models.version != profile.model:
        raise InputError(
            f"A worker has model {models.version}, not {profile.model}. Install the same tbreader on all."
        )
    try:
        film = read_film(path, for_analysis=True)
        evidence = analyse(film, models, spare_core=spare_core)
    except RefusedFilm as refusal:
        return _reported(path, report_of_film(Identity(), refused(refusal.message, profile)), (0, 0))
    report = report_of_film(film.identity, assess(evidence, profile), typed=given(film.identity, age))
    return _reported(path, report, film.size) | _outlines(evidence, published, film.size)


def _reported(path: Path, report: Report, size: tuple[int, int]) -> Result:
    """Every key, but none of the outlines that only the evidence has."""
    assessment = report.assessment
    assert assessment is not None
    refusal = assessment.refusal
    return {
        "file": str(path),
        "status": REFUSED if refusal else SCORED,
        "reason": refusal.words() if refusal else None,
        "score": assessment.score,
        "threshold": assessment.threshold,
        "flagged": None if refusal else assessment.flagged,
        "verdict": report.answer.verdict.value,
        "next_step": report.answer.step.value,
        "notices": [note.words() for note in report.notes if note != refusal],
        "codes": [note.code for note in report.notes],
        "corrections": [correction.words() for correction in assessment.corrections],
        "model": assessment.model,
        "profile": assessment.profile,
        "findings": [_finding(finding, size) for finding in assessment.findings],
        "subscores": {name: round(value, 6) for name, value in assessment.subscores.items()},
        "sizes_estimated": assessment.sizes_estimated,
        "timika": None if assessment.timika is None else round(assessment.timika),
        "lungs": None,
        "clavicles": None,
        "regions": [],
        "cavities": [],
    }


def _outlines(evidence: Evidence, published: bool, size: tuple[int, int]) -> Result:
    settings, search = CavitySettings(), evidence.cavities
    if published:
        from tbreader.engine.cavities.published import search_as_published  # slow to import

        search = search_as_published(evidence.anatomy, evidence.scale, settings.parameters)
    return {
        "lungs": {side: _plain(points, size) for side, points in evidence.anatomy.lungs.items()},
        "clavicles": {side: _plain(points, size) for side, points in evidence.anatomy.clavicles.items()},
        "regions": [
            {
                "peak": _plain(region.peak, size),
                "likelihood": round(region.likelihood, 4),
                "contour": _plain(region.contour, size),
            }
            for region in evidence.regions
        ],
        "cavities": [_cavity(judgement, size) for judgement in decide_cavities(search, settings).judgements],
    }


def _finding(finding: Finding, size: tuple[int, int]) -> dict[str, Any]:
    return {
        "kind": finding.kind.value,
        "side": finding.side,
        "zone": finding.zone,
        "likelihood": round(finding.likelihood, 4),
        "contour": _plain(np.array(finding.contour), size),
        "size_mm": round(finding.size_mm, 1),
    }


def _cavity(judgement: Judgement, size: tuple[int, int]) -> dict[str, Any]:
    candidate = judgement.candidate
    return {
        "contour": _plain(candidate.contour, size),
        "side": candidate.side,
        "gicov": round(candidate.gicov, 3),
        "circularity": round(candidate.circularity, 4),
        "confidence": round(judgement.confidence, 4),
        "accepted": judgement.accepted,
        "diameter_mm": round(candidate.diameter_mm, 1),
        "wall_mm": round(candidate.wall_mm, 1),
    }


def _plain(points: Array, size: tuple[int, int]) -> Any:
    """As lists, to a tenth of a pixel, and inside the picture."""
    return np.clip(points, 0, np.subtract(size, 1)).astype(float).round(1).tolist()
