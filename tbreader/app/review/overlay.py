"""Everything that lies over the film being read: its findings, or the reasons for its score."""

from pathlib import Path

import numpy as np

from tbreader.app.events import Event
from tbreader.app.explain.breakdown import Breakdown
from tbreader.app.explain.cavities import CavityLab
from tbreader.app.review import marks
from tbreader.app.review.correcting import Correcting
from tbreader.app.review.findings import Item
from tbreader.app.review.open_film import OpenFilm
from tbreader.app.review.session import ReviewSession
from tbreader.app.viewing.drawing import Drawing, Style
from tbreader.app.viewing.explaining import add_cavity_lab, add_subscore
from tbreader.common.arrays import Array, Points
from tbreader.common.geometry import centroid, contains
from tbreader.common.language import trn
from tbreader.engine.findings.finding import Kind
from tbreader.register.reads import Action
from tbreader.research.labels.outlines import LabelledLesion, cavity_outlines, read_findings


class Overlay:
    """The cavity curves' candidates, or a subscore's evidence, take the place of the film's findings."""

    def __init__(self, session: ReviewSession, correcting: Correcting) -> None:
        self.changed: Event[[]] = Event()
        self.layers = marks.Layers()
        self.lab = CavityLab(session.state.tasks)
        self.breakdown = Breakdown(session.state.tasks)
        self.shows_candidates = self.shows_subscores = False
        self._session, self._correcting = session, correcting
        self._labelled: dict[Path, list[LabelledLesion]] = {}
        session.changed.connect(self._follow_film)
        self.lab.changed.connect(self._follow_candidate)
        for part in (self.lab, self.breakdown, correcting):
            part.changed.connect(self.changed.emit)

    def explain(self, subscores: bool, candidates: bool) -> None:
        """Says which explanation is in view. One that is not costs no time."""
        self.shows_subscores, self.shows_candidates = subscores, candidates
        self._follow_film()

    def toggle(self, layer: marks.Layer) -> None:
        """Switches a layer on or off."""
        self.layers.shown ^= {layer}
        self.changed.emit()

    def choose_heatmap(self, name: str) -> None:
        """One of the engine's heatmaps, or "" for none, in place of a subscore's."""
        self.layers.heatmap = name
        self.breakdown.select(None)

    def open_findings_file(self, path: Path) -> None:
        """Its lesions are drawn, and its cavities say which contours are true, false and missed."""
        state = self._session.state

        def opened(labelled: dict[Path, list[LabelledLesion]]) -> None:
            self._labelled = labelled
            told = trn("The file labels {count} film.", "The file labels {count} films.", len(labelled))
            state.told.emit(told.format(count=len(labelled)))
            self._follow_film()

        state.tasks.start(lambda job: read_findings(path.absolute()), opened, state.warnings.show)

    def click(self, point: Array) -> None:
        """Selects what is drawn at a point of the film."""
        if self.shows_candidates:
            self.lab.select_at(point)
        elif film := self._session.current:
            self._correcting.select(marks.item_at(point, film, self.layers))

    def select_next(self, step: int) -> None:
        """Selects the next finding or candidate or, with -1, the one before."""
        if not self.shows_candidates:
            self._correcting.select_next(step)
        elif self.lab.contours:
            position = min(step, 0) if self.lab.selected is None else self.lab.selected + step
            self.lab.select(position % len(self.lab.contours))

    @property
    def selected_candidate(self) -> Points | None:
        """The contour that is selected among the cavity candidates."""
        if not self.shows_candidates or self.lab.selected is None:
            return None
        return self.lab.contours[self.lab.selected].points

    def confirm(self) -> None:
        """Confirms the selected finding. A candidate that is none becomes a cavity that the model missed."""
        candidate = self.selected_candidate
        if self._correcting.selected is None and candidate is not None:
            self._correcting.add(Kind.CAVITY, candidate)
        else:
            self._correcting.confirm()

    def drawing(self) -> Drawing:
        """For the film being read."""
        film = self._session.current
        if film is None:
            return Drawing()
        drawing = marks.background_of(film, self.layers)
        drawing.add(Style.REFERENCE, [lesion.outline for lesion in self._lesions(film) or []])
        if self.shows_candidates and film.evidence:
            add_cavity_lab(drawing, self.lab)
        elif shown := self.breakdown.shown:
            add_subscore(drawing, shown)
        else:
            selected = self._correcting.selected
            marks.add_findings(drawing, film, self.layers, selected.key if selected else None)
        return drawing

    def _lesions(self, film: OpenFilm) -> list[LabelledLesion] | None:
        source = film.entry.source
        return self._labelled.get(source.path) if source and not film.hidden else None

    def _follow_film(self) -> None:
        film = self._session.current
        evidence = film.evidence if film else None
        self.breakdown.show(evidence if self.shows_subscores else None, self._session.state.profile)
        if film is None or not self.shows_candidates:
            self.lab.show(None)
            return
        lesions = self._lesions(film)
        confirmed = [item.contour for item in film.items if item.action and _is_cavity(item)]
        rejected = [
            np.array(item.original.contour)
            for item in film.items
            if item.original and item.original.kind is Kind.CAVITY and not _is_cavity(item)
        ]
        self.lab.show(evidence, None if lesions is None else cavity_outlines(lesions), confirmed, rejected)

    def _follow_candidate(self) -> None:
        """Confirm and Reject then act on the finding that this candidate is."""
        film, candidate = self._session.current, self.selected_candidate
        if film and self.shows_candidates:
            cavities = (item for item in film.items if (item.original or item.finding).kind is Kind.CAVITY)
            same = (
                item
                for item in cavities
                if candidate is not None and contains(item.contour, centroid(candidate))
            )
            self._correcting.select(next(same, None))


def _is_cavity(item: Item) -> bool:
    return item.finding.kind is Kind.CAVITY and item.action is not Action.REJECTED
