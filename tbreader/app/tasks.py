"""Slow work off the window's thread. Results come back on that thread, and never after a cancel."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import IntEnum
from functools import partial
from typing import TypeVar

from tbreader.common.errors import InputError, RefusedFilm
from tbreader.common.language import tr
from tbreader.common.log import log_error

Outcome = TypeVar("Outcome")
Call = Callable[[], object]


class Priority(IntEnum):
    """Which waiting task starts first."""

    BACKGROUND = 0
    NORMAL = 1
    URGENT = 2  # the user is waiting for it


class Cancelled(Exception):
    """Ends a cancelled job's work from the inside."""


def explain_failure(error: BaseException) -> str:
    """What to tell the user of an error. One that nobody foresaw goes to the log too."""
    if isinstance(error, InputError | RefusedFilm):
        return str(error)
    if isinstance(error, OSError):
        cause = ": ".join(str(part) for part in (error.filename, error.strerror) if part) or str(error)
        return tr("A file could not be read or written ({cause}). Check the drive.").format(cause=cause)
    log_error(error)
    return internal_error(error)


def internal_error(error: BaseException) -> str:
    """Names only the kind of error, since its text may quote a patient's file."""
    sentence = tr("tbreader met an internal error ({error}). It is in the log.")
    return sentence.format(error=type(error).__name__)


class Job:
    """A started task: the window's handle to cancel it, and the work's way to report progress."""

    def __init__(self, post: Callable[[Call], None]) -> None:
        self._post = post
        self._cancelled = threading.Event()

    @property
    def cancelled(self) -> bool:
        """Whether its result is no longer wanted."""
        return self._cancelled.is_set()

    def cancel(self) -> None:
        """No listener of this job is called afterwards."""
        self._cancelled.set()

    def tell(self, listener: Callable[..., object], *values: object) -> None:
        """Called by the work: runs `listener(*values)` on the window's thread. Raises if cancelled."""
        if self.cancelled:
            raise Cancelled
        self._post(partial(self._deliver, partial(listener, *values)))

    def _deliver(self, call: Call) -> None:
        if not self.cancelled:
            call()


class Tasks(ABC):
    """The window runs tasks in its thread pool; tests run them inline."""

    def __init__(self) -> None:
        self._jobs: set[Job] = set()

    @abstractmethod
    def post(self, call: Call) -> None:
        """From any thread: runs `call` soon, on the window's thread."""

    @abstractmethod
    def later(self, seconds: float, call: Call) -> None:
        """Runs `call` once after a pause, on the window's thread."""

    @abstractmethod
    def _run_in_background(self, call: Call, priority: Priority) -> None: ...

    def start(
        self,
        work: Callable[[Job], Outcome],
        done: Callable[[Outcome], object],
        failed: Callable[[str], object],
        priority: Priority = Priority.NORMAL,
    ) -> Job:
        """Runs `work` in the background, then `done` with its result or `failed` with a sentence."""
        job = Job(self.post)

        def run() -> None:
            try:
                if not job.cancelled:
                    job.tell(done, work(job))
            except Cancelled:
                pass
            except Exception as error:
                self.post(partial(job._deliver, partial(failed, explain_failure(error))))
            finally:
                self.post(partial(self._jobs.discard, job))

        self._jobs.add(job)
        self._run_in_background(run, priority)
        return job

    def cancel_all(self) -> None:
        """Cancels every job that has not finished."""
        for job in self._jobs:
            job.cancel()
