"""Free exploration of one film at a time, with a self-test that hides the answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tbreader.app.clinic.seen import Seen
from tbreader.app.demo import DESCRIPTION, demo_path
from tbreader.app.events import Event
from tbreader.app.explain.breakdown import Breakdown
from tbreader.app.explain.cavities import CavityLab
from tbreader.app.state import AppState
from tbreader.app.tasks import Job, Priority
from tbreader.app.teach.marking import Comparison, Marks
from tbreader.app.teach.painting import Truth
from tbreader.app.teach.specimens import (
    SIMULATED,
    TEACHING_CASES,
    Specimen,
    from_file,
    labelled_truth,
    show_in_lab,
    teaching_case,
)
from tbreader.common.arrays import Array
from tbreader.common.language import tr
from tbreader.films.reading import find_films
from tbreader.research.labels.outlines import LabelledLesion, read_findings


@dataclass(frozen=True)
class Item:
    """A film's file or, without one, a teaching case."""

    title: str
    path: Path | None = None


class Shelf:
    """The films that can be chosen, and the one that is open. None of them enters the register."""

    def __init__(self, state: AppState) -> None:
        self.changed: Event[[]] = Event()
        self.lab = CavityLab(state.tasks)
        self.breakdown = Breakdown(state.tasks)
        self.items = [Item(title) for title in TEACHING_CASES] + [Item("", demo_path())]
        self.index = 0
        self.specimen = Specimen()
        self.marks: Marks | None = None  # during a self-test and after it
        self.asking = False  # while the self-test hides the answers
        self._state = state
        self._seen = Seen(state)
        self._labelled: dict[Path, list[LabelledLesion]] = {}
        self._job: Job | None = None
        self._listings = 0
        state.profile_changed.connect(self._publish)
        state.preferences_changed.connect(self.changed.emit)

    @property
    def loading(self) -> bool:
        """Whether films are still being listed, or the chosen one opened."""
        return self._job is not None or self._listings > 0

    @property
    def caption(self) -> str:
        """What must be said above a film that is not a patient's."""
        path = self.items[self.index].path
        if self.asking or path not in (None, demo_path()):
            return ""
        return tr(DESCRIPTION) if path else tr(SIMULATED)

    @property
    def truth(self) -> Truth | None:
        """What was painted or labelled on the open film."""
        path = self.items[self.index].path
        return labelled_truth(self._labelled[path]) if path in self._labelled else self.specimen.truth

    @property
    def comparison(self) -> Comparison | None:
        """The self-test's marks and result. Where nothing was labelled, the model's regions stand in."""
        if self.marks is None:
            return None
        if self.asking or self.specimen.evidence is None:
            return self.marks.unjudged()
        truth = self.truth or Truth([region.contour for region in self.specimen.evidence.regions])
        return self.marks.compared_with(truth.lesions, truth.spared)

    def title(self, index: int) -> str:
        """A number alone, where a name would give away the answer or the patient."""
        item = self.items[index]
        is_own = item.path not in (None, demo_path())
        if self.marks is not None or (is_own and self._state.preferences.hide_identity):
            return tr("Film {number}").format(number=index + 1)
        if item.path is None:
            return tr("Simulated: {case}").format(case=tr(item.title))
        return item.title if is_own else tr("The demo film")

    def add(self, paths: Sequence[Path]) -> None:
        """Lists these files, and the films in these folders, and opens the first."""
        self._listings += 1
        self._state.tasks.start(
            lambda job: [film.resolve() for film in find_films(paths)], self._found, self._not_found
        )

    def use_findings(self, path: Path) -> None:
        """Takes the true outlines of any films from a findings file."""

        def work(job: Job) -> dict[Path, list[LabelledLesion]]:
            return {film.resolve(): lesions for film, lesions in read_findings(path).items()}

        self._state.tasks.start(work, self._take_findings, self._state.warnings.show)

    def open(self, index: int) -> None:
        """Opens one of `items`. A self-test goes on with that film."""
        if self._job:
            self._job.cancel()
        self.index = index % len(self.items)
        self.specimen = Specimen()
        item = self.items[self.index]

        def work(job: Job) -> Specimen:
            return from_file(item.path) if item.path else teaching_case(item.title)

        self._job = self._state.tasks.start(work, self._show, self._refuse, Priority.URGENT)
        self.set_testing(self.marks is not None)

    def step(self, by: int) -> None:
        """Opens the next film, or the one before."""
        self.open(self.index + by)

    def set_testing(self, testing: bool) -> None:
        """Starts the self-test afresh, or leaves it."""
        width, height = self.specimen.film.size if self.specimen.film else (0, 0)
        corners = np.array([[0, 0], [width, 0], [width, height], [0, height]])
        self.marks = Marks(corners) if testing else None
        self.asking = testing
        self._publish()

    def reveal(self) -> None:
        """Ends the marking, and shows the answers."""
        self.asking = False
        self._publish()

    def click(self, point: Array) -> None:
        """Marks the place during the self-test, and otherwise selects the ring there."""
        if self.marks is not None and self.asking:
            self.marks.add(point)
            self.changed.emit()
        else:
            self.lab.select_at(point)

    def _found(self, films: list[Path]) -> None:
        if not films:
            self._not_found(tr("There are no films there."))
            return
        self._listings -= 1
        listed = {item.path for item in self.items}
        self.items += [Item(film.name, film) for film in dict.fromkeys(films) if film not in listed]
        self.open([item.path for item in self.items].index(films[0]))

    def _not_found(self, reason: str) -> None:
        self._listings -= 1
        self._state.warnings.show(reason)
        self.changed.emit()

    def _take_findings(self, labelled: dict[Path, list[LabelledLesion]]) -> None:
        self._labelled |= labelled
        self._state.told.emit(tr("Films with labelled outlines: {count}.").format(count=len(labelled)))
        self._publish()

    def _show(self, specimen: Specimen) -> None:
        self._job = None
        self.specimen = specimen
        self.set_testing(self.marks is not None)

    def _refuse(self, reason: str) -> None:
        self._show(Specimen(refusal=reason))

    def _publish(self) -> None:
        evidence = None if self.asking else self.specimen.evidence
        if evidence and self.specimen.film_id:
            self._seen.opened(self.specimen.film_id)  # this reader's read of it is no longer blind
        show_in_lab(self.lab, evidence, self.truth)
        self.breakdown.show(evidence, self._state.profile)
        self.changed.emit()
