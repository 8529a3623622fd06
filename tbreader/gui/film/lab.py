"""One workspace's cavity settings and selection. They never reach a score or the records."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from tbreader.common.arrays import Array, Points, Side
from tbreader.common.geometry import contains
from tbreader.engine.cavities.bayes import Mixture
from tbreader.engine.cavities.decision import Judgement, Limits, bayes_curves, judge, limits_of
from tbreader.engine.cavities.search import CavitySearch
from tbreader.engine.cavities.settings import CavitySettings, Limit
from tbreader.engine.cavities.tally import match
from tbreader.engine.networks import default_models
from tbreader.gui.film.styles import Style
from tbreader.gui.session import Session
from tbreader.gui.workers import Job
from tbreader.records.opening import Opened
from tbreader.research.labels.outlines import cavity_outlines


@dataclass(frozen=True)
class Contour:
    """A cavity candidate or, with no judgement, a suspicious region."""

    points: Points
    style: Style
    judgement: Judgement | None = None


class Lab(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, session: Session, keeps_settings: bool) -> None:
        super().__init__(parent)
        self._session, self._keeps_settings = session, keeps_settings
        self.clinical = self.settings = CavitySettings.default(default_models())
        self.opened = Opened()
        self.search: CavitySearch | None = None
        self.curves: dict[tuple[Side, Limit], Mixture] = {}
        self.limits: Limits = {}
        self.contours: list[Contour] = []
        self.missed: list[Points] = []
        self.has_reference = False
        self.selected: int | None = None
        self._job: Job | None = None

    def follow(self, opened: Opened) -> None:
        """Takes up the film on screen; an empty one while its result is hidden."""
        if opened.evidence is not self.opened.evidence:
            self.opened, self.selected = opened, None
            self.settings = replace(self.settings, dragged={}) if self._keeps_settings else self.clinical
            self.search = opened.evidence.cavities if opened.evidence else None
            self.search_again()
        self._decide()

    def adjust(self, settings: CavitySettings) -> None:
        """Re-decides the present candidates at once."""
        self.settings = settings
        self._decide()

    def search_again(self) -> None:
        """Runs Phase I under the present settings, in the background."""
        if self._job:
            self._job.cancel()
        evidence, settings = self.opened.evidence, self.settings
        if evidence is None:
            return
        if (settings.parameters, settings.published) == (self.clinical.parameters, False):
            return self._found(evidence.cavities)
        self._job = self._session.workers.start(
            lambda job: evidence.searched_again(settings, default_models()).cavities,
            self._found,
            self._session.warned.emit,
            1,
        )
        return None

    def _found(self, search: CavitySearch) -> None:
        if search is not self.search:
            self.search, self.selected = search, None
            self._decide()

    def select(self, index: int | None) -> None:
        self.selected = index
        self.changed.emit()

    def select_at(self, point: Array, styles: set[Style]) -> None:
        """The smallest visible contour around the point."""
        around = [i for i, c in enumerate(self.contours) if c.style in styles and contains(c.points, point)]
        self.select(
            min(around, key=lambda i: float(np.ptp(self.contours[i].points, axis=0).sum()), default=None)
        )

    def select_next(self, step: int, styles: set[Style]) -> None:
        if visible := [i for i, contour in enumerate(self.contours) if contour.style in styles]:
            at = visible.index(self.selected) + step if self.selected in visible else min(step, 0)
            self.select(visible[at % len(visible)])

    def _reference(self) -> list[Points] | None:
        entry = self._session.current
        if entry and entry.path in self._session.findings:
            return cavity_outlines(self._session.findings[entry.path])
        return self.opened.true_cavities

    def _decide(self) -> None:
        self.contours, self.missed, self.has_reference = [], [], False
        entry, decision = self._session.current, self._session.decision()
        if self.search and entry and decision:
            self.curves = bayes_curves(self.search.prepared, self.settings)
            self.limits = limits_of(self.curves, self.settings)
            judgements, reference = (
                judge(self.search.candidates, self.limits, self.settings),
                self._reference(),
            )
            accepted = [judged for judged in judgements if judged.accepted]
            hits, self.missed = match([judged.candidate.centre for judged in accepted], reference or [])
            truth = {} if reference is None else dict(zip(map(id, accepted), hits, strict=True))
            self.has_reference = reference is not None
            for judged in judgements:
                points = judged.candidate.contour
                opinion = entry.read.opinion(points)
                if judged.accepted:
                    style = _reviewed(truth.get(id(judged)) if opinion is None else opinion, Style.UNREVIEWED)
                else:
                    style = Style.MISSED if opinion else Style.CANDIDATE
                self.contours.append(Contour(points, style, judged))
            self.contours += [
                Contour(r.contour, _reviewed(entry.read.opinion(r.contour), Style.REGION))
                for r in decision.regions
            ]
        if self.selected is not None and self.selected >= len(self.contours):
            self.selected = None
        self.changed.emit()


def _reviewed(true: bool | None, otherwise: Style) -> Style:
    return otherwise if true is None else Style.TRUE if true else Style.FALSE
