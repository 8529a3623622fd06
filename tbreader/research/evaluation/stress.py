"""How scores hold up when the same films are rendered, framed or diseased otherwise."""

import zlib
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from tbreader.common.arrays import SIDES, Image
from tbreader.common.codes import PictureCode
from tbreader.common.geometry import centroid, contains
from tbreader.engine.analysis import Evidence, analyse
from tbreader.engine.assessing import assess_film
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import Profile
from tbreader.films.reading import read_film
from tbreader.research.evaluation.alterations import SIMULATIONS, STRESSES
from tbreader.research.evaluation.outcomes import Outcome
from tbreader.research.evaluation.quality_faults import as_film
from tbreader.research.labels.index import Case, Reference
from tbreader.research.simulation import disease

EVERY = 4  # each film gets every fourth stress, in turn
SIMULATED_EVERY = 3


@dataclass(frozen=True)
class Trial:
    name: str
    positive: bool
    refused: bool
    flagged: bool = True
    drift: float = 0.0  # points, against the plain film
    corrected: bool = False
    heart_on_right: bool = False
    size_errors: tuple[float, float] | None = None  # of a simulated cavity's diameter and wall, in mm


@dataclass(frozen=True)
class Stressed:
    """A film to alter."""

    number: int
    case: Case
    positive: bool
    plain_score: float


def _cavity_trial(rng: Generator, plain: Evidence, profile: Profile) -> Trial:
    picture = plain.anatomy.picture
    mm = plain.scale.mm_per_pixel
    lung = plain.anatomy.lung_masks(picture)[SIDES[rng.integers(len(SIDES))]]
    image, truth, _ = disease.random_cavity(rng, picture.pixels, lung, disease.cavity_site(rng, lung, lung))
    assessment = assess_film(replace(as_film(image), spacing=(mm, mm)), profile)
    for finding in assessment.findings:
        if finding.wall_mm is not None and contains(truth.outer, centroid(np.array(finding.contour))):
            errors = (
                finding.size_mm - plain.scale.diameter_mm(truth.lumen),
                finding.wall_mm - truth.wall * mm,
            )
            return Trial("cavity", positive=True, refused=False, size_errors=errors)
    return Trial("cavity", positive=True, refused=assessment.score is None)


def _trial(name: str, image: Image, film: Stressed, profile: Profile) -> Trial:
    assessment = assess_film(as_film(image), profile)
    if assessment.score is None:
        return Trial(name, film.positive, refused=True)
    return Trial(
        name,
        film.positive,
        refused=False,
        flagged=assessment.flagged,
        drift=assessment.score - film.plain_score,
        corrected=bool(assessment.corrections),
        heart_on_right=any(notice.matches(PictureCode.HEART_ON_RIGHT) for notice in assessment.notices),
    )


def stress_trials(film: Stressed, profile: Profile, spare_core: bool) -> list[Trial]:
    """Some of the stresses, and on a normal film some of the simulations, each taken in turn."""
    rng = np.random.default_rng(zlib.crc32(film.case.path.name.encode()))
    plain = analyse(read_film(film.case.path), default_models(), spare_core=spare_core)
    grey = plain.anatomy.picture.pixels
    names = list(STRESSES)[film.number % EVERY :: EVERY]
    trials = [_trial(name, STRESSES[name](rng, grey), film, profile) for name in names]
    if not film.positive:
        names = list(SIMULATIONS)[film.number % SIMULATED_EVERY :: SIMULATED_EVERY]
        trials += [_trial(name, SIMULATIONS[name](rng, plain), film, profile) for name in names]
        if film.number % 2:
            trials.append(_cavity_trial(rng, plain, profile))
    return trials


def stress_items(outcomes: list[Outcome], reference: Reference) -> list[Stressed]:
    return [
        Stressed(number, outcome.case, bool(outcome.case.label(reference)), outcome.score)
        for number, outcome in enumerate(outcomes)
    ]
