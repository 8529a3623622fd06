"""Work off the window's thread. Results come back on it, and never after a cancel."""

import logging
import threading
import traceback
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QRunnable, Qt, QThreadPool, Signal

from tbreader.common.errors import InputError, RefusedFilm

T = TypeVar("T")
THREADS = 4  # the session keeps the busy ones within the cores; the rest mostly wait on disks


class Cancelled(Exception):
    pass


class Job:
    def __init__(self, workers: "Workers") -> None:
        self._workers, self._cancelled = workers, threading.Event()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        self._cancelled.set()

    def tell(self, listener: Callable[..., object], *values: object) -> None:
        """Called by the work: runs `listener` on the window's thread. Raises if cancelled."""
        if self.cancelled:
            raise Cancelled
        self._workers.message.emit(self, lambda: listener(*values))


class _Task(QRunnable):
    def __init__(self, run: Callable[[], None]) -> None:
        super().__init__()
        self._run = run

    def run(self) -> None:
        self._run()


class Workers(QObject):
    message = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = QThreadPool(self, maxThreadCount=THREADS)
        self._jobs: set[Job] = set()
        self._closed = False
        self.message.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        work: Callable[[Job], T],
        done: Callable[[T], object],
        failed: Callable[[str], object],
        priority: int = 0,
    ) -> Job:
        job = Job(self)

        def outcome() -> tuple[Callable[[Any], object], object]:
            try:
                return done, work(job)
            except (InputError, RefusedFilm, OSError, Cancelled) as error:
                return failed, str(error)
            except Exception as error:  # the message may quote a file, so only the place is logged
                logging.getLogger(__name__).error(
                    "".join([*traceback.format_tb(error.__traceback__), type(error).__name__])
                )
                return failed, self.tr("tbreader met an internal error ({0}).").format(type(error).__name__)

        def run() -> None:
            if not job.cancelled:
                listener, value = outcome()
                self.message.emit(job, lambda: listener(value))
            self.message.emit(None, lambda: self._jobs.discard(job))

        if not self._closed:
            self._jobs.add(job)
            self._pool.start(_Task(run), priority)
        return job

    def _deliver(self, job: Job | None, call: Callable[[], object]) -> None:
        if not self._closed and not (job and job.cancelled):
            call()

    def close(self) -> None:
        self._closed = True
        for job in self._jobs:
            job.cancel()
        self._pool.waitForDone()
