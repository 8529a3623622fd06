"""Review's writes to the register. They are made on the window's thread, so they never wait long for it."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from tbreader.app.clinic.edits import RETRY_SECONDS, unsaved_words
from tbreader.app.events import Event
from tbreader.app.review.entries import Entry
from tbreader.app.state import AppState
from tbreader.app.tasks import explain_failure
from tbreader.common.errors import InputError, RefusedFilm
from tbreader.common.language import tr
from tbreader.register.database import RegisterError, impatient

TOPIC = "read"

Write = Callable[[], object]


class Held(NamedTuple):
    """A change that waits for the register."""

    entry: Entry
    write: Write


class Saving:
    """A method that returns False has not saved its change, and the user has been told why."""

    def __init__(self, state: AppState) -> None:
        self.changed: Event[[Entry]] = Event()  # a change to this film was saved, held or given up
        self.problem = ""  # why the last change that failed was not saved
        self._state = state
        self._held: deque[Held] = deque()
        self._is_retry_due = False
        state.watch_unsaved(lambda: {held.entry.film_id for held in self._held})

    @property
    def is_holding(self) -> bool:
        """Whether closing now would lose a change."""
        return bool(self._held)

    def attempt(self, entry: Entry, write: Write) -> bool:
        """Writes now, after all that is held, or not at all."""
        if not self.flush():
            return False
        failure = _failure_of(write)
        if failure:
            self._refuse(failure, TOPIC)
            return False
        self._state.warnings.clear(TOPIC)
        self.changed.emit(entry)
        return True

    def attempt_or_hold(self, entry: Entry, write: Write) -> bool:
        """While the register is locked, full or damaged, the change is kept and its film is not cleared."""
        failure = _failure_of(write) if self.flush() else None
        if self._held or isinstance(failure, RegisterError):
            self._held.append(Held(entry, write))
            if failure:
                self._retry_soon(failure)
        elif failure:
            self._refuse(failure, TOPIC)
            return False
        else:
            self._state.warnings.clear(TOPIC)
        self.changed.emit(entry)
        return not self._held

    def flush(self) -> bool:
        """Writes what is held, in order. A change that can never be made is reported, and given up."""
        while self._held:
            entry, write = self._held[0]
            failure = _failure_of(write)
            if isinstance(failure, RegisterError):
                self._retry_soon(failure)
                return False
            self._held.popleft()
            self._state.warnings.clear(TOPIC)
            if failure:
                self._refuse(failure, f"{TOPIC} {entry.number}")
            self.changed.emit(entry)
        return True

    def _refuse(self, failure: Exception, topic: str) -> None:
        self.problem = tr("Not saved. {cause}").format(cause=explain_failure(failure))
        self._state.warn_of_register(self.problem, topic)

    def _retry_soon(self, failure: Exception) -> None:
        self.problem = unsaved_words(str(failure))
        self._state.warn_of_register(self.problem, TOPIC)
        if not self._is_retry_due:
            self._is_retry_due = True
            self._state.tasks.later(RETRY_SECONDS, self._retry)

    def _retry(self) -> None:
        self._is_retry_due = False
        self.flush()


def _failure_of(write: Write) -> Exception | None:
    try:
        with impatient():
            write()
    except (InputError, RefusedFilm, OSError) as error:
        return error
    return None
