"""How scores hold up when the same films are rendered, framed or diseased otherwise."""

import io
import zlib
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from tbreader.common.arrays import Image
from tbreader.common.errors import RefusedFilm
from tbreader.common.geometry import area, contains
from tbreader.engine.analysis import Evidence, analyse
from tbreader.engine.cavities.decision import decide_cavities
from tbreader.engine.cavities.settings import CavitySettings
from tbreader.engine.decision import decide
from tbreader.engine.networks import default_models
from tbreader.engine.quality.check import checked_picture
from tbreader.engine.scoring.profiles import Profile
from tbreader.films.film import Film
from tbreader.films.reading import decode_film, read_film
from tbreader.research.evaluation.alterations import SIMULATIONS, STRESSES
from tbreader.research.evaluation.outcomes import Outcome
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


def _as_film(image: Image) -> Film:
    _, content = cv2.imencode(".bmp", cv2.convertScaleAbs(np.ascontiguousarray(image), alpha=255))
    return decode_film(io.BytesIO(content.tobytes()))


def _cavity_trial(rng: Generator, plain: Evidence) -> Trial:
    picture, models = plain.anatomy.picture, default_models()
    lung = rng.permutation(list(plain.anatomy.lung_masks(picture).values()))[0]
    image, truth, _ = disease.random_cavity(rng, picture.pixels, lung, disease.cavity_site(rng, lung, lung))
    film, mm = _as_film(image), plain.scale.mm_per_pixel
    try:
        search = analyse(Film(film.pixels, (mm, mm)), models).cavities
    except RefusedFilm:
        return Trial("cavity", True, refused=True)
    judged = decide_cavities(search, CavitySettings.default(models))
    hits = [j.candidate for j in judged if j.accepted and contains(truth.outer, j.candidate.centre)]
    diameter = 2 * np.sqrt(area(truth.lumen) / np.pi) * mm
    errors = (hits[0].diameter_mm - diameter, hits[0].wall_mm - truth.wall * mm) if hits else None
    return Trial("cavity", True, False, size_errors=errors)


def stress_trials(item: tuple[int, Case, bool, float], profile: Profile, spare_core: bool) -> list[Trial]:
    """`item` is a film's number, its case, its label and its plain score."""
    number, case, positive, plain_score = item
    rng, models, film = (
        np.random.default_rng(zlib.crc32(case.path.name.encode())),
        default_models(),
        read_film(case.path),
    )

    def trial(name: str, image: Image) -> Trial:
        try:
            evidence = analyse(_as_film(image), models, spare_core=spare_core)
        except RefusedFilm:
            return Trial(name, positive, refused=True)
        decision, pose = decide(evidence, profile, None), evidence.orientation
        return Trial(
            name,
            positive,
            False,
            decision.flagged,
            decision.score - plain_score,
            bool(pose.corrections),
            pose.heart_on_right,
        )

    grey = checked_picture(film, models)[0].pixels
    trials = [trial(name, STRESSES[name](rng, grey)) for name in list(STRESSES)[number % EVERY :: EVERY]]
    if not positive:
        plain = analyse(film, models, spare_core=spare_core)
        names = list(SIMULATIONS)[number % SIMULATED_EVERY :: SIMULATED_EVERY]
        trials += [trial(name, SIMULATIONS[name](rng, plain)) for name in names]
        trials += [_cavity_trial(rng, plain)] if number % 2 else []
    return trials


def stress_items(outcomes: list[Outcome], reference: Reference) -> list[tuple[int, Case, bool, float]]:
    return [(number, o.case, bool(o.case.label(reference)), o.score) for number, o in enumerate(outcomes)]
