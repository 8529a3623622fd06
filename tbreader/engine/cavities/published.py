"""Shen's phase I, as published: dark clusters give circles, and snakes outline them. No network is used."""

from dataclasses import replace

import numpy as np

from tbreader.common.arrays import SIDES, Mask, Side
from tbreader.common.geometry import centroid
from tbreader.engine.anatomy.chest import Anatomy, Scale
from tbreader.engine.cavities.bayes import EdgeModel, ShenParameters, gicov_mixture
from tbreader.engine.cavities.candidates import CavitySearch, Seed, measured
from tbreader.engine.cavities.preparation import Prepared, Region, prepare
from tbreader.engine.cavities.seeds import circles, dark_regions
from tbreader.engine.cavities.settings import Limit
from tbreader.engine.cavities.snake import converge
from tbreader.films.picture import Picture

RIGIDITY = 3.0
SAME_SEED = 2.0  # pixels
DARK_GREY, ZONE_GREY = 215, 40  # in the picture of the thresholded stage


def _dark_and_seeds(
    prepared: Prepared, regions: dict[Side, Region], parameters: ShenParameters
) -> tuple[Mask, list[Seed]]:
    dark = np.zeros(prepared.enhanced.shape, bool)
    seeds = []
    for side, region in regions.items():
        gamma = gicov_mixture(region.edges, parameters).threshold()
        in_lung = dark_regions(prepared, region.mask, gamma)
        dark |= in_lung
        seeds += circles(in_lung, side)
    return dark, seeds


def _is_among(seed: Seed, others: list[Seed]) -> bool:
    gaps = (np.abs(seed.centre - other.centre).sum() + abs(seed.radius - other.radius) for other in others)
    return any(gap < SAME_SEED for gap in gaps)


def _stages(prepared: Prepared, dark: Mask) -> dict[str, Picture]:
    zones = prepared.upper["right"].mask | prepared.upper["left"].mask
    images = {
        "enhanced": prepared.enhanced,
        "clustered": prepared.clustered * zones,
        "thresholded": dark * DARK_GREY + zones * ZONE_GREY,
    }
    return {name: prepared.plain.showing(image.astype(np.uint8)) for name, image in images.items()}


def search_as_published(anatomy: Anatomy, scale: Scale, parameters: ShenParameters) -> CavitySearch:
    """The contours of phases II and III alike, so that a moved threshold decides again at once."""
    prepared = prepare(anatomy, scale)
    grid = prepared.plain
    dark, upper = _dark_and_seeds(prepared, prepared.upper, parameters)
    _, clavicular = _dark_and_seeds(prepared, prepared.clavicular, parameters)
    seeds = upper + [seed for seed in clavicular if not _is_among(seed, upper)]
    candidates = []
    for number, (seed, contour) in enumerate(
        zip(seeds, converge(prepared.gradient, seeds, RIGIDITY), strict=True)
    ):
        x, y = np.clip(np.round(centroid(contour)).astype(int), 0, [grid.width - 1, grid.height - 1])
        candidate = replace(
            measured(seed, contour, grid, prepared.gradient, anatomy, scale),
            in_phase_two=number < len(upper),
            in_phase_three=_is_among(seed, clavicular),
            clavicular=bool(prepared.clavicular[seed.side].mask[y, x]),
        )
        candidates.append(candidate)
    edges: dict[tuple[Side, Limit], EdgeModel] = {}
    for side in SIDES:
        edges[side, "gicov"] = prepared.upper[side].edges
        edges[side, "clavicular_gicov"] = prepared.clavicular[side].edges
    return CavitySearch(candidates, edges=edges, stages=_stages(prepared, dark))
