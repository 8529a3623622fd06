"""What the pointer is doing on a film, and the points that it has put down so far."""

from enum import Enum, auto

import numpy as np

from tbreader.app.viewing.measurements import POINTS_NEEDED, Measure, MeasureKind
from tbreader.common.arrays import Array, Points
from tbreader.common.geometry import area
from tbreader.common.language import tr

SMALLEST_OUTLINE = 4.0  # in square pixels of the file


class Tool(Enum):
    """What the left button does."""

    LEVELS = auto()
    RULER = auto()
    CTR = auto()
    MAGNIFIER = auto()
    OUTLINE = auto()


MEASURING: dict[Tool, MeasureKind] = {Tool.RULER: "ruler", Tool.CTR: "ctr"}


class Sketch:
    """A measurement or outline in the making, in the file's pixels."""

    def __init__(self, tool: Tool) -> None:
        self.tool = tool
        self.points: list[Array] = []

    @property
    def takes_points(self) -> bool:
        """Whether this tool draws."""
        return self.tool is Tool.OUTLINE or self.tool in MEASURING

    def measure(self, pointer: Array | None = None) -> Measure | None:
        """The measurement so far, with an unfinished line ending at the pointer."""
        if self.tool not in MEASURING or not self.points:
            return None
        points = list(self.points)
        if pointer is not None and len(points) % 2:
            points.append(pointer)
        return Measure(MEASURING[self.tool], np.array(points))

    def put(self, point: Array) -> Measure | None:
        """Adds a point. Returns the measurement that it completes, and starts afresh."""
        self.points.append(point)
        measure = self.measure()
        if measure is None or len(self.points) < POINTS_NEEDED[measure.kind]:
            return None
        self.points = []
        return measure

    def outline(self) -> Points | None:
        """None unless the points enclose something."""
        if self.tool is not Tool.OUTLINE or len(self.points) < 3:
            return None
        points = np.array(self.points)
        return points if area(points) >= SMALLEST_OUTLINE else None

    def hint(self) -> str:
        """What to do next."""
        if self.tool is Tool.CTR and len(self.points) < 2:
            return tr("Drag from the heart's right border to its left.")
        if self.tool is Tool.CTR:
            return tr("Now drag across the inside of the ribs, at their widest.")
        if self.tool is Tool.RULER:
            return tr("Drag, or use the arrows and Space. Esc leaves the tool.")
        if self.tool is Tool.OUTLINE:
            return tr("Drag round it, or use the arrows and Space, then Enter.")
        return ""
