"""What people enter about films: saved at once, tried again if the disk refuses, and undoable."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from PySide6.QtCore import QObject, QTimer, Signal

from tbreader.records.reads import Label, Read, Typed
from tbreader.records.store import Records
from tbreader.records.worklist import Entry

RETRY_MS = 5000


class Ledger(QObject):
    changed = Signal()
    warned = Signal(str)

    def __init__(self, parent: QObject, records: Records, signature: Callable[[], tuple[str, str]]) -> None:
        """`signature` gives the present reader and model."""
        super().__init__(parent)
        self._records, self._signature = records, signature
        self._undo: list[tuple[Entry, str, Read]] = []
        self._retry = QTimer(self, interval=RETRY_MS, singleShot=True)
        self._retry.timeout.connect(self._save_again)

    def edit(self, entry: Entry | None, change: Callable[[Read], Read]) -> bool:
        """False until the film has been opened, since a read is stored under its content."""
        if entry is None or not entry.key:
            self.warned.emit(self.tr("Nothing was recorded: wait until the film has been opened."))
            return False
        if (read := change(entry.read)) != entry.read:
            self._undo.append((entry, entry.key, entry.read))
            self._store(entry, read)
        return True

    def answer(self, entry: Entry, label: Label, concealed: bool) -> bool:
        """The read is blind only if the result is concealed now and was never shown before."""
        blind = concealed and not entry.shown
        if not self.edit(
            entry, lambda read: read if read.label == label else replace(read, label=label, blind=blind)
        ):
            return False
        entry.shown = True
        self._records.mark_shown([entry.key])
        return True

    def undo(self) -> Entry | None:
        """Returns the entry whose read was put back."""
        if not self._undo:
            return None
        entry, key, read = self._undo.pop()
        if entry.key != key:
            return None
        self._store(entry, read)
        return entry

    def forget_undos(self) -> None:
        self._undo = []

    def type_identity(self, entry: Entry, typed: Typed) -> None:
        if entry.key and typed != entry.typed:
            entry.typed = typed
            self._records.save_typed(entry.key, typed)
            self._saved()

    def _store(self, entry: Entry, read: Read) -> None:
        (reader, model), now = self._signature(), datetime.now().astimezone().isoformat(timespec="seconds")
        entry.read = replace(read, reader=reader, time=now, model=model)
        self._records.save_read(entry.key, entry.read)
        self._saved()

    def _save_again(self) -> None:
        self._records.flush()
        self._saved()

    def _saved(self) -> None:
        if self._records.unsaved:
            self._retry.start()
        self.changed.emit()
