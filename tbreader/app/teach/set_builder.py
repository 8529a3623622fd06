"""A case set in the making. A film loses its identity as it comes in."""

import dataclasses
import random
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from tbreader.app.events import Event
from tbreader.app.state import AppState
from tbreader.app.tasks import Job
from tbreader.app.teach.case_set import (
    LONGEST_TITLE,
    MOST_CASES,
    Call,
    Case,
    CaseSet,
    anonymous_case,
    as_outline,
    write_case_set,
)
from tbreader.app.teach.set_sources import Offered, from_files, from_labels, from_reads
from tbreader.common.arrays import Points
from tbreader.common.errors import InputError, RefusedFilm
from tbreader.common.language import tr
from tbreader.engine.analysis import analyse
from tbreader.engine.networks import default_models
from tbreader.films.reading import read_film
from tbreader.reports.display import chest_outline, display_picture


class SetBuilder:
    """Films are added in the background, and can be looked at and corrected as they arrive."""

    def __init__(self, state: AppState) -> None:
        self.changed: Event[[]] = Event()
        self.title = ""
        self.cases: list[Case] = []
        self.index = 0
        self.progress = ""  # while films are being added
        self.left_out: list[str] = []  # why, for each film of the last addition that could not be used
        self.unsaved = False
        self._state = state
        self._job: Job | None = None

    @property
    def case(self) -> Case | None:
        """The one on screen."""
        return self.cases[self.index] if self.cases else None

    def add_files(self, paths: Sequence[Path]) -> None:
        """Any films, or folders of them."""
        self._add(lambda: from_files(paths))

    def add_labelled(self, path: Path) -> None:
        """The films of a table of labels."""
        self._add(lambda: from_labels(path.absolute()))

    def add_reads(self) -> None:
        """The films that have been read on this computer."""
        room = MOST_CASES - len(self.cases)
        self._add(lambda: from_reads(self._state.register, room))

    def stop(self) -> None:
        """Adds no more. The cases so far stay."""
        if self._job:
            self._job.cancel()
        self._job = None
        self.progress = ""
        self.changed.emit()

    def set_title(self, title: str) -> None:
        """What trainees will see the set called."""
        self.title = title

    def select(self, index: int) -> None:
        """Shows one of `cases`, or the nearest that there is."""
        self.index = max(0, min(index, len(self.cases) - 1))
        self.changed.emit()

    def set_answer(self, answer: Call | None) -> None:
        """Of the case on screen."""
        self._change(answer=answer)

    def outline(self, points: Points) -> None:
        """Adds a lesion to the case on screen."""
        if self.case:
            self._change(lesions=(*self.case.lesions, as_outline(points)))

    def clear_outlines(self) -> None:
        """Of the case on screen."""
        self._change(lesions=(), spared=())

    def remove(self) -> None:
        """Takes out the case on screen."""
        del self.cases[self.index : self.index + 1]
        self.unsaved = bool(self.cases)
        self.select(self.index)

    def finished_set(self) -> CaseSet:
        """Shuffled, so that the order tells nothing. Raises InputError for what is still missing."""
        if not self.cases:
            raise InputError(tr("Add some films first."))
        if not self.title.strip():
            raise InputError(tr("Give the set a title first."))
        for index, case in enumerate(self.cases):
            if case.answer is None:
                self.select(index)
                raise InputError(tr("Case {number} has no answer yet.").format(number=index + 1))
        return CaseSet(self.title.strip()[:LONGEST_TITLE], tuple(random.sample(self.cases, len(self.cases))))

    def save(self, path: Path, passphrase: str | None = None) -> None:
        """Writes the pack, in the background. Raises InputError as `finished_set` does."""
        case_set, cases = self.finished_set(), list(self.cases)

        def saved(_: None) -> None:
            self.unsaved = self.cases != cases
            self._state.told.emit(tr("The case set is saved."))

        self._state.tasks.start(
            lambda job: write_case_set(case_set, path, passphrase), saved, self._state.warnings.show
        )

    def _change(self, **fields: object) -> None:
        if self.case:
            self.cases[self.index] = msgspec.structs.replace(self.case, **fields)
            self.unsaved = True
            self.changed.emit()

    def _add(self, find: Callable[[], list[Offered]]) -> None:
        self.stop()
        self.left_out = []
        self.progress = tr("Looking for films…")
        room = MOST_CASES - len(self.cases)
        self._job = self._state.tasks.start(
            lambda job: self._make_cases(find(), room, job), lambda _: self.stop(), self._failed
        )
        self.changed.emit()

    def _make_cases(self, offered: list[Offered], room: int, job: Job) -> None:
        if not offered:
            raise InputError(tr("There are no films there."))
        if len(offered) > room:
            problem = tr("A set holds at most {most} cases. Choose fewer than these {count} films.")
            raise InputError(problem.format(most=MOST_CASES, count=len(offered)))
        for number, film in enumerate(offered, 1):
            job.tell(self._count, number, len(offered))
            try:
                job.tell(self._take, _case_of(film))
            except RefusedFilm as refusal:
                name = number if self._state.preferences.hide_identity else film.path.name
                job.tell(self.left_out.append, f"{name}: {refusal}")

    def _count(self, number: int, total: int) -> None:
        self.progress = tr("Adding film {number} of {total}…").format(number=number, total=total)
        self.changed.emit()

    def _take(self, case: Case) -> None:
        if all(case.png != other.png for other in self.cases):
            self.cases.append(case)
            self.unsaved = True

    def _failed(self, reason: str) -> None:
        self._state.warnings.show(reason)
        self.stop()


def _case_of(offered: Offered) -> Case:
    """Raises RefusedFilm where no chest is found, since the rest could not be cut away."""
    film = read_film(offered.path, for_analysis=True)
    evidence = analyse(film, default_models())
    picture = display_picture(dataclasses.replace(film, overlay=None), evidence)  # overlays carry names
    return anonymous_case(picture, chest_outline(evidence.anatomy), offered.answer, offered.truth)
