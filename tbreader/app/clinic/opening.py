"""Films that staff open in Triage. Each is copied into the register before it is looked at."""

from collections import deque
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tbreader.app import loading
from tbreader.app.clinic.desk import Desk
from tbreader.app.demo import demo_path
from tbreader.app.practice import PracticeRegister
from tbreader.app.state import AppState
from tbreader.app.tasks import Job, Priority
from tbreader.common.codes import DeskCode
from tbreader.common.errors import RefusedFilm
from tbreader.common.language import tr, trn
from tbreader.films.reading import find_films
from tbreader.register.database import RegisterError
from tbreader.register.records import Source
from tbreader.register.register import Register

RETRY_SECONDS = 3
OPENING_TOPIC = "opening"


@dataclass(eq=False)
class _Batch:
    """The films that were opened together, and how far they have got."""

    register: Register
    retake_of: str | None
    files: deque[loading.Source] = field(default_factory=deque)  # those not registered yet
    refusals: list[tuple[Path, str]] = field(default_factory=list)
    has_shown_one: bool = False
    was_held_up: bool = False


class Opener:
    """The first film of those opened comes to the desk, and the rest join the queue.

    While the register refuses them, the first is shown without its records, and all are tried again.
    """

    def __init__(self, state: AppState, desk: Desk) -> None:
        self._state, self._desk = state, desk
        self._batches: set[_Batch] = set()
        self._practice: PracticeRegister | None = None

    @property
    def busy(self) -> bool:
        """Whether films are being copied."""
        return any(not batch.was_held_up for batch in self._batches)

    @property
    def has_unregistered(self) -> bool:
        """Whether closing the window now would leave an opened film out of the register."""
        return any(batch.register is self._state.register for batch in self._batches)

    def open(self, paths: list[Path], retake_of: str | None = None) -> None:
        """Films, or folders of them. With `retake_of`, they join the person whose film that is."""
        self._start(_Batch(self._state.register, retake_of), paths)

    def open_demo(self) -> None:
        """The demo gets a register of its own, which goes with the window: staff can practise on it."""
        self._practice = self._practice or PracticeRegister()
        self._start(_Batch(self._practice, None), [demo_path()])

    def _start(self, batch: _Batch, paths: list[Path]) -> None:
        self._batches.add(batch)
        self._state.tasks.start(
            partial(self._register, batch, paths),
            partial(self._attempted, batch),
            partial(self._end, batch),
            Priority.URGENT,
        )

    def _register(self, batch: _Batch, paths: list[Path], job: Job) -> str:
        """In the background. Returns the register's reason, if it refused."""
        batch.files.extend(map(loading.Source.of, find_films(paths)))
        while batch.files:
            file = batch.files[0]
            try:
                if batch.was_held_up and loading.Source.of(file.path) != file:
                    raise RefusedFilm(DeskCode.FILE_CHANGED())
                if case := batch.register.films.add(file.path, Source.TRIAGE, retake_of=batch.retake_of):
                    job.tell(self._registered, batch, file, case.film.id)
            except RefusedFilm as refusal:
                batch.refusals.append((file.path, str(refusal)))
            except RegisterError as error:
                return str(error)
            batch.files.popleft()
        return ""

    def _registered(self, batch: _Batch, file: loading.Source, film_id: str) -> None:
        if not batch.has_shown_one or self._desk.source == file:
            self._desk.select(film_id, batch.register)
        batch.has_shown_one = True
        self._state.check_register()

    def _attempted(self, batch: _Batch, refusal: str) -> None:
        if not refusal:
            self._end(batch, self._outcome(batch))
            return
        if not batch.has_shown_one:
            self._desk.show_unregistered(batch.files[0], refusal)
        batch.has_shown_one = batch.was_held_up = True
        problem = tr("The opened films are not registered yet. They are tried again. {cause}")
        self._state.warn_of_register(problem.format(cause=refusal), OPENING_TOPIC)
        self._state.tasks.later(RETRY_SECONDS, partial(self._start, batch, []))

    def _outcome(self, batch: _Batch) -> str:
        """What went wrong, if anything did."""
        if not batch.refusals:
            return "" if batch.has_shown_one else tr("No films were found there.")
        count = len(batch.refusals)
        sentence = trn("{count} file could not be opened.", "{count} files could not be opened.", count)
        path, reason = batch.refusals[0]
        if not self._state.preferences.hide_identity:  # a file's name may be the patient's
            reason = f"{path.name}: {reason}"
        return f"{sentence.format(count=count)} {reason}"

    def _end(self, batch: _Batch, problem: str) -> None:
        self._batches.remove(batch)
        if batch.was_held_up:
            self._state.warnings.clear(OPENING_TOPIC)
        if problem:
            self._state.warnings.show(problem)
