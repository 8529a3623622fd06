"""What lies over a film. Kinds of outline differ in line style as well as in colour."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

import cv2
import numpy as np

from tbreader.common.arrays import Points
from tbreader.common.geometry import directions
from tbreader.common.language import mark, tr
from tbreader.films.picture import Picture

Line = Literal["solid", "dash", "dot", "dash-dot", "dash-dot-dot"]

RING_POINTS = 16
RING_ROOM = 0.15  # between an outline and the selection's ring, over the outline's shorter side


class Style(Enum):
    """The legend's text, the colour, the line, its width and the fill's opacity. Drawn in this order."""

    LUNG = (mark("Lungs"), "#6eaae6", "solid", 1.0, 0)
    CLAVICLE = (mark("Clavicles"), "#b79cf0", "solid", 1.0, 45)
    ZONE = (mark("Zones"), "#c9d3df", "dot", 1.0, 0)
    MEASURED = (mark("Air-filled lung"), "#f0855a", "solid", 1.6, 0)
    EXPECTED = (mark("Nearest normal shape"), "#7fe0c0", "dash", 1.6, 0)
    CIRCLE = (mark("Starting circles"), "#35e05a", "solid", 1.0, 0)
    CANDIDATE = (mark("Other candidates"), "#ffee33", "dot", 1.2, 0)
    REGION = (mark("Suspicious regions"), "#ffaa28", "dot", 1.6, 0)
    NODULE = (mark("Possible nodules"), "#ffb3d9", "dash", 1.4, 0)
    FINDING = (mark("The model's findings"), "#ffaa28", "solid", 1.5, 0)
    UNREVIEWED = (mark("Possible cavity"), "#ffffff", "dash-dot", 1.3, 0)
    TRUE = (mark("True (TP)"), "#ff3030", "solid", 1.8, 0)
    FALSE = (mark("False (FP)"), "#20e6ff", "dash", 1.6, 0)
    MISSED = (mark("Missed"), "#ff5cf0", "dash-dot-dot", 1.8, 0)
    REFERENCE = (mark("Labelled lesions"), "#7fe0c0", "dash-dot", 1.6, 0)
    MARK = (mark("Your marks"), "#ffffff", "solid", 2.0, 0)
    SELECTED = (mark("Selected"), "#5df08a", "dot", 1.5, 0)

    def __init__(self, text: str, colour: str, line: Line, width: float, fill: int) -> None:
        self.text = text
        self.colour = colour
        self.line = line
        self.width = width
        self.fill = fill


@dataclass
class Drawing:
    """Outlines and the places of labels are in the file's pixels."""

    outlines: dict[Style, list[Points]] = field(default_factory=dict)
    heatmap: Picture | None = None  # likelihoods from 0 to 1
    heatmap_title: str = ""
    stage: Picture | None = None  # greys from 0 to 255 that cover the film
    labels: list[tuple[Points, str]] = field(default_factory=list)
    titles: dict[Style, str] = field(default_factory=dict)  # for the legend, in place of a style's own

    def add(self, style: Style, outlines: Iterable[Points]) -> None:
        """Adds closed outlines. Empty ones are left out, so that the legend lists only what is drawn."""
        drawn = [np.asarray(outline, float) for outline in outlines if len(outline)]
        if drawn:
            self.outlines.setdefault(style, []).extend(drawn)

    def label(self, place: Points, text: str) -> None:
        """Writes a short text just above an outline or a point, where it covers neither."""
        self.labels.append((np.asarray(place, float).reshape(-1, 2), text))

    def select(self, outline: Points) -> None:
        """Draws a ring outside the outline."""
        points = np.asarray(outline, float)
        room = RING_ROOM * np.ptp(points, axis=0).min()
        spread = (points[:, None] + directions(RING_POINTS) * room).reshape(-1, 2)
        self.add(Style.SELECTED, [cv2.convexHull(spread.astype(np.float32))[:, 0]])

    def legend(self) -> list[tuple[Style, str]]:
        """Every style that is drawn, with its text."""
        drawn = [style for style in Style if style in self.outlines]
        return [(style, self.titles.get(style) or tr(style.text)) for style in drawn]
