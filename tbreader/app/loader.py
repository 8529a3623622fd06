"""Decides which film is analysed next: the one on screen, those after it, then the rest."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from tbreader.app.events import Event
from tbreader.app.loading import Loaded, Source, load, with_every_pixel
from tbreader.app.tasks import Job, Priority, Tasks
from tbreader.common.codes import PictureCode

KEPT_OPEN = 7
BACKGROUND_JOBS = min(2, max(1, (os.cpu_count() or 2) - 1))  # a core stays free for the window


class Loader:
    """Keeps the last few films that were wanted. Queued films are only announced, by `finished`."""

    def __init__(self, tasks: Tasks, failed: Callable[[str], object]) -> None:
        """`failed` hears of what is no fault of the film, such as a missing model file."""
        self.changed: Event[[Source]] = Event()  # `get` has more to give for this source
        self.finished: Event[[Source, Loaded]] = Event()  # any film, wanted or queued
        self.progressed: Event[[]] = Event()  # `waiting` or `paused` may have changed
        self.paused = False
        self._tasks, self._failed = tasks, failed
        self._kept: dict[Source, Loaded] = {}
        self._on_screen: list[Source] = []
        self._upcoming: list[Source] = []
        self._backlog: dict[Source, None] = {}  # an ordered set; a source leaves it when it has finished
        self._running: dict[Source, Job] = {}

    @property
    def waiting(self) -> int:
        """How many films are still to be analysed."""
        wanted = (source for source in self._running if source not in self._backlog)
        return len(self._backlog) + sum(not self.get(source).finished for source in wanted)

    def get(self, source: Source | None) -> Loaded:
        """What there is so far of a wanted film."""
        return self._kept.get(source, Loaded()) if source else Loaded()

    def want(self, on_screen: Sequence[Source], upcoming: Sequence[Source] = ()) -> None:
        """Loads `on_screen` at once and `upcoming` next, in place of what was wanted before."""
        for source in self._on_screen:
            if source in self._running and source not in (*on_screen, *upcoming):
                self._running.pop(source).cancel()
        self._on_screen, self._upcoming = list(on_screen), list(upcoming)
        self._start_next()

    def queue(self, sources: Iterable[Source]) -> None:
        """Analyses these when nothing more urgent is waiting."""
        self._backlog.update(dict.fromkeys(sources))
        self._start_next()

    def pause(self, paused: bool) -> None:
        """Holds or releases the queue. The film on screen is always analysed."""
        self.paused = paused
        self._start_next()

    def _needs_work(self, source: Source) -> bool:
        return source not in self._running and not self.get(source).complete

    def _start_next(self) -> None:
        for source in self._on_screen:
            if self._needs_work(source):
                self._start(source, Priority.URGENT)
        while not self.paused and len(self._running) < BACKGROUND_JOBS and (next_up := self._next_up()):
            self._start(next_up, Priority.BACKGROUND)
        self.progressed.emit()

    def _next_up(self) -> Source | None:
        for source in self._upcoming:
            if self._needs_work(source):
                return source
        return next((source for source in self._backlog if source not in self._running), None)

    def _start(self, source: Source, priority: Priority) -> None:
        spare_core = priority is Priority.URGENT and not self._running
        kept = self.get(source)

        def work(job: Job) -> Loaded:
            if kept.finished:
                return with_every_pixel(source.path, kept)
            return load(source.path, partial(job.tell, self._keep, source), spare_core)

        def failed(reason: str) -> None:
            self._failed(reason)
            if kept.finished:
                self._finish(source, replace(kept, film=kept.preview))
            else:
                self._finish(source, Loaded(refusal=PictureCode.ANALYSIS_FAILED(error=reason)))

        self._running[source] = self._tasks.start(work, partial(self._finish, source), failed, priority)

    def _keep(self, source: Source, loaded: Loaded) -> None:
        wanted = (*self._on_screen, *self._upcoming)
        if source not in wanted or self._kept.get(source) is loaded:
            return
        self._kept[source] = loaded
        spare = [other for other in self._kept if other not in wanted]
        for oldest in spare[: max(len(self._kept) - KEPT_OPEN, 0)]:
            del self._kept[oldest]
        self.changed.emit(source)

    def _finish(self, source: Source, loaded: Loaded) -> None:
        del self._running[source]
        is_news = source in self._backlog or not self.get(source).finished
        self._backlog.pop(source, None)
        self._keep(source, loaded)
        if is_news:
            self.finished.emit(source, loaded)
        self._start_next()
