"""The worklist's rows as Qt's table takes them."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor

from tbreader.app.review import wording
from tbreader.app.review.entries import Entry
from tbreader.app.review.session import ReviewSession
from tbreader.app.review.worklist import Column
from tbreader.common.language import mark, tr
from tbreader.gui import theme
from tbreader.gui.widgets import Index
from tbreader.register.verdicts import Verdict

ROOT = QModelIndex()
TITLES = {
    Column.NAME: mark("Name"),
    Column.ID: mark("ID"),
    Column.TAKEN: mark("Taken"),
    Column.SCORE: mark("Score"),
    Column.READS: mark("Reads"),
}
SCORE_COLOURS = {
    Verdict.ABNORMAL: theme.ABNORMAL,
    Verdict.CLINICIAN: theme.CAUTION,
    Verdict.UNREADABLE: theme.CAUTION,
}


class WorklistModel(QAbstractTableModel):
    """The rows come sorted and filtered: a proxy model would call `data` for every comparison."""

    def __init__(self, session: ReviewSession) -> None:
        super().__init__()
        self._session = session
        self.rows: list[Entry] = []

    def show(self, rows: list[Entry]) -> None:
        """Replaces the rows."""
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(Column)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole or orientation != Qt.Orientation.Horizontal:
            return None
        return tr(TITLES[Column(section)])

    def data(self, index: Index, role: int = 0) -> object:
        entry, column = self.rows[index.row()], Column(index.column())
        if role == Qt.ItemDataRole.DisplayRole:
            return self.text(entry, column)
        if role == Qt.ItemDataRole.ForegroundRole:
            return QColor(self._colour(entry, column))
        return None

    def text(self, entry: Entry, column: Column) -> str:
        """What a cell shows."""
        hide_identity = self._session.state.preferences.hide_identity
        if column is Column.NAME:
            return entry.title(hide_identity)
        if column is Column.SCORE:
            return wording.short_score(entry, self._session.blinding)
        if column is Column.READS:
            return "\n".join(wording.short_reads(entry, self._session.blinding))
        if hide_identity:
            return ""
        return entry.who.patient_id if column is Column.ID else str(entry.who.taken or "")

    def _colour(self, entry: Entry, column: Column) -> str:
        if self._session.blinding.hides(entry):
            return theme.TEXT
        if column is Column.SCORE and entry.verdict:
            return SCORE_COLOURS.get(entry.verdict, theme.TEXT)
        if column is Column.READS and entry.summary and entry.summary.disagreement:
            return theme.CAUTION
        return theme.TEXT
