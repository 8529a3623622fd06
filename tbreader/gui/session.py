"""The state that the three workspaces share."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from tbreader.app import demo
from tbreader.common.errors import InputError
from tbreader.common.storage import data_folder
from tbreader.engine.decision import Decision
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import DEFAULT, activate, load_profile
from tbreader.exchange.watch import Stamp, stamp
from tbreader.films.reading import find_films
from tbreader.gui.ledger import Ledger
from tbreader.gui.loader import Loader
from tbreader.gui.workers import Workers
from tbreader.records.opening import Opened
from tbreader.records.preferences import Preferences
from tbreader.records.reads import Read
from tbreader.records.store import FAILURES, Records
from tbreader.records.worklist import Entry
from tbreader.research.labels.outlines import Finding, read_findings

PREFETCHED = 2


class Session(QObject):
    changed = Signal()  # what is on screen
    listed = Signal()  # any row of the worklist
    warned = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.preferences = Preferences.load()
        self.records = Records(data_folder())
        self.workers = Workers(self)
        self.loader = Loader(
            self,
            self.workers,
            self.records,
            lambda: (self.profile, self.preferences.reader, self.preferences.blind),
        )
        self.loader.loaded.connect(self._loaded)
        self.entries: list[Entry] = []
        self.order: list[Entry] = self.entries  # as the workspace steps through them
        self.current: Entry | None = None
        self.beside: Entry | None = None
        self.findings: dict[Path, list[Finding]] = {}
        self._known: dict[tuple[Path, Stamp | None], Entry] = {}
        self.ledger = Ledger(self, self.records, lambda: (self.preferences.reader, self.profile.model))
        self.ledger.changed.connect(self._refresh)
        self.ledger.warned.connect(self.warned)
        try:
            self.profile = load_profile(default_models())
        except InputError as error:
            self.profile = load_profile(default_models(), DEFAULT)
            message = self.tr("The default profile is in use. {0}").format(error)
            QTimer.singleShot(0, self, lambda: self.warned.emit(message))

    @property
    def _next_number(self) -> int:
        return self.entries[-1].number + 1 if self.entries else 1

    def opened(self, entry: Entry | None) -> Opened:
        return self.loader.opened.get(entry, Opened()) if entry else Opened()

    def decision(self) -> Decision | None:
        return (
            self.opened(self.current).decision(self.profile, self.current.identity.age)
            if self.current
            else None
        )

    def is_concealed(self, entry: Entry) -> bool:
        return self.preferences.blind and entry.read.label is None

    def open(self, paths: Iterable[Path], show: bool = True) -> None:
        """Without `show`, the films queue behind whatever is on screen."""
        named = [path.absolute() for path in paths]
        self.workers.start(
            lambda job: [(film, stamp(film)) for film in find_films(named)],
            lambda found: self._add(found, show),
            self.warned.emit,
            2,
        )

    def _add(self, found: list[tuple[Path, Stamp | None]], show: bool) -> None:
        if not found:
            if show:
                self.warned.emit(self.tr("No films were found there."))
            return
        fresh = [film for film in dict.fromkeys(found) if film not in self._known]
        entries = [Entry(path, number) for number, (path, _) in enumerate(fresh, self._next_number)]
        self._known.update(zip(fresh, entries, strict=True))
        self._append(entries, self._known[found[0]] if show or self.current is None else None)

    def open_demo(self) -> None:
        if existing := next((entry for entry in self.entries if entry.caption), None):
            return self.select(existing)
        cases = [(demo.DESCRIPTION, ""), *((demo.SIMULATED, name) for name in demo.TEACHING_CASES)]
        entries = [
            Entry(demo.demo_path(), number, *case) for number, case in enumerate(cases, self._next_number)
        ]
        return self._append(entries, entries[0])

    def _append(self, entries: list[Entry], show: Entry | None) -> None:
        self.entries += entries
        self.listed.emit()
        self.select(show or self.current)
        self.loader.add(entries)

    def select(self, entry: Entry | None, beside: Entry | None = None) -> None:
        self.beside = beside or (self.beside if entry is self.current else None)
        self.current = entry
        self.prefetch()
        self.changed.emit()

    def following(self, step: int = 1) -> list[Entry]:
        """The entries after the current one in `order`, or with a step of -1 those before it."""
        if self.current not in self.order:
            return self.order[::step]
        return self.order[self.order.index(self.current) :: step][1:]

    def step(self, step: int) -> None:
        if following := self.following(step):
            self.select(following[0])

    def prefetch(self) -> None:
        self.loader.prefer(
            [entry for entry in (self.current, self.beside) if entry], self.following()[:PREFETCHED]
        )

    def _loaded(self, entry: Entry) -> None:
        self.listed.emit()
        if entry in (self.current, self.beside):
            self.changed.emit()

    def _refresh(self) -> None:
        self.listed.emit()
        self.changed.emit()

    def set_preferences(self, **values: object) -> None:
        before, self.preferences = self.preferences, replace(self.preferences, **values)  # type: ignore[arg-type]
        if before == self.preferences:
            return
        if before.blind and not self.preferences.blind:
            scored = [entry for entry in self.entries if entry.summary]
            self.records.mark_shown(entry.key for entry in scored)
            for entry in scored:
                entry.shown = True
        try:
            self.preferences.save()
        except OSError as error:
            self.warned.emit(self.tr("The setting could not be saved: {0}").format(error.strerror))
        if before.reader != self.preferences.reader:
            self.ledger.forget_undos()
            for entry in self.entries:
                entry.key, entry.read = "", Read()
            self.loader.restart(self.entries)
        self._refresh()

    def use_profile(self, name: str) -> None:
        try:
            self.profile = activate(default_models(), name)
        except (InputError, OSError) as error:
            self.warned.emit(str(error))
            return
        self.loader.restart(self.entries)
        self._refresh()

    def use_findings(self, path: Path) -> None:
        def loaded(findings: dict[Path, list[Finding]]) -> None:
            self.findings = findings
            self.changed.emit()

        self.workers.start(lambda job: read_findings(path.absolute()), loaded, self.warned.emit)

    def delete_records(self, everything: bool) -> None:
        """The films leave the list too, or they would be analysed and stored again."""
        key = None if everything else self.current.key if self.current else ""
        self.loader.pause()
        try:
            self.records.delete(key)
        except FAILURES as error:
            self.warned.emit(self.tr("The records could not be deleted: {0}").format(error))
            return
        gone = {
            entry
            for entry in self.entries
            if everything or entry is self.current or (key and entry.key == key)
        }
        self.entries[:] = [entry for entry in self.entries if entry not in gone]
        self.order, self.current, self.beside = self.entries, None, None
        self.ledger.forget_undos()
        self._known = {film: entry for film, entry in self._known.items() if entry not in gone}
        self.prefetch()
        self.loader.restart(self.entries)
        self._refresh()
