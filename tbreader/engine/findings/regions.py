"""Each lesion on the maps, and the kind that it most looks like."""

from dataclasses import dataclass

import numpy as np

from tbreader.common.arrays import Array
from tbreader.common.geometry import contains
from tbreader.engine.anatomy.chest import Anatomy, Scale
from tbreader.engine.findings.finding import Kind
from tbreader.engine.findings.lesion_maps import LesionMaps, strength
from tbreader.engine.findings.marks import Mark, likelihood_map, marks
from tbreader.films.picture import Picture

FAINTEST = 0.004  # likelihood
FAINTEST_ON_OWN_MAP = 0.1  # of an effusion or an object
LARGEST_NODULE_MM = 35.0
LOOKS_LIKE = 0.0  # the logit from which a kind's own map may claim a lesion


@dataclass(frozen=True)
class Region(Mark):
    strength: float  # the logit that it is disease
    size_mm: float
    kind: Kind  # what it most looks like; it is called so only from a measured `certainty` up
    certainty: float  # the logit of that kind


def _about(layer: Picture, point: Array) -> Array:
    """The cell at this point of the file, with its neighbours."""
    x, y = np.round(layer.from_file(point)).astype(int).clip(0, layer.width - 1)
    return layer.pixels[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2]


def _likeness(maps: LesionMaps, peak: Array, size_mm: float) -> tuple[Kind, float]:
    effusion, nodule, scar, infiltrate = (
        float(_about(layer, peak).max()) for layer in (maps.effusion, maps.nodule, maps.scar, maps.infiltrate)
    )
    if effusion > max(LOOKS_LIKE, infiltrate):
        return Kind.EFFUSION, effusion
    if nodule > max(LOOKS_LIKE, infiltrate, scar) and size_mm <= LARGEST_NODULE_MM:
        return Kind.NODULE, nodule - max(infiltrate, scar, 0)
    if scar > max(LOOKS_LIKE, infiltrate):
        return Kind.SCAR, scar - max(infiltrate, 0)
    return Kind.OPACITY, infiltrate


def _on_own_map(kind: Kind, layer: Picture, maps: LesionMaps, anatomy: Anatomy, scale: Scale) -> list[Region]:
    regions = []
    for mark in marks(likelihood_map(layer), FAINTEST_ON_OWN_MAP):
        regions.append(
            Region(
                mark.peak,
                mark.likelihood,
                mark.contour,
                strength=strength(_about(maps.lesion, mark.peak)),
                size_mm=scale.diameter_mm(anatomy.picture.from_file(mark.contour)),
                kind=kind,
                certainty=float(_about(layer, mark.peak).max()),
            )
        )
    return regions


def find_effusions(maps: LesionMaps, anatomy: Anatomy, scale: Scale) -> list[Region]:
    """From the effusion map, which sees a blunted angle that the lesion map passes over."""
    return _on_own_map(Kind.EFFUSION, maps.effusion, maps, anatomy, scale)


def find_objects(maps: LesionMaps, anatomy: Anatomy, scale: Scale) -> list[Region]:
    """Those that lie over a lung."""
    found = _on_own_map(Kind.OBJECT, maps.object, maps, anatomy, scale)
    return [thing for thing in found if any(contains(lung, thing.peak) for lung in anatomy.lungs.values())]


def find_regions(maps: LesionMaps, anatomy: Anatomy, scale: Scale) -> list[Region]:
    """Every hill of the lesion map, strongest first."""
    regions = []
    for mark in marks(likelihood_map(maps.lesion), FAINTEST):
        size_mm = scale.diameter_mm(anatomy.picture.from_file(mark.contour))
        kind, certainty = _likeness(maps, mark.peak, size_mm)
        logit = strength(_about(maps.lesion, mark.peak))
        regions.append(Region(mark.peak, mark.likelihood, mark.contour, logit, size_mm, kind, certainty))
    return regions
