"""The recipe of the networks that map lesions, cavities and nodules."""

from functools import cache

import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from tbreader.anatomy.lesion_maps import MARGIN, SIZE, STRIDE, TOP_CELLS
from tbreader.anatomy.maps import rough_lung_box
from tbreader.arrays import SIDES, Array, Image
from tbreader.films.picture import standardised
from tbreader.geometry import Box, fill
from tbreader.labels.index import Case
from tbreader.labels.outlines import CAVITY, NODULES
from tbreader.models import Models
from tbreader.simulation import disease
from tbreader.simulation.framing import random_framing, random_margin
from tbreader.simulation.rendering import random_rendering
from tbreader.training.anatomy_network import DRAFT
from tbreader.training.architecture import Segmenter
from tbreader.training.examples import Example, TrainingSet
from tbreader.training.loop import Recipe, Sample, map_loss

LESION, CAVITIES, NODULE = range(3)
MAP_WEIGHTS = (1.0, 0.5, 0.3)
FILM_WEIGHT = 0.1
MINED_WEIGHT = 0.5  # of a "normal" that was mined from a report, and is often wrong
SHARES = {
    "normal": 0.2,
    "outlined": 0.19,
    "cavitary": 0.04,
    "boxed TB": 0.24,
    "mined normal": 0.14,
    "mined normal, AP": 0.02,
    "boxed other": 0.06,
    "simulated": 0.11,
}


def _group(case: Case, data: TrainingSet) -> str:
    """How a film is labelled."""
    findings = data.findings.get(case.path, [])
    if case.abnormal is False:
        if case.source in data.sources_with_tb:
            return "normal"
        return "mined normal, AP" if case.view == "AP" else "mined normal"
    if not any(finding.is_lesion for finding in findings):
        return "unusable"
    if findings[0].is_box:
        return "boxed TB" if case.tb else "boxed other"
    return "cavitary" if CAVITY in data.labels(case) else "outlined"


def _targets(example: Example, group: str) -> tuple[Array, Array]:
    """Where each map is positive, and where it is known."""
    shape = example.grey.pixels.shape
    target, known = np.zeros((3, *shape), bool), np.ones((3, *shape), bool)
    if group == "boxed other":
        known[[LESION, NODULE]] = False
    for finding in example.findings:
        core = fill(finding.core, shape)
        if finding.is_box:
            known &= ~fill(finding.outline, shape)
        elif not finding.is_lesion:
            known[LESION] &= ~core
        elif finding.label in ("clustered_nodules", "miliary"):
            known[NODULE] &= ~core
        target[LESION] |= core & finding.is_lesion
        target[CAVITIES] |= core & (finding.label == CAVITY)
        target[NODULE] |= core & (finding.label in NODULES)
    return target, known | target


def _simulate(rng: Generator, example: Example, target: Array) -> Image:
    """Paints disease that the labelled films have too little of, and marks it in `target`."""
    assert example.lungs
    image, kind = example.pixels, rng.random()
    lungs = [fill(example.lungs[side], image.shape) for side in rng.permutation(SIDES)]
    if kind < 0.45:
        for lung in lungs[: rng.integers(1, 3)]:
            centre = disease.cavity_site(rng, lung, target[LESION])
            image, cavity, changed = disease.random_cavity(rng, image, lung, centre)
            target[CAVITIES] |= fill(cavity.outer, image.shape)
            target[LESION] |= changed
        return image
    if kind < 0.62:
        for _ in range(rng.integers(1, 4)):
            image, changed = disease.nodule(rng, image, disease.point_in(rng, lungs[rng.integers(2)]))
            target[[LESION, NODULE]] |= changed
    elif kind < 0.74:
        image, changed = disease.miliary(rng, image, lungs[0] | lungs[1])
    elif kind < 0.82:
        image, changed = disease.infiltrate(
            rng, image, lungs[0], disease.point_in(rng, lungs[0]), rng.uniform(20, 70)
        )
    else:
        for lung in lungs[: 1 + (rng.random() < 0.25)]:
            image, changed = disease.white_out(
                rng, image, lung, rng.choice(["whole", "whole", "upper", "lower"])
            )
            target[LESION] |= changed
    target[LESION] |= changed
    return image


def _loss(logits: Tensor, target: Tensor, weight: Tensor, film: Tensor) -> Tensor:
    score = logits[:, LESION].flatten(1).topk(TOP_CELLS).values.mean(1)
    film_loss = functional.binary_cross_entropy_with_logits(score, film[:, 0], film[:, 1])
    return map_loss(logits, target, weight) @ logits.new_tensor(MAP_WEIGHTS) + FILM_WEIGHT * film_loss


def recipe(data: TrainingSet, models: Models, fold: int, films_seen: int) -> Recipe:
    cases = [case for case in data.cases if case.fold != fold]
    pools = {name: [case for case in cases if _group(case, data) == name] for name in SHARES}
    pools["simulated"] = [
        case for case in pools["normal"] * 2 + pools["outlined"] if case.lungs and data.example(case).lungs
    ]
    groups = [name for name in SHARES if pools[name]]
    shares = np.array([SHARES[name] for name in groups])

    @cache
    def lung_box(case: Case) -> Box:
        return rough_lung_box(data.example(case).picture, models, DRAFT).grown(MARGIN)

    def draw(rng: Generator) -> Sample:
        group = str(rng.choice(groups, p=shares / shares.sum()))
        case = pools[group][rng.integers(len(pools[group]))]
        example = data.example(case)
        target, known = _targets(example, group)
        image = _simulate(rng, example, target) if group == "simulated" else example.pixels
        framing = random_framing(rng, lung_box(case), (0.87, 1.2), 0.05, bool(rng.random() < 0.5))
        view = random_rendering(rng, framing.view(image, SIZE, random_margin(rng)))
        maps, weights = (
            np.stack([framing.view(layer, SIZE // STRIDE, margin, oversample=4) for layer in layers])
            for layers, margin in ((target, 0), (known | target, 1))
        )
        trust = MINED_WEIGHT if group.startswith("mined") else 1.0
        film = np.array([target[LESION].any(), trust], np.float32)
        return standardised(view), maps, weights * np.float32(trust), film

    return Recipe(
        f"lesions{fold}", 10 + fold, films_seen, 16, 7e-4, lambda: Segmenter(3, STRIDE, -4.0), draw, _loss
    )
