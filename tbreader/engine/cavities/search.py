"""Phase I and the measuring half of phases II and III: every candidate contour of a film."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
import scipy

from tbreader.common.arrays import SIDES, Array, Mask, Points, Side
from tbreader.common.geometry import area, blur, centroid, directions
from tbreader.engine.cavities import measures
from tbreader.engine.cavities.bayes import gicov_mixture
from tbreader.engine.cavities.preparation import MM_PER_PIXEL, Prepared
from tbreader.engine.cavities.seeds import Seed, circles, dark_regions, map_seeds
from tbreader.engine.cavities.settings import CavitySettings
from tbreader.engine.cavities.snake import converge
from tbreader.engine.findings.lesion_maps import LesionMaps
from tbreader.engine.networks import Models

SAME_SEED = 2.0  # pixels
NEIGHBOURHOOD = 61


@dataclass(frozen=True)
class Candidate:
    """Points are in the file's pixels."""

    side: Side
    circle: Points  # where its snake started
    contour: Points
    centre: Array
    gicov: float
    circularity: float
    diameter_mm: float
    wall_mm: float
    in_phase_two: bool
    in_phase_three: bool
    clavicular: bool  # its centre lies in the clavicular region
    features: Array  # what the confidence is computed from
    confidence: float = 0.0


@dataclass(frozen=True)
class CavitySearch:
    prepared: Prepared
    thresholded: Mask
    candidates: list[Candidate]


def _shen_seeds(prepared: Prepared, settings: CavitySettings) -> tuple[Mask, list[Seed], list[Seed]]:
    """The upper zones' dark regions, their circles, and the clavicular regions' circles."""
    dark, seeds = [], []
    for regions in (prepared.upper, prepared.clavicular):
        for side in SIDES:
            gamma = gicov_mixture(regions[side].edges, settings.parameters).threshold()
            dark.append(dark_regions(prepared, regions[side].mask, gamma, settings.coefficients))
            seeds.append(circles(dark[-1], side))
    return dark[0] | dark[1], seeds[0] + seeds[1], seeds[2] + seeds[3]


def _among(seed: Seed, others: list[Seed]) -> bool:
    return any(
        np.abs(seed.centre - other.centre).sum() + abs(seed.radius - other.radius) < SAME_SEED
        for other in others
    )


def find_candidates(prepared: Prepared, maps: LesionMaps, settings: CavitySettings) -> CavitySearch:
    """The candidates, as yet without confidences."""
    grid = prepared.plain
    thresholded, upper, clavicular = _shen_seeds(prepared, settings)
    cavity_map, lesion_map = (layer.onto(grid, outside=-12) for layer in (maps.cavity, maps.lesion))
    # Real cavities lie in diseased lung, so the two maps together place them better than either.
    joint = maps.cavity.showing(blur(maps.cavity.pixels + maps.lesion.pixels, 1))
    joint_map = blur(joint.onto(grid, outside=-24), 3)
    below_peak = joint_map - cv2.dilate(joint_map, np.ones((NEIGHBOURHOOD,) * 2, np.uint8))
    mapped = [] if settings.published else map_seeds(prepared, blur(cavity_map, 2), joint_map)
    seeds = mapped + upper + [seed for seed in clavicular if not _among(seed, upper)]
    if not seeds:
        return CavitySearch(prepared, thresholded, [])
    centres, radii, reaches = (
        np.array(column) for column in zip(*((s.centre, s.radius, s.reach) for s in seeds), strict=True)
    )
    greys = grid.pixels / (grid.pixels[prepared.lungs["right"] | prepared.lungs["left"]].std() + 1e-3)
    candidates = []
    for number, (seed, contour) in enumerate(
        zip(seeds, converge(prepared.gradient, centres, radii, reaches), strict=True)
    ):
        centre = centroid(contour)
        gicov, circularity = measures.gicov(prepared.gradient, contour), measures.circularity(contour)
        diameter = 2 * np.sqrt(area(contour) / np.pi) * MM_PER_PIXEL
        wall, inner, outer = measures.wall(greys, contour)
        x, y = np.clip(np.round(centre).astype(int), 0, [grid.width - 1, grid.height - 1])
        is_clavicular = bool(prepared.clavicular[seed.side].mask[y, x])
        on_maps = [layer[y, x] for layer in (cavity_map, lesion_map, joint_map, below_peak)]
        shape = [min(gicov, 15), np.log(circularity + 0.02), np.log(diameter)]
        candidates.append(
            Candidate(
                side=seed.side,
                circle=grid.to_file(seed.centre + seed.radius * directions(24)),
                contour=grid.to_file(contour),
                centre=grid.to_file(centre),
                gicov=gicov,
                circularity=circularity,
                diameter_mm=float(diameter),
                wall_mm=wall * MM_PER_PIXEL,
                in_phase_two=number < len(mapped) + len(upper),
                in_phase_three=is_clavicular if number < len(mapped) else _among(seed, clavicular),
                clavicular=is_clavicular,
                features=np.array([*on_maps, maps.score, *shape, inner, outer, y / grid.height]),
            )
        )
    return CavitySearch(prepared, thresholded, candidates)


def with_confidence(candidates: list[Candidate], weights: Array) -> list[Candidate]:
    """A logistic model, whose last weight is the intercept. The most confident come first."""
    rated = [
        replace(c, confidence=float(scipy.special.expit(c.features @ weights[:-1] + weights[-1])))
        for c in candidates
    ]
    return sorted(rated, key=lambda candidate: -candidate.confidence)


def search_cavities(
    prepared: Prepared, maps: LesionMaps, settings: CavitySettings, models: Models
) -> CavitySearch:
    search = find_candidates(prepared, maps, settings)
    return replace(
        search, candidates=with_confidence(search.candidates, models.fitted("cavities")["weights"])
    )
