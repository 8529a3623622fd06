"""A quiz: one trainee after another goes through a case set, calling and marking each film."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from tbreader.app.events import Event
from tbreader.app.state import AppState
from tbreader.app.tasks import Job
from tbreader.app.teach.case_set import Call, CaseSet, read_case_set
from tbreader.app.teach.demo_set import ABOUT, demo_set
from tbreader.app.teach.marking import Marks
from tbreader.app.teach.sitting import Attempt, Sitting
from tbreader.common.arrays import Array
from tbreader.common.errors import InputError
from tbreader.common.language import tr

SheetWriter = Callable[[Path, str, Sequence[Sitting]], None]  # gets the file, the set's title and the results


class Quiz:
    """While a sitting lasts, nothing here says more of a case than its picture."""

    def __init__(self, state: AppState) -> None:
        self.changed: Event[[]] = Event()
        self.case_set: CaseSet | None = None
        self.about = ""  # what a trainee must know of the set
        self.sitting: Sitting | None = None
        self.finished: list[Sitting] = []
        self.unsaved = False  # whether some results are on no saved sheet
        self._state = state
        self._job: Job | None = None

    @property
    def loading(self) -> bool:
        """Whether a set is on its way."""
        return self._job is not None

    def use(self, case_set: CaseSet, about: str = "") -> None:
        """Takes up a set. The results of the one before are dropped."""
        self._stop_loading()
        self.case_set = case_set
        self.about = about
        self.sitting = None
        self.finished = []
        self.unsaved = False
        self.changed.emit()

    def use_built_in(self) -> None:
        """Paints the built-in set, in the background."""
        self._stop_loading()
        self._job = self._state.tasks.start(
            lambda job: demo_set(), lambda made: self.use(made, tr(ABOUT)), self._not_loaded
        )
        self.changed.emit()

    def open(self, path: Path, passphrase: str | None = None) -> None:
        """Reads a pack, in the background. A bad one leaves the present set and its results."""
        self._stop_loading()
        self._job = self._state.tasks.start(
            lambda job: read_case_set(path, passphrase), self.use, self._not_loaded
        )
        self.changed.emit()

    def start(self, trainee: str) -> None:
        """Begins a sitting. Raises InputError without a name."""
        if not trainee.strip():
            raise InputError(tr("Type the trainee's name first."))
        if self.case_set is None:
            raise InputError(tr("Choose a case set first."))
        numbered = enumerate(self.case_set.cases, 1)
        attempts = [Attempt(number, case, Marks(np.array(case.chest))) for number, case in numbered]
        random.shuffle(attempts)
        self._stop_loading()
        self.sitting = Sitting(trainee.strip(), attempts)
        self.changed.emit()

    def mark(self, point: Array) -> None:
        """Marks a place on the case on screen."""
        if self.sitting:
            self.sitting.attempt.marks.add(point)
            self.changed.emit()

    def undo_mark(self) -> None:
        """Takes back that case's newest mark."""
        if self.sitting:
            self.sitting.attempt.marks.undo()
            self.changed.emit()

    def call(self, call: Call) -> None:
        """Says what the case on screen shows. It can be changed until the sitting ends."""
        if self.sitting:
            self.sitting.attempt.call = call
            self.changed.emit()

    def back(self) -> None:
        """Returns to the case before."""
        if self.sitting and self.sitting.position:
            self.sitting.position -= 1
            self.changed.emit()

    def forward(self) -> None:
        """Goes on from a case that has its call. After the last, the sitting is scored."""
        sitting = self.sitting
        if sitting is None or sitting.attempt.call is None:
            return
        if sitting.position + 1 < len(sitting.attempts):
            sitting.position += 1
        else:
            self.finished.append(sitting)
            self.sitting = None
            self.unsaved = True
        self.changed.emit()

    def abandon(self) -> None:
        """Ends the sitting without a result."""
        self.sitting = None
        self.changed.emit()

    def save(self, path: Path, write: SheetWriter) -> None:
        """Writes the sheet of results, in the background."""
        if self.case_set is None:
            return
        title, sittings = self.case_set.title, list(self.finished)

        def saved(_: None) -> None:
            self.unsaved = len(self.finished) > len(sittings)
            self._state.told.emit(tr("The results are saved."))

        self._state.tasks.start(lambda job: write(path, title, sittings), saved, self._state.warnings.show)

    def _stop_loading(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None

    def _not_loaded(self, reason: str) -> None:
        self._job = None
        self._state.warnings.show(reason)
        self.changed.emit()
