"""Drawings of what the analysis found."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import cv2
import numpy as np

from tbreader.app.viewing.drawing import Drawing, Style
from tbreader.common.arrays import Points
from tbreader.common.geometry import evenly_spaced, fill, outlines
from tbreader.engine.findings.finding import Finding, Kind

if TYPE_CHECKING:
    from tbreader.engine.evidence import Evidence

CLEARANCE_MM = 3.0  # between a finding, with its wall, and the mark around it
MARK_POINTS = 96
BORDER = 3  # pixels of room around the mark while it is worked out


def around(finding: Finding, evidence: "Evidence") -> Points:
    """A line that goes round the finding and its wall without touching either."""
    picture = evidence.anatomy.picture
    contour = picture.from_file(np.array(finding.contour))
    margin = (CLEARANCE_MM + (finding.wall_mm or 0)) / evidence.scale.mm_per_pixel
    origin = contour.min(axis=0) - margin - BORDER
    width, height = np.ceil(np.ptp(contour, axis=0) + 2 * (margin + BORDER)).astype(int)
    outside = ~fill(contour - origin, (height, width))
    distance = cv2.distanceTransform(outside.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    mark = evenly_spaced(outlines(distance <= margin + 1)[0], MARK_POINTS)
    smoothed = (np.roll(mark, 1, axis=0) + mark + np.roll(mark, -1, axis=0)) / 3
    return picture.to_file(smoothed + origin)


def unreviewed_style(finding: Finding) -> Style:
    """How a model's finding is drawn until a reader has judged it."""
    return Style.UNREVIEWED if finding.kind is Kind.CAVITY else Style.FINDING


def result_drawing(evidence: "Evidence | None", findings: Iterable[Finding]) -> Drawing:
    """The lungs, and a mark around each finding."""
    drawing = Drawing()
    if evidence is not None:
        drawing.add(Style.LUNG, evidence.anatomy.lungs.values())
        for finding in findings:
            drawing.add(unreviewed_style(finding), [around(finding, evidence)])
    return drawing
