"""Draws the lesion networks' samples: a view of a chest, and what is known of each map."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.random import Generator

from tbreader.common.arrays import SIDES, Array, Image, Mask
from tbreader.common.geometry import Box, area, blur, centroid, directions, fill
from tbreader.engine.anatomy.maps import rough_lung_box
from tbreader.engine.findings.lesion_maps import MARGIN, SIZE, STRIDE
from tbreader.films.picture import standardised
from tbreader.research.labels.index import Case
from tbreader.research.labels.outlines import CAVITY, NODULES, Finding
from tbreader.research.simulation import disease, faint
from tbreader.research.simulation.framing import random_framing, random_margin
from tbreader.research.simulation.rendering import random_rendering
from tbreader.research.training.examples import Example, TrainingSet
from tbreader.research.training.loop import Sample
from tbreader.research.training.workshop import Workshop

LESION, CAVITIES, NODULE = range(3)
MINED_WEIGHT = 0.5  # of a "normal" that was mined from a report, and is often wrong
SMALLEST_RADIUS = 9  # pixels; a smaller lesion would fill no cell of the maps
SHARES = {
    "normal": 0.2,
    "outlined": 0.19,
    "cavitary": 0.03,
    "boxed TB": 0.22,
    "mined normal": 0.16,
    "mined normal, AP": 0.02,
    "boxed other": 0.04,
    "simulated": 0.08,
    "simulated, faint": 0.06,
}
FAINT_SHARES = {faint.haze: 0.35, faint.cluster: 0.35, faint.scar: 0.15, faint.granuloma: 0.15}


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


def _large_enough(finding: Finding) -> Finding:
    if area(finding.core) >= np.pi * SMALLEST_RADIUS**2:
        return finding
    return replace(
        finding, outline=centroid(finding.outline) + SMALLEST_RADIUS * directions(16), is_box=False
    )


def _targets(example: Example, group: str) -> tuple[Array, Array]:
    """Where each map is positive, and where it is known."""
    shape = example.grey.pixels.shape
    target, known = np.zeros((3, *shape), bool), np.ones((3, *shape), bool)
    if group == "boxed other":
        known[[LESION, NODULE]] = False
    for finding in map(_large_enough, example.findings):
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
    return target, known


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


def _simulate_faint(rng: Generator, image: Image, lungs: list[Mask], target: Array, known: Array) -> Image:
    """One or two faint lesions anywhere in the lungs, since the labelled ones are mostly at the top."""
    for _ in range(1 + (rng.random() < 0.3)):
        lung = lungs[rng.integers(len(lungs))]
        paint = list(FAINT_SHARES)[rng.choice(len(FAINT_SHARES), p=list(FAINT_SHARES.values()))]
        inside = blur(lung, 4)
        image, changed = paint(rng, image, lung, disease.point_in(rng, inside >= 0.9 * inside.max()))
        target[LESION] |= changed
        target[NODULE] |= changed & (paint is faint.granuloma)
        known[NODULE] &= ~(changed & (paint is faint.cluster))
    return image


def sampler(shop: Workshop, cases: list[Case]) -> Callable[[Generator], tuple[Case, Sample]]:
    """A sample is the view, the three maps, their weights, and how far the film's label is trusted."""
    data = shop.data
    pools = {name: [case for case in cases if _group(case, data) == name] for name in SHARES}
    pools["simulated"] = [
        case for case in pools["normal"] * 2 + pools["outlined"] if case.lungs and data.example(case).lungs
    ]
    # On one source's films alone, they would raise every score from that source.
    pools["simulated, faint"] = pools["normal"] * 2 + pools["mined normal"]
    groups = [name for name in SHARES if pools[name]]
    shares = np.array([SHARES[name] for name in groups])

    @cache
    def lung_box(case: Case) -> Box:
        return rough_lung_box(data.example(case).picture, shop.models).grown(MARGIN)

    def draw(rng: Generator) -> tuple[Case, Sample]:
        group = str(rng.choice(groups, p=shares / shares.sum()))
        case = pools[group][rng.integers(len(pools[group]))]
        example = data.example(case)
        target, known = _targets(example, group)
        image = _simulate(rng, example, target) if group == "simulated" else example.pixels
        if group == "simulated, faint":
            lungs = list(shop.anatomy(case).lung_masks(example.grey).values())
            image = _simulate_faint(rng, image, lungs, target, known)
        framing = random_framing(rng, lung_box(case), (0.87, 1.2), 0.05, bool(rng.random() < 0.5))
        view = random_rendering(rng, framing.view(image, SIZE, random_margin(rng)))
        maps, weights = (
            np.stack([framing.view(layer, SIZE // STRIDE, margin, oversample=4) for layer in layers])
            for layers, margin in ((target, 0), (known | target, 1))
        )
        trust = np.array(MINED_WEIGHT if group.startswith("mined") else 1, np.float32)
        return case, (standardised(view), maps, weights * trust, trust)

    return draw
