"""Keeps something that is read in the background up to date."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from tbreader.app.tasks import Job, Priority, Tasks

RETRY_SECONDS = 3

Value = TypeVar("Value")


class Refresher(Generic[Value]):
    """Runs one query at a time. Requests made meanwhile become a single further run.

    A query that fails is tried again after a pause, until it works or another is asked for.
    """

    def __init__(
        self, tasks: Tasks, done: Callable[[Value], object], failed: Callable[[str], object]
    ) -> None:
        self._tasks, self._done, self._failed = tasks, done, failed
        self._running: Job | None = None
        self._next: Callable[[], Value] | None = None
        self._latest: Callable[[], Value] | None = None

    @property
    def busy(self) -> bool:
        """Whether a result is still to come."""
        return self._running is not None

    def request(self, query: Callable[[], Value]) -> None:
        """Runs `query` now, or after the one in hand."""
        self._latest = query
        if self._running:
            self._next = query
        else:
            self._running = self._tasks.start(lambda job: query(), self._finish, self._fail, Priority.URGENT)

    def cancel(self) -> None:
        """Drops what was asked for so far, since its answer would mislead."""
        if self._running:
            self._running.cancel()
        self._running = self._next = self._latest = None

    def _finish(self, value: Value) -> None:
        self._run_next()
        self._done(value)

    def _fail(self, reason: str) -> None:
        if self._latest and not self._next:
            self._tasks.later(RETRY_SECONDS, partial(self._retry, self._latest))
        self._run_next()
        self._failed(reason)

    def _retry(self, query: Callable[[], Value]) -> None:
        if query is self._latest:
            self.request(query)

    def _run_next(self) -> None:
        query, self._next, self._running = self._next, None, None
        if query:
            self.request(query)
