"""The worklist: sortable, filterable, most suspicious first."""

from collections.abc import Callable
from datetime import date
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from tbreader.engine.decision import Verdict
from tbreader.gui import theme
from tbreader.gui.session import Session
from tbreader.gui.widgets import choice, column, label, row
from tbreader.gui.wording import WORDS
from tbreader.records.worklist import Entry

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
FILM, TAKEN, SCORE, READ = range(4)
COLOURS = {
    Verdict.ABNORMAL: theme.ABNORMAL,
    Verdict.CLINICIAN: theme.CAUTION,
    Verdict.UNREADABLE: theme.CAUTION,
}
REDRAW_MS = 250


class WorklistModel(QAbstractTableModel):
    """Sorted and filtered in Python on the entries: a proxy model would call `data` for every comparison."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.rows: list[Entry] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return READ + 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole or orientation != Qt.Orientation.Horizontal:
            return None
        return (self.tr("Film"), self.tr("Taken"), self.tr("Score"), self.tr("Read"))[section]

    def data(self, index: Index, role: int = 0) -> object:
        if role == Qt.ItemDataRole.DisplayRole:
            return self._text(self.rows[index.row()], index.column())
        if role == Qt.ItemDataRole.ForegroundRole and index.column() == SCORE:
            entry = self.rows[index.row()]
            verdict = None if self._session.is_concealed(entry) else entry.verdict
            return QColor(COLOURS[verdict]) if verdict in COLOURS and verdict else None
        return None

    def _text(self, entry: Entry, field: int) -> str:
        hide = self._session.preferences.hide_identity
        if field == FILM:
            return entry.title(hide)
        if field == TAKEN:
            return "" if hide else str((entry.summary and entry.summary.identity.taken) or "")
        if field == READ:
            return WORDS.label(entry.read.label) if entry.read.label else ""
        if entry.summary is None:
            return "…"
        if entry.summary.score is None:
            return self.tr("none")
        return "" if self._session.is_concealed(entry) else f"{entry.summary.score:.1f}"

    def arrange(self, field: int, descending: bool, keep: Callable[[Entry], bool]) -> None:
        preferences = self._session.preferences
        keys: dict[int, Callable[[Entry], Any]] = {
            FILM: lambda entry: entry.number if preferences.hide_identity else entry.title(False).casefold(),
            TAKEN: lambda entry: (entry.summary and entry.summary.identity.taken) or date.min,
            SCORE: lambda entry: 0 if preferences.blind else entry.suspicion,  # the order would tell
            READ: lambda entry: entry.read.label or "",
        }
        rows = sorted(filter(keep, self._session.entries), key=keys[field], reverse=descending)
        if rows != self.rows:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()


class Worklist(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.model = session, WorklistModel(session, self)
        self.search = QLineEdit(placeholderText=self.tr("Name, ID or file"), clearButtonEnabled=True)
        self.search.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        kinds = (
            self.tr("All"),
            self.tr("Unread"),
            self.tr("Flagged"),
            self.tr("Not cleared"),
            self.tr("Cannot read"),
        )
        self.kind = choice(
            zip(kinds, ("all", "unread", "flagged", "not cleared", "unreadable"), strict=True), self.arrange
        )
        self.table, self._count = QTableView(showGrid=False, wordWrap=False), label(role="muted")
        self.table.setModel(self.model)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.setAutoScroll(False)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(23)
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(FILM, QHeaderView.ResizeMode.Stretch)
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(SCORE, Qt.SortOrder.DescendingOrder)
        for field, width in ((TAKEN, 78), (SCORE, 58), (READ, 50)):
            header.resizeSection(field, width)
        self.setLayout(column(row(self.search, self.kind), self.table, self._count, margin=5))
        self._soon = QTimer(self, interval=REDRAW_MS, singleShot=True)
        self._soon.timeout.connect(self.arrange)
        session.listed.connect(self._listed)
        header.sortIndicatorChanged.connect(lambda: self.arrange())
        self.search.textChanged.connect(lambda: self.arrange())
        self.search.returnPressed.connect(self.search.clearFocus)
        self.table.pressed.connect(lambda index: session.select(self.model.rows[index.row()]))

    def _listed(self) -> None:
        if not self._soon.isActive():
            self._soon.start(REDRAW_MS if self.model.rows else 0)

    def showEvent(self, event: QShowEvent) -> None:
        self.arrange()

    def _filter(self) -> Callable[[Entry], bool]:
        session, words, kind = self._session, self.search.text().casefold().strip(), self.kind.currentData()
        kinds: dict[str, Callable[[Entry], bool]] = {
            "all": lambda entry: True,
            "unread": lambda entry: entry.read.label is None or entry is session.current,
            "flagged": lambda entry: session.is_concealed(entry) or entry.verdict == Verdict.ABNORMAL,
            "not cleared": lambda entry: session.is_concealed(entry) or entry.verdict != Verdict.NO_SIGNS,
            "unreadable": lambda entry: entry.verdict == Verdict.UNREADABLE,
        }

        def named(entry: Entry) -> str:
            patient_id = entry.summary.identity.patient_id if entry.summary else ""
            return (
                entry.title(True)
                if session.preferences.hide_identity
                else f"{entry.title(False)} {patient_id} {entry.path.name}"
            )

        return (
            (lambda entry: kinds[kind](entry) and words in named(entry).casefold()) if words else kinds[kind]
        )

    def arrange(self) -> None:
        if not self.isVisible():
            return
        header, scroll, session = self.table.horizontalHeader(), self.table.verticalScrollBar(), self._session
        position = scroll.value()
        self.model.arrange(
            header.sortIndicatorSection(),
            header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
            self._filter(),
        )
        scroll.setValue(position)
        dated = any(entry.summary and entry.summary.identity.taken for entry in session.entries)
        self.table.setColumnHidden(TAKEN, not dated or session.preferences.hide_identity)
        session.order = self.model.rows
        session.prefetch()
        self.mark_current(scroll=False)
        self.table.viewport().update()
        read = sum(entry.read.label is not None for entry in session.entries)
        self._count.setText(
            self.tr("{0} of {1} shown, {2} read").format(len(self.model.rows), len(session.entries), read)
        )

    def mark_current(self, scroll: bool) -> None:
        if self._session.current not in self.model.rows:
            return self.table.clearSelection()
        at = self.model.rows.index(self._session.current)
        self.table.selectRow(at)
        return self.table.scrollTo(self.model.index(at, 0)) if scroll else None
