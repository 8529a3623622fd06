"""Rulers and cardiothoracic ratios that stay on a film, and can be moved and deleted."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from tbreader.app.viewing.pose import Pose
from tbreader.app.viewing.viewport import Viewport
from tbreader.common.arrays import Array, Points
from tbreader.common.language import tr
from tbreader.films.picture import mapped

MeasureKind = Literal["ruler", "ctr"]

POINTS_NEEDED: dict[MeasureKind, int] = {"ruler": 2, "ctr": 4}
REACH = 7  # of the pointer, in the widget's pixels


@dataclass(frozen=True, eq=False)
class Measure:
    """A ruler's two ends; or the two ends of the heart's width and then the two of the chest's."""

    kind: MeasureKind
    points: Points  # in the file's pixels

    @property
    def lines(self) -> Array:
        """(n, 2, 2): the two ends of each line that is complete."""
        return self.points[: len(self.points) // 2 * 2].reshape(-1, 2, 2)

    def value(self, pose: Pose | None) -> float:
        """A length in millimetres (in the file's pixels while there is no pose), or the ratio.

        The ratio is of transverse widths, since the heart's two borders lie at different heights.
        """
        lines = mapped(pose.upright, self.lines) if pose else self.lines
        spans = lines[:, 1] - lines[:, 0]
        if self.kind == "ruler":
            return float(np.linalg.norm(spans[0])) * (pose.mm_per_pixel if pose else 1)
        widths = np.abs(spans[:, 0])
        return float(widths.min() / max(widths.max(), 1e-9))

    def words(self, pose: Pose | None) -> str:
        """The value with its unit; nothing until all of its points are there."""
        if len(self.points) < POINTS_NEEDED[self.kind]:
            return ""
        value = self.value(pose)
        if self.kind == "ctr":
            return tr("CTR {ratio:.2f}").format(ratio=value)
        if pose is None:
            return tr("{length:.0f} px").format(length=value)
        if pose.estimated:
            return tr("about {length:.0f} mm (estimated)").format(length=value)
        return tr("{length:.1f} mm").format(length=value)


def _distance_to_line(line: Array, point: Array) -> float:
    start, end = line
    along = end - start
    share = np.clip((point - start) @ along / max(along @ along, 1e-9), 0, 1)
    return float(np.linalg.norm(start + share * along - point))


class Measurements:
    """The measurements on the film that is shown. One may be selected, and held by some of its points."""

    def __init__(self) -> None:
        self.items: list[Measure] = []
        self.selected: int | None = None
        self._held: list[int] = []

    def show(self, items: list[Measure]) -> None:
        """Replaces them all."""
        self.items = list(items)
        self.selected = None
        self._held = []

    def add(self, measure: Measure) -> None:
        """Keeps a finished measurement, selected."""
        self.items.append(measure)
        self.selected = len(self.items) - 1

    def delete(self) -> None:
        """Deletes the selected measurement or, if there is none, the newest."""
        if self.items:
            del self.items[-1 if self.selected is None else self.selected]
        self.show(self.items)

    @property
    def is_held(self) -> bool:
        """Whether one is being dragged."""
        return bool(self._held)

    def grab(self, position: Array, viewport: Viewport) -> bool:
        """Takes hold of the end, or else the line, that lies at the widget's position."""
        self.selected, self._held = None, []
        for index, measure in reversed(list(enumerate(self.items))):
            distances = np.linalg.norm(viewport.to_widget(measure.points) - position, axis=1)
            if distances.min() <= REACH:
                self.selected, self._held = index, [int(distances.argmin())]
                return True
            for number, line in enumerate(viewport.to_widget(measure.lines)):
                if _distance_to_line(line, position) <= REACH:
                    self.selected, self._held = index, [2 * number, 2 * number + 1]
                    return True
        return False

    def move(self, shift: Array) -> None:
        """Moves what is held, by so many of the file's pixels."""
        if self.selected is not None:
            measure = self.items[self.selected]
            points = measure.points.copy()
            points[self._held] += shift
            self.items[self.selected] = replace(measure, points=points)

    def release(self) -> None:
        """Lets go. The measurement stays selected."""
        self._held = []
