"""One film's cavity candidates under thresholds that the user can move. They never reach a score."""

from collections.abc import Sequence
from dataclasses import replace

from tbreader.app.events import Event
from tbreader.app.explain.outcomes import Contour, Known, Outcome
from tbreader.app.explain.scaled_chart import on_log_axis
from tbreader.app.tasks import Job, Priority, Tasks
from tbreader.common.arrays import Array, Points, Side
from tbreader.common.geometry import area, contains
from tbreader.engine.analysis import Evidence
from tbreader.engine.cavities.candidates import CavitySearch
from tbreader.engine.cavities.decision import BayesChart, decide_cavities
from tbreader.engine.cavities.settings import CavitySettings, Limit, Rule
from tbreader.films.picture import Picture

__all__ = ["CIRCLES_STAGE", "CavityLab", "ChartKey", "Contour", "Outcome"]

ChartKey = tuple[Side, Limit]

CIRCLES_STAGE = "circles"  # the enhanced picture, with the circles that the snakes start from
UNDER_CIRCLES = "enhanced"


class CavityLab:
    """Decides again at every change. Only the search as published is slow, and runs in the background."""

    def __init__(self, background: Tasks) -> None:
        self.changed: Event[[]] = Event()
        self.evidence: Evidence | None = None
        self.known = Known()
        self.settings = CavitySettings()
        self.published = False
        self.stage = ""  # of the search as published
        self.problem = ""  # why that search failed
        self.contours: list[Contour] = []
        self.missed: list[Points] = []
        self.charts: dict[ChartKey, BayesChart] = {}  # ours are on logarithmic axes
        self.selected: int | None = None
        self._background = background
        self._as_published: CavitySearch | None = None
        self._job: Job | None = None
        self._defaults: dict[ChartKey, float] = {}

    @property
    def search(self) -> CavitySearch | None:
        """None without a film, and until the first search as published has ended."""
        if self.evidence is None:
            return None
        return self._as_published if self.published else self.evidence.cavities

    @property
    def searching(self) -> bool:
        """Whether the search as published is running."""
        return self._job is not None

    @property
    def adjusted(self) -> bool:
        """Whether the contours may differ from the film's assessment."""
        return self.published or self.settings != CavitySettings()

    @property
    def stage_picture(self) -> Picture | None:
        """The chosen stage's greys, from 0 to 255."""
        if not (self.search and self.published and self.stage):
            return None
        return self.search.stages[UNDER_CIRCLES if self.stage == CIRCLES_STAGE else self.stage]

    @property
    def circles(self) -> list[Points]:
        """Where the snakes started, at the stage that shows them."""
        if not (self.published and self.stage == CIRCLES_STAGE):
            return []
        return [contour.judgement.candidate.circle for contour in self.contours]

    def count(self, *outcomes: Outcome) -> int:
        """How many candidates ended in one of these ways."""
        return sum(contour.outcome in outcomes for contour in self.contours)

    def default_threshold(self, key: ChartKey) -> float:
        """Where this chart's curves cross."""
        return self._defaults[key]

    def show(
        self,
        evidence: Evidence | None,
        reference: Sequence[Points] | None = None,
        confirmed: Sequence[Points] = (),
        rejected: Sequence[Points] = (),
        doubtful: Sequence[Points] = (),
    ) -> None:
        """Takes up a film, or none, and what is `Known` of it. Another film starts from the defaults."""
        self.known = Known(reference, confirmed, rejected, doubtful)
        if evidence is not self.evidence:
            self.evidence = evidence
            self._as_published = None
            self.selected = None
            self.settings = CavitySettings(parameters=self.settings.parameters)
            self.search_again()
        else:
            self._decide()

    def reset(self) -> None:
        """Returns to our own method and its thresholds."""
        self.published = False
        self.reset_settings()

    def reset_settings(self) -> None:
        """Returns to the defaults of the method that is shown."""
        if self.settings.parameters != CavitySettings().parameters:
            self._as_published = None
        self.settings = CavitySettings()
        self.selected = None
        self._search_if_needed()

    def use_published(self, published: bool) -> None:
        """Switches between our method and Shen's."""
        self.published = published
        self.selected = None
        self.settings = replace(self.settings, dragged={}, eagerness=0.0)
        self._search_if_needed()

    def drag(self, key: ChartKey, threshold: float) -> None:
        """Sets one threshold by hand."""
        self._adjust(replace(self.settings, dragged={**self.settings.dragged, key: threshold}))

    def set_rule(self, rule: Rule) -> None:
        """Chooses which of the two tests a ring must pass."""
        self._adjust(replace(self.settings, rule=rule))

    def set_eagerness(self, log_odds: float) -> None:
        """Scales our priors. New curves put the thresholds back where they cross."""
        self._adjust(replace(self.settings, eagerness=log_odds, dragged={}))

    def set_parameter(self, name: str, value: float) -> None:
        """Sets one of Shen's five. The curves follow at once, and the circles on `search_again`."""
        parameters = replace(self.settings.parameters, **{name: value})
        self._adjust(replace(self.settings, parameters=parameters, dragged={}))

    def set_stage(self, stage: str) -> None:
        """Chooses a stage of the search as published; "" is the film itself."""
        self.stage = stage
        self.changed.emit()

    def select(self, index: int | None) -> None:
        """Selects one of `contours`, or none."""
        self.selected = index
        self.changed.emit()

    def select_at(self, point: Array) -> None:
        """Selects the contour around a point: an accepted one if there is one, and the smallest."""

        def preference(index: int) -> tuple[bool, float]:
            return self.contours[index].outcome is Outcome.REJECTED, area(self.contours[index].points)

        around = [index for index, contour in enumerate(self.contours) if contains(contour.points, point)]
        self.select(min(around, key=preference, default=None))

    def search_again(self) -> None:
        """Runs the search as published, if that is shown, since its circles depend on Shen's parameters."""
        if self._job:
            self._job.cancel()
        self._job = None
        self.problem = ""
        evidence, parameters = self.evidence, self.settings.parameters

        if evidence and self.published:

            def work(job: Job) -> CavitySearch:
                from tbreader.engine.cavities.published import search_as_published  # slow to import

                return search_as_published(evidence.anatomy, evidence.scale, parameters)

            self._job = self._background.start(work, self._found, self._failed, Priority.URGENT)
        self._decide()

    def _search_if_needed(self) -> None:
        if self._as_published is None:
            self.search_again()
        else:
            self._decide()

    def _found(self, search: CavitySearch) -> None:
        self._job = None
        self._as_published = search
        self.selected = None
        self._decide()

    def _failed(self, reason: str) -> None:
        self._job = None
        self._as_published = None
        self.problem = reason
        self._decide()

    def _adjust(self, settings: CavitySettings) -> None:
        self.settings = settings
        self._decide()

    def _decide(self) -> None:
        self.contours, self.missed, self.charts = [], [], {}
        if self.search:
            decision = decide_cavities(self.search, self.settings)
            self.contours, self.missed = self.known.compare(decision.judgements)
            for key, chart in decision.charts.items():
                if key not in self.settings.dragged:
                    self._defaults[key] = chart.threshold
                model = self.search.measure_models.get(key[1])
                self.charts[key] = on_log_axis(chart, model, self._defaults[key]) if model else chart
        self.changed.emit()
