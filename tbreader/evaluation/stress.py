"""How scores hold up when the same films are rendered, framed or diseased otherwise."""

import io
import zlib
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from tbreader.analysis import Evidence, analyse
from tbreader.anatomy.check import checked_picture
from tbreader.arrays import Image
from tbreader.cavities.decision import decide_cavities
from tbreader.cavities.settings import CavitySettings
from tbreader.decision import decide
from tbreader.errors import RefusedFilm
from tbreader.evaluation.markdown import NOTHING, mean_cell, table
from tbreader.evaluation.outcomes import Outcome
from tbreader.films.film import Film
from tbreader.films.reading import decode_film, read_film
from tbreader.geometry import Box, area, contains, resize
from tbreader.labels.index import Case, Reference
from tbreader.models import default_models
from tbreader.scoring.profiles import Profile
from tbreader.simulation import disease, rendering
from tbreader.simulation.framing import random_framing

EVERY = 4  # each film gets every fourth stress, in turn
SIMULATED_EVERY = 3
PHOTOGRAPH = "phone photograph"


def _framed(rng: Generator, image: Image, zoom: tuple[float, float], tilt: float, margin: float) -> Image:
    framing = random_framing(rng, Box(0, 0, *image.shape[::-1]), zoom, 0.03, mirror=False, tilt=tilt)
    return resize(
        framing.view(image, 640, margin, oversample=1), 640, round(640 * image.shape[0] / image.shape[1])
    )


def photograph(rng: Generator, image: Image) -> Image:
    """A phone's picture of a film on a light box, in colour."""
    image = _framed(rng, rendering.tone_curve(rng, image), (1.1, 1.35), 12, rng.uniform(0.8, 1))
    for effect in (rendering.shading, rendering.glare, rendering.defocus, rendering.noise):
        image = effect(rng, image)
    return np.clip(rendering.jpeg(rng, image)[..., None] * rng.uniform(0.75, 1.1, 3), 0, 1)


STRESSES: dict[str, rendering.Rendering] = {
    "tone curve": rendering.tone_curve,
    "edge enhancement": rendering.edge_enhancement,
    "local equalisation": rendering.local_equalisation,
    "noise": rendering.noise,
    "blur": rendering.defocus,
    "224 px copy": lambda rng, image: resize(image, 224, 224),
    "JPEG": rendering.jpeg,
    "framing": lambda rng, image: _framed(rng, image, (0.92, 1.4), 1, 0),
    "tilt": lambda rng, image: _framed(rng, image, (1.05, 1.1), 18, 0),
    "breast shadows": rendering.breast_shadows,
    "burned-in text": rendering.burned_in_text,
    PHOTOGRAPH: photograph,
}


def _white_lungs(count: int) -> Callable[[Generator, Evidence], Image]:
    def paint(rng: Generator, evidence: Evidence) -> Image:
        picture = evidence.anatomy.picture
        image = picture.pixels
        for lung in rng.permutation(list(evidence.anatomy.lung_masks(picture).values()))[:count]:
            image, _ = disease.white_out(rng, image, lung, "whole")
        return image

    return paint


def _miliary(rng: Generator, evidence: Evidence) -> Image:
    right, left = evidence.anatomy.lung_masks(evidence.anatomy.picture).values()
    return disease.miliary(rng, evidence.anatomy.picture.pixels, right | left)[0]


def _cut_off(rng: Generator, evidence: Evidence) -> Image:
    image, box = evidence.anatomy.picture.pixels, evidence.anatomy.lung_box(evidence.anatomy.picture)
    x, y = round(box.width * 0.4), round(box.height * 0.4)
    return (
        image[:, box.left + x :],
        image[:, : box.right - x],
        image[box.top + y :],
        image[: box.bottom - y],
    )[rng.integers(4)]


def _misposed(rng: Generator, evidence: Evidence) -> Image:
    turns, negative = divmod(int(rng.integers(1, 8)), 2)
    return np.rot90(np.abs(negative - evidence.anatomy.picture.pixels), turns)


SIMULATIONS: dict[str, Callable[[Generator, Evidence], Image]] = {
    "one lung white": _white_lungs(1),
    "both lungs white": _white_lungs(2),
    "miliary": _miliary,
    "40% of the lungs cut off": _cut_off,
    "turned, negative or both": _misposed,
    "mirrored": lambda rng, evidence: evidence.anatomy.picture.pixels[:, ::-1],
}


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


def _drift(trials: list[Trial]) -> str:
    drifts = [trial.drift for trial in trials if not trial.refused and not trial.positive]
    return f"{np.mean(drifts):+.1f} ({np.mean(np.abs(drifts)):.1f})" if drifts else NOTHING


def stress_tables(trials: list[Trial]) -> str:
    by_name = {name: [t for t in trials if t.name == name] for name in (*STRESSES, *SIMULATIONS, "cavity")}
    groups = {name: by_name[name] for name in STRESSES} | {
        "all but photographs": [t for t in trials if t.name in STRESSES and t.name != PHOTOGRAPH]
    }
    stressed = [
        (
            name,
            mean_cell([t.flagged for t in group if t.positive]),
            mean_cell([not t.flagged for t in group if not t.positive]),
            _drift(group),
            sum(t.refused for t in group),
        )
        for name, group in groups.items()
    ]
    simulated = [
        (
            name,
            len(group),
            sum(t.refused for t in group),
            sum(t.flagged and not t.refused for t in group),
            sum(t.corrected for t in group),
            sum(t.heart_on_right for t in group),
            _drift(group),
        )
        for name in SIMULATIONS
        if (group := by_name[name])
    ]
    errors = np.array([t.size_errors for t in by_name["cavity"] if t.size_errors]).reshape(-1, 2)
    sizes = [
        (
            name,
            f"{len(values)} of {len(by_name['cavity'])}",
            f"{np.median(values):+.1f}",
            f"{np.median(np.abs(values)):.1f}",
        )
        for name, values in zip(("Diameter", "Wall"), errors.T, strict=True)
        if len(values)
    ]
    drift = "Normal films' drift: mean (absolute)"
    return (
        table("Stresses", ("Stress", "Sensitivity", "Specificity", drift, "Refused"), stressed)
        + table(
            "Simulated on normal films",
            ("Change", "n", "Refused", "Flagged", "Corrected", "Heart notice", drift),
            simulated,
        )
        + table(
            "Sizes of simulated cavities",
            ("Measure", "Found", "Median error, mm", "Median absolute error, mm"),
            sizes,
        )
    )
