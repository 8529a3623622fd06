"""Decides which film is analysed next: the one on screen, those after it, then the rest."""

import os
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from tbreader.engine.scoring.profiles import Profile
from tbreader.gui.workers import Job, Workers
from tbreader.records.opening import Opened, open_entry
from tbreader.records.reads import Read, Typed
from tbreader.records.store import Records, Stored
from tbreader.records.worklist import Entry

KEPT_OPEN = 7
BACKGROUND_JOBS = min(2, max(1, (os.cpu_count() or 2) - 1))  # a core stays free for the window

Context = tuple[Profile, str, bool]  # the profile, the reader, and whether reading is blind


class Loader(QObject):
    loaded = Signal(object)  # an entry that now has more to show
    progressed = Signal()

    def __init__(
        self, parent: QObject, workers: Workers, records: Records, context: Callable[[], Context]
    ) -> None:
        super().__init__(parent)
        self._workers, self._records, self._context = workers, records, context
        self.opened: dict[Entry, Opened] = {}
        self.paused = False
        self.share = 0.0  # of the film on screen
        self._urgent: list[Entry] = []
        self._upcoming: list[Entry] = []
        self._backlog: deque[Entry] = deque()
        self._running: dict[Entry, Job] = {}

    @property
    def waiting(self) -> int:
        return len(self._backlog) + len(self._running)

    def add(self, entries: list[Entry]) -> None:
        self._backlog.extend(entries)
        self.resume()

    def prefer(self, on_screen: list[Entry], upcoming: list[Entry]) -> None:
        for entry in self._urgent:
            if entry not in on_screen + upcoming and entry in self._running:
                self._running.pop(entry).cancel()
                self._backlog.appendleft(entry)
        if on_screen != self._urgent:
            self.share, self.paused = 0.0, False
        self._urgent, self._upcoming = on_screen, upcoming
        self._pump()

    def pause(self) -> None:
        for entry, job in self._running.items():
            job.cancel()
            self._backlog.appendleft(entry)
        self._running, self.paused = {}, True
        self.progressed.emit()

    def resume(self) -> None:
        self.paused = False
        self._pump()

    def restart(self, entries: list[Entry]) -> None:
        """After the profile, the reader or the records changed."""
        self.pause()
        for entry in entries:
            entry.summary = None
        self.opened.clear()
        self._backlog = deque(entries)
        self.resume()

    def _needs_opening(self, entry: Entry) -> bool:
        return entry not in self._running and not self.opened.get(entry, Opened()).finished

    def _pump(self) -> None:
        if not self.paused:
            for entry in filter(self._needs_opening, self._urgent):
                self._start(entry, whole=True)
            for entry in filter(self._needs_opening, self._upcoming):
                if len(self._running) < BACKGROUND_JOBS:
                    self._start(entry, whole=True)
            while self._backlog and len(self._running) < BACKGROUND_JOBS:
                entry = self._backlog.popleft()
                if entry.summary is None and entry not in self._running:
                    self._start(entry, whole=False)
        self.progressed.emit()

    def _start(self, entry: Entry, whole: bool) -> None:
        """Unless the `whole` evidence is wanted, a stored result will do."""
        (profile, reader, blind), records = self._context(), self._records
        urgent, alone = entry in self._urgent, not self._running

        def work(job: Job) -> tuple[Opened, Stored]:
            opened = open_entry(
                entry,
                lambda key: whole or records.look_up(key, profile, reader).summary is None,
                lambda decoded: job.tell(self._show, entry, decoded),
                lambda share: job.tell(self._progress, entry, share),
                spare_core=urgent and alone,
            )
            stored = records.look_up(opened.key, profile, reader)
            if opened.finished and stored.summary != (summary := opened.summary(profile)):
                stored = replace(stored, summary=summary)
                if opened.film:
                    records.save_result(opened.key, profile, summary)
            if opened.key and not blind and not stored.shown:
                records.mark_shown([opened.key])
            return opened, stored

        def failed(reason: str) -> None:
            opened = Opened(entry.key, reason=reason)
            self._finish(entry, opened, Stored(opened.summary(profile)))

        self._running[entry] = self._workers.start(
            work, lambda outcome: self._finish(entry, *outcome), failed, int(urgent)
        )

    def _progress(self, entry: Entry, share: float) -> None:
        if entry in self._urgent:
            self.share = share
            self.progressed.emit()

    def _show(self, entry: Entry, opened: Opened) -> None:
        if entry.key and opened.key not in ("", entry.key):  # its file now holds another film
            entry.key, entry.summary, entry.read, entry.typed = "", None, Read(), Typed()
        wanted = self._urgent + self._upcoming
        if entry in wanted and (opened.film or opened.reason):
            self.opened[entry] = opened
            unwanted = [other for other in self.opened if other not in wanted]
            for old in unwanted[: max(len(self.opened) - KEPT_OPEN, 0)]:
                del self.opened[old]
        self.loaded.emit(entry)

    def _finish(self, entry: Entry, opened: Opened, stored: Stored) -> None:
        del self._running[entry]
        if opened.key and opened.key != entry.key:
            entry.key, entry.read, entry.typed = opened.key, stored.read, stored.typed
        entry.summary = stored.summary
        entry.shown |= stored.shown or not self._context()[2]
        self._show(entry, opened)
        self._pump()
