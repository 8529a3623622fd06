"""Reads and analyses films in the background: the one on screen, those after it, then the rest."""

import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from tbreader.app.events import Event
from tbreader.app.tasks import Job, Priority, Tasks
from tbreader.common.codes import PictureCode
from tbreader.common.errors import RefusedFilm
from tbreader.common.messages import Message
from tbreader.engine.assessment import Assessment
from tbreader.engine.networks import default_models
from tbreader.films.film import Film
from tbreader.films.reading import decode_film, film_bytes

if TYPE_CHECKING:
    from tbreader.engine.analysis import Evidence
    from tbreader.engine.scoring.profiles import Profile

KEPT_OPEN = 7
BACKGROUND_JOBS = min(2, max(1, (os.cpu_count() or 2) - 1))  # a core stays free for the window


@dataclass(frozen=True)
class Source:
    """A film's file as it was when listed. Another film saved under the same name is another source."""

    path: Path
    stamp: tuple[int, int] | None = None  # size and time; not needed for the register's copies

    @classmethod
    def of(cls, path: Path) -> "Source":
        """The file as it is now."""
        try:
            status = path.stat()
        except OSError:
            return cls(path)  # loading it gives the reason
        return cls(path, (status.st_size, status.st_mtime_ns))


@dataclass(frozen=True)
class Loaded:
    """As far as a film has got: a preview, then its evidence or refusal, then every pixel."""

    digest: str = ""  # SHA-256 of the very bytes that were decoded; empty if the file could not be read
    preview: Film | None = None  # decoded for the analysis, so perhaps smaller than the file
    film: Film | None = None  # at full resolution; only for a wanted film
    evidence: "Evidence | None" = None
    refusal: Message | None = None

    @property
    def finished(self) -> bool:
        """Whether there is a result, be it a refusal."""
        return self.evidence is not None or self.refusal is not None

    @property
    def complete(self) -> bool:
        """Whether nothing more will come."""
        return self.finished and (self.film is not None or self.preview is None)

    def assessment(self, profile: "Profile") -> Assessment | None:
        """None until it has finished."""
        from tbreader.engine.assessing import assess, refused

        if self.evidence:
            return assess(self.evidence, profile)
        return refused(self.refusal, profile) if self.refusal else None


def load(path: Path, reached: Callable[[Loaded], None], spare_core: bool = False) -> Loaded:
    """Reads and analyses one film. `reached` hears of each step, and may raise Cancelled."""
    from tbreader.engine.analysis import analyse  # the window opens without the engine

    loaded = Loaded()
    try:
        content = film_bytes(path)
        loaded = Loaded(hashlib.sha256(content).hexdigest())
        preview = decode_film(content, for_analysis=True)
        loaded = replace(loaded, preview=preview)
        reached(loaded)
        evidence = analyse(preview, default_models(), lambda share: reached(loaded), spare_core)
    except RefusedFilm as refusal:
        return replace(loaded, refusal=refusal.message)
    return replace(loaded, evidence=evidence)


def warm_up() -> None:
    """Loads what the first film would otherwise have to wait for."""
    for module in ("tbreader.films.dicom", "tbreader.engine.assessing"):
        import_module(module)
    default_models().load_for_analysis()


def with_every_pixel(path: Path, loaded: Loaded) -> Loaded:
    """Adds the film at full resolution, unless nothing more can come."""
    if loaded.complete:
        return loaded
    content = film_bytes(path)
    if hashlib.sha256(content).hexdigest() != loaded.digest:  # the file now holds another film
        return replace(loaded, film=loaded.preview)
    return replace(loaded, film=decode_film(content))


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

    def forget(self, sources: Iterable[Source]) -> None:
        """Drops these from the queue and from memory."""
        for source in sources:
            self._backlog.pop(source, None)
            self._kept.pop(source, None)
            if job := self._running.pop(source, None):
                job.cancel()
        self.progressed.emit()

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
