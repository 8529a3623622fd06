"""The side, zone and sizes of an outline, whether the models or a reader drew it."""

from collections.abc import Iterable

import numpy as np

from tbreader.common.arrays import Points
from tbreader.common.geometry import centroid, fill
from tbreader.engine.anatomy.chest import Anatomy, Scale
from tbreader.engine.cavities.measures import wall_thickness
from tbreader.engine.findings.finding import Finding, Kind, Zone

THIRDS: tuple[Zone, ...] = ("upper", "middle", "lower")
TIMIKA_CAVITY = 40
TIMIKA_GRID = 128  # pixels across


def describe(kind: Kind, contour: Points, anatomy: Anatomy, scale: Scale, likelihood: float = 1.0) -> Finding:
    """`contour` is in the file's pixels."""
    picture = anatomy.picture
    side = anatomy.side_of(centroid(contour))
    upright = picture.from_file(contour)
    heights = picture.from_file(anatomy.lungs[side])[:, 1]
    depth = (centroid(upright)[1] - heights.min()) / max(np.ptp(heights), 1)
    wall_mm = None
    if kind is Kind.CAVITY:
        wall_mm = round(wall_thickness(picture.pixels, upright) * scale.mm_per_pixel, 1)
    return Finding(
        kind=kind,
        side=side,
        zone=THIRDS[int(np.clip(len(THIRDS) * depth, 0, len(THIRDS) - 1))],
        likelihood=round(likelihood, 4),
        contour=tuple(map(tuple, contour.round(1).tolist())),
        size_mm=round(scale.diameter_mm(upright), 1),
        wall_mm=wall_mm,
    )


def timika(findings: Iterable[Finding], anatomy: Anatomy) -> float:
    """An estimate of the Timika score: the percentage of lung affected, plus 40 with a cavity."""
    diseased = [finding for finding in findings if finding.kind is not Kind.OBJECT]
    if not diseased:
        return 0.0
    grid = anatomy.picture.showing(np.zeros((TIMIKA_GRID, TIMIKA_GRID), bool))
    affected = grid.pixels.copy()
    for finding in diseased:
        affected |= fill(grid.from_file(np.array(finding.contour)), affected.shape)
    right, left = anatomy.lung_masks(grid).values()
    has_cavity = any(finding.kind is Kind.CAVITY for finding in diseased)
    return float(100 * affected[right | left].mean() + (TIMIKA_CAVITY if has_cavity else 0))
