"""One file's result as plain data: what `tbreader score --json` prints."""

from pathlib import Path
from typing import Any

import numpy as np

from tbreader.common.arrays import Array
from tbreader.common.errors import InputError, RefusedFilm
from tbreader.engine.analysis import Evidence, analyse
from tbreader.engine.cavities.decision import Judgement, decide_cavities
from tbreader.engine.cavities.settings import CavitySettings
from tbreader.engine.decision import Verdict, decide, timika, youngest
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import Profile
from tbreader.films.film import Film
from tbreader.films.reading import read_film

Result = dict[str, Any]
SCORED, REFUSED = "scored", "refused"


def refused(path: Path, reason: str, profile: Profile) -> Result:
    return {
        "file": str(path),
        "status": REFUSED,
        "reason": reason,
        "score": None,
        "threshold": profile.threshold,
        "flagged": None,
        "verdict": Verdict.UNREADABLE.value,
        "notices": [],
        "corrections": [],
        "model": profile.model,
        "profile": profile.name,
        "lungs": None,
        "clavicles": None,
        "regions": [],
        "subscores": {},
        "cavities": [],
        "sizes_estimated": None,
        "timika": None,
    }


def scored(
    path: Path, film: Film, evidence: Evidence, profile: Profile, age: float | None, settings: CavitySettings
) -> Result:
    decision = decide(evidence, profile, age)
    judgements = decide_cavities(evidence.cavities, settings)
    last = np.array(film.pixels.shape[::-1]) - 1

    def plain(points: Array) -> Any:
        return np.clip(points, 0, last).round(1).tolist()

    def cavity(judgement: Judgement) -> dict[str, Any]:
        candidate = judgement.candidate
        return {
            "contour": plain(candidate.contour),
            "side": candidate.side,
            "gicov": round(candidate.gicov, 3),
            "circularity": round(candidate.circularity, 4),
            "confidence": round(candidate.confidence, 4),
            "accepted": judgement.accepted,
            "diameter_mm": round(candidate.diameter_mm, 1),
            "wall_mm": round(candidate.wall_mm, 1),
        }

    return refused(path, "", profile) | {
        "status": SCORED,
        "reason": None,
        "score": decision.score,
        "flagged": decision.flagged,
        "verdict": decision.verdict.value,
        "notices": decision.notices,
        "corrections": evidence.orientation.corrections,
        "lungs": {side: plain(points) for side, points in evidence.anatomy.lungs.items()},
        "clavicles": {side: plain(points) for side, points in evidence.anatomy.clavicles.items()},
        "regions": [
            {
                "peak": plain(mark.peak),
                "likelihood": round(mark.likelihood, 4),
                "contour": plain(mark.contour),
            }
            for mark in evidence.subscores["network"].marks
        ],
        "subscores": {name: round(value, 6) for name, value in evidence.values.items()},
        "cavities": [cavity(judgement) for judgement in judgements],
        "sizes_estimated": evidence.scale.estimated,
        "timika": round(timika(evidence, any(judgement.accepted for judgement in judgements))),
    }


def result_of(
    path: Path, profile: Profile, age: float | None = None, published: bool = False, spare_core: bool = False
) -> Result:
    """Reads, analyses and decides. `published` lists the cavities of Shen's method as printed."""
    models = default_models()
    if models.version != profile.model:
        raise InputError(
            f"A worker has model {models.version}, not {profile.model}. Install the same tbreader on all."
        )
    try:
        film = read_film(path)
        evidence = analyse(film, models, spare_core=spare_core)
    except RefusedFilm as refusal:
        return refused(path, str(refusal), profile)
    settings = CavitySettings() if published else CavitySettings.default(models)
    if published:
        evidence = evidence.searched_again(settings, models)
    return scored(path, film, evidence, profile, youngest(age, film.identity.age), settings)
