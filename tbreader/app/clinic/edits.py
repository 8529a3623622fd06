"""Writes to the register in the background, in order, and tries again while it refuses."""

import threading
from collections import deque
from collections.abc import Callable

from tbreader.app.events import Event
from tbreader.app.state import AppState
from tbreader.app.tasks import Priority, explain_failure
from tbreader.common.language import tr
from tbreader.register.database import RegisterError

RETRY_SECONDS = 2
UNSAVED_TOPIC = "unsaved"

Change = Callable[[], object]


def unsaved_words(cause: str) -> str:
    """The warning while the register refuses changes."""
    return tr("Some changes are not saved yet. They are kept and tried again. {cause}").format(cause=cause)


class Edits:
    """Each change belongs to a film, whose answer cannot be trusted until the change is stored."""

    def __init__(self, state: AppState) -> None:
        self.attempted: Event[[]] = Event()  # all are stored, or the register has refused one
        self.refused = False
        self.films: set[str] = set()  # those with a change that is not known to be stored
        self._state = state
        self._waiting: deque[Change] = deque()
        self._writing = threading.Lock()
        state.watch_unsaved(lambda: self.films)

    def add(self, film_id: str, change: Change) -> None:
        """`change` runs on another thread, after those added before it."""
        is_idle = not self.films
        self.films.add(film_id)
        self._waiting.append(change)
        if is_idle:
            self._start()

    def flush(self) -> bool:
        """Writes on this thread, as the window closes. False if something is still not stored."""
        if refusal := self._write():
            self._warn(refusal)
        return not refusal

    def _start(self) -> None:
        self._state.tasks.start(lambda job: self._write(), self._written, self._written, Priority.URGENT)

    def _write(self) -> str:
        """Returns the register's reason, if it refused."""
        with self._writing:
            while self._waiting:
                try:
                    self._waiting[0]()
                except RegisterError as error:
                    return str(error)
                except Exception as error:  # it would fail again, and hold up those behind it
                    self._report_dropped(explain_failure(error))
                self._waiting.popleft()
        return ""

    def _report_dropped(self, reason: str) -> None:
        problem = tr("A change could not be made. {cause}").format(cause=reason)
        self._state.tasks.post(lambda: self._state.warnings.show(problem))

    def _written(self, refusal: str) -> None:
        self.refused = bool(refusal)
        if refusal:
            self._warn(refusal)
            self._state.tasks.later(RETRY_SECONDS, self._start)
        elif self._waiting:
            self._start()
            return
        else:
            self.films.clear()
            self._state.warnings.clear(UNSAVED_TOPIC)
        self.attempted.emit()
        self._state.check_register()

    def _warn(self, refusal: str) -> None:
        self._state.warn_of_register(unsaved_words(refusal), UNSAVED_TOPIC)
