"""A trainee's clicks on a film, and how they compare with its lesions."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from tbreader.app.viewing.drawing import Drawing, Style
from tbreader.common.arrays import Array, Points
from tbreader.common.geometry import contains, directions
from tbreader.common.language import tr

REACH = 0.02  # of the film's width: a mark's radius, and how far outside a lesion it may lie
RING_POINTS = 24


@dataclass(frozen=True)
class Comparison:
    """Outlines, in the film's pixels. A mark is a small ring."""

    found: list[Points] = field(default_factory=list)
    missed: list[Points] = field(default_factory=list)
    stray: list[Points] = field(default_factory=list)  # the marks that lie on nothing
    marks: list[Points] = field(default_factory=list)  # the others

    def drawing(self) -> Drawing:
        """With a legend in a trainee's words."""
        drawing = Drawing()
        for style, outlines, title in (
            (Style.TRUE, self.found, tr("Lesion, marked")),
            (Style.MISSED, self.missed, tr("Lesion, missed")),
            (Style.FALSE, self.stray, tr("Stray mark")),
            (Style.MARK, self.marks, tr("Your marks")),
        ):
            drawing.add(style, outlines)
            drawing.titles[style] = title
        return drawing


class Marks:
    """A click outside the film, or on a mark that is already there, is no mark."""

    def __init__(self, film_outline: Points) -> None:
        self.points: list[Array] = []
        self._film_outline = film_outline
        self._reach = REACH * float(np.ptp(film_outline[:, 0]))

    def add(self, point: Array) -> None:
        """Marks a place."""
        repeated = any(np.linalg.norm(point - other) <= self._reach for other in self.points)
        if contains(self._film_outline, point) and not repeated:
            self.points.append(np.asarray(point, float))

    def undo(self) -> None:
        """Takes back the newest mark."""
        del self.points[-1:]

    def unjudged(self) -> Comparison:
        """The marks alone, which tell nothing of the answer."""
        return Comparison(marks=[self._ring(point) for point in self.points])

    def compared_with(self, lesions: Sequence[Points], spared: Sequence[Points] = ()) -> Comparison:
        """Any number of marks may lie on one lesion. One on a `spared` outline counts neither way."""
        comparison = Comparison()
        for lesion in lesions:
            is_found = any(self._touches(point, lesion) for point in self.points)
            (comparison.found if is_found else comparison.missed).append(lesion)
        for point in self.points:
            is_on_something = any(self._touches(point, outline) for outline in (*lesions, *spared))
            (comparison.marks if is_on_something else comparison.stray).append(self._ring(point))
        return comparison

    def _ring(self, point: Array) -> Points:
        return point + self._reach * directions(RING_POINTS)

    def _touches(self, point: Array, outline: Points) -> bool:
        depth = cv2.pointPolygonTest(outline.astype(np.float32), (float(point[0]), float(point[1])), True)
        return bool(depth >= -self._reach)
