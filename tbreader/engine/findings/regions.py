"""Each lesion on the maps, and the kind that it most looks like."""

from dataclasses import dataclass

import numpy as np

from tbreader.common.arrays import SIDES, Array
from tbreader.common.geometry import contains, logistic
from tbreader.engine.anatomy.chest import Anatomy, Scale
from tbreader.engine.findings.finding import Kind
from tbreader.engine.findings.lesion_maps import LesionMaps, strength
from tbreader.engine.findings.marks import Mark, likelihood_map, marks
from tbreader.films.picture import Picture

FAINTEST = 0.008  # likelihood
FAINTEST_ON_OWN_MAP = 0.1  # of an effusion or an object
STRENGTH_REACH = 2  # cells
LARGEST_NODULE_MM = 35.0
BASE_FROM = 0.6  # of the lungs' height
LOOKS_LIKE = 0.0  # the logit from which a kind's own map may claim a lesion


@dataclass(frozen=True)
class Region(Mark):
    strength: float  # the logit that it is disease
    size_mm: float
    kind: Kind  # what it most looks like; it is called so only from a measured `certainty` up
    certainty: float  # the logit of that kind


def _cells_about(maps: LesionMaps, point: Array, reach: int = 1) -> tuple[slice, slice]:
    """The maps' cell at this point of the file, with those within `reach` of it."""
    x, y = (min(max(round(value), 0), maps.lesion.width - 1) for value in maps.lesion.from_file(point))
    return slice(max(y - reach, 0), y + reach + 1), slice(max(x - reach, 0), x + reach + 1)


def _strength_at(maps: LesionMaps, peak: Array) -> float:
    return strength(maps.lesion.pixels[_cells_about(maps, peak, STRENGTH_REACH)])


def _marks_by_side(logits: Picture, anatomy: Anatomy, floor: float) -> list[Mark]:
    """The map's hills, cut between the lungs so that each has one side."""
    if logistic(logits.pixels.max()) < floor / 2:
        return []
    likelihood = likelihood_map(logits)
    right, left = (likelihood.from_file(anatomy.lungs[side])[:, 0] for side in SIDES)
    midline = round((np.median(right) + np.median(left)) / 2)
    likelihood.pixels[:, np.clip(midline, 0, likelihood.width - 1)] = 0
    return marks(likelihood, floor)


def _likeness(maps: LesionMaps, cells: tuple[slice, slice], size_mm: float) -> tuple[Kind, float]:
    layers = (maps.effusion, maps.nodule, maps.scar, maps.infiltrate)
    effusion, nodule, scar, infiltrate = (float(layer.pixels[cells].max()) for layer in layers)
    if effusion > max(LOOKS_LIKE, infiltrate):
        return Kind.EFFUSION, effusion
    if nodule > max(LOOKS_LIKE, infiltrate, scar) and size_mm <= LARGEST_NODULE_MM:
        return Kind.NODULE, nodule - max(infiltrate, scar, 0)
    if scar > max(LOOKS_LIKE, infiltrate):
        return Kind.SCAR, scar - max(infiltrate, 0)
    return Kind.OPACITY, infiltrate


def _reaches_base(mark: Mark, anatomy: Anatomy) -> bool:
    """Fluid lies low in an upright chest. What the effusion map finds higher up is some other shadow."""
    picture = anatomy.picture
    lungs = anatomy.lung_box(picture)
    return bool(picture.from_file(mark.contour)[:, 1].max() > lungs.top + BASE_FROM * lungs.height)


def _on_own_map(kind: Kind, layer: Picture, maps: LesionMaps, anatomy: Anatomy, scale: Scale) -> list[Region]:
    regions = []
    for mark in _marks_by_side(layer, anatomy, FAINTEST_ON_OWN_MAP):
        cells = _cells_about(maps, mark.peak)
        regions.append(
            Region(
                mark.peak,
                mark.likelihood,
                mark.contour,
                strength=_strength_at(maps, mark.peak),
                size_mm=scale.diameter_mm(anatomy.picture.from_file(mark.contour)),
                kind=kind,
                certainty=float(layer.pixels[cells].max()),
            )
        )
    return regions


def find_effusions(maps: LesionMaps, anatomy: Anatomy, scale: Scale) -> list[Region]:
    """From the effusion map, which sees a blunted angle that the lesion map passes over."""
    found = _on_own_map(Kind.EFFUSION, maps.effusion, maps, anatomy, scale)
    return [effusion for effusion in found if _reaches_base(effusion, anatomy)]


def find_objects(maps: LesionMaps, anatomy: Anatomy, scale: Scale) -> list[Region]:
    """Those that lie over a lung."""
    found = _on_own_map(Kind.OBJECT, maps.object, maps, anatomy, scale)
    return [thing for thing in found if any(contains(lung, thing.peak) for lung in anatomy.lungs.values())]


def find_regions(maps: LesionMaps, anatomy: Anatomy, scale: Scale) -> list[Region]:
    """Every hill of the lesion map, strongest first."""
    regions = []
    for mark in _marks_by_side(maps.lesion, anatomy, FAINTEST):
        size_mm = scale.diameter_mm(anatomy.picture.from_file(mark.contour))
        cells = _cells_about(maps, mark.peak)
        kind, certainty = _likeness(maps, cells, size_mm)
        if kind is Kind.EFFUSION and not _reaches_base(mark, anatomy):
            kind = Kind.OPACITY
        logit = _strength_at(maps, mark.peak)
        regions.append(Region(mark.peak, mark.likelihood, mark.contour, logit, size_mm, kind, certainty))
    return regions
