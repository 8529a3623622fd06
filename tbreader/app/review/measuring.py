"""A film's measurements between the viewer, which knows no register, and the read that keeps them."""

import numpy as np

from tbreader.app.review.open_film import OpenFilm
from tbreader.app.viewing.measurements import Measure, MeasureKind
from tbreader.register.ids import derived_id
from tbreader.register.reads import Measurement, Tool

TOOLS: dict[MeasureKind, Tool] = {"ruler": Tool.RULER, "ctr": Tool.CARDIOTHORACIC}
KINDS = {tool: kind for kind, tool in TOOLS.items()}


class Measuring:
    """Remembers each reader's measurements on every film while the window is open."""

    def __init__(self) -> None:
        self._made: dict[tuple[str, str], list[Measure]] = {}  # by digest and reader

    def keep(self, film: OpenFilm, measures: list[Measure]) -> None:
        """Takes all of the film's measurements, after one was made, moved or deleted."""
        self._made[film.entry.digest, film.reader] = list(measures)

    def of(self, film: OpenFilm) -> list[Measure]:
        """Those made in this window, also before the reader gave a name; else those of the read."""
        key = (film.entry.digest, film.reader)
        if unnamed := self._made.pop((film.entry.digest, ""), None):
            self._made[key] = unnamed
        if key in self._made:
            return self._made[key]
        return [Measure(KINDS[kept.tool], np.array(kept.points)) for kept in film.read.measurements]

    def stored(self, film: OpenFilm) -> tuple[Measurement, ...]:
        """As the register keeps them. Without a scale there are no millimetres, so nothing new is kept."""
        pose = film.pose
        if pose is None:
            return film.read.measurements
        stored = []
        for measure in self.of(film):
            points = tuple((x, y) for x, y in measure.points.tolist())
            value = measure.value(pose)
            identifier = derived_id("measurement", film.entry.digest, repr(points))
            stored.append(Measurement(identifier, TOOLS[measure.kind], points, value, pose.estimated))
        return tuple(stored)
