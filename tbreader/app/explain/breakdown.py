"""One film's subscores: the points that each gave, where it lies among known films, and its evidence."""

from dataclasses import dataclass

import numpy as np

from tbreader.app.events import Event
from tbreader.app.tasks import Job, Priority, Tasks
from tbreader.common.arrays import Array, Points
from tbreader.common.language import tr
from tbreader.engine.analysis import Evidence
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.population import NAMES, Population
from tbreader.engine.scoring.profiles import Profile
from tbreader.engine.subscores.names import MEANINGS
from tbreader.engine.subscores.subsystem import Subscore
from tbreader.films.picture import Picture

USUAL = (10, 90)  # the percentiles that a band spans
FAINTEST_GLOW = 0.1  # a heatmap that stays under this likelihood looks empty
PUBLISHED = "published:"  # before the name of a classic system's subscore

Band = tuple[float, float]


@dataclass(frozen=True)
class Rank:
    """Places from 0 to 1 among the shipped films, so that every subscore reads the same way."""

    film: float
    normal: Band
    tb: Band


@dataclass(frozen=True)
class Row:
    """One subscore, ready to draw."""

    key: str
    title: str
    value: float
    points: float | None = None  # None for a subscore that is no part of the score
    rank: Rank | None = None  # the classic systems have no shipped table to rank against


@dataclass(frozen=True)
class Shown:
    """A subscore's evidence. Outlines are in the file's pixels."""

    title: str
    heatmap: Picture | None
    outlines: list[Points]
    marks: list[Points]
    expected: list[Points]

    @property
    def is_blank(self) -> bool:
        """Whether there is nothing on the film to see, which must then be said."""
        glows = self.heatmap is not None and self.heatmap.pixels.max() >= FAINTEST_GLOW
        return not (glows or self.marks or self.expected)


class Breakdown:
    """Hogeweg's classic systems are slow, so they run only when asked for, in the background."""

    def __init__(self, background: Tasks) -> None:
        self.changed: Event[[]] = Event()
        self.evidence: Evidence | None = None
        self.selected: str | None = None  # a row's key
        self.published = False  # whether the classic systems are wanted
        self.problem = ""  # why they failed
        self._background = background
        self._profile: Profile | None = None
        self._rows: list[Row] | None = None
        self._classic: dict[str, Subscore] = {}
        self._job: Job | None = None

    @property
    def measuring(self) -> bool:
        """Whether the classic systems are running."""
        return self._job is not None

    @property
    def scoring_rows(self) -> list[Row]:
        """The subscores that make the score, most points first."""
        rows = [row for row in self._all_rows() if row.points is not None]
        return sorted(rows, key=lambda row: -(row.points or 0))

    @property
    def describing_rows(self) -> list[Row]:
        """Those that describe the film, and carry no points under this profile."""
        return [row for row in self._all_rows() if row.points is None]

    @property
    def published_rows(self) -> list[Row]:
        """The classic systems', once they have been asked for and measured."""
        classic = self._classic if self.published else {}
        return [Row(PUBLISHED + name, tr(MEANINGS[name]), found.value) for name, found in classic.items()]

    @property
    def shown(self) -> Shown | None:
        """The selected subscore's evidence."""
        if self.evidence is None or self.selected is None:
            return None
        name = self.selected.removeprefix(PUBLISHED)
        if name == self.selected:
            subscore, title = self.evidence.subscores[name], tr(MEANINGS[name])
        else:
            subscore = self._classic[name]
            title = tr("{subscore}, as published").format(subscore=tr(MEANINGS[name]))
        marks = [found.contour for found in subscore.marks]
        return Shown(title, subscore.heatmap, subscore.outlines, marks, subscore.expected)

    def show(self, evidence: Evidence | None, profile: Profile) -> None:
        """Takes up a film, or none."""
        if evidence is self.evidence and profile is self._profile:
            return
        self._profile = profile
        self._rows = None
        if evidence is not self.evidence:
            self.evidence = evidence
            self.selected = None
            self._classic = {}
            self._measure()
        self.changed.emit()

    def select(self, key: str | None) -> None:
        """Shows a row's evidence, or none."""
        self.selected = key
        self.changed.emit()

    def use_published(self, published: bool) -> None:
        """Adds the classic systems' rows, or takes them away."""
        self.published = published
        if self.selected and self.selected.startswith(PUBLISHED):
            self.selected = None
        self._measure()
        self.changed.emit()

    def _all_rows(self) -> list[Row]:
        """Worked out only when they are drawn, so that a hidden panel costs nothing."""
        if self.evidence is None or self._profile is None:
            return []
        if self._rows is None:
            values = self.evidence.values
            points = self._profile.combination.explain(values).points
            self._rows = [
                Row(name, tr(MEANINGS[name]), values[name], points.get(name), _rank(name, values[name]))
                for name in NAMES
            ]
        return self._rows

    def _measure(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None
        self.problem = ""
        evidence = self.evidence
        if evidence is None or not self.published or self._classic:
            return

        def work(job: Job) -> dict[str, Subscore]:
            from tbreader.engine.subscores.published import published_subscores  # slow to import

            return published_subscores(evidence.anatomy, evidence.maps, default_models())

        self._job = self._background.start(work, self._measured, self._failed, Priority.URGENT)

    def _measured(self, classic: dict[str, Subscore]) -> None:
        self._job = None
        self._classic = classic
        self.changed.emit()

    def _failed(self, reason: str) -> None:
        self._job = None
        self.problem = reason
        self.changed.emit()


def _rank(name: str, value: float) -> Rank:
    films = Population.shipped(default_models())
    values = films.columns([name])[:, 0]

    def place(level: float) -> float:
        return float(np.mean(values < level))

    def band(of: Array) -> Band:
        low, high = np.percentile(of, USUAL)
        return place(low), place(high)

    return Rank(place(value), band(values[~films.labels]), band(values[films.labels]))
