"""A read-only table of plain text, which stays quick with many rows."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from tbreader.gui.widgets import Index

Rows = Sequence[Sequence[object]]
ROWS_MEASURED = 100  # to size the columns
ROW_PADDING, CELL_PADDING = 9, 6
NO_PARENT = QModelIndex()


class _Model(QAbstractTableModel):
    def __init__(self, numbers: bool) -> None:
        super().__init__()
        self.header: Sequence[object] = []
        self.rows: Rows = []
        self.strong: int | None = None
        self._numbers = numbers

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.header)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.DisplayRole:
            return str(self.rows[index.row()][index.column()])
        if role == Qt.ItemDataRole.FontRole and index.row() == self.strong:
            font = QFont()
            font.setBold(True)
            return font
        return self._alignment(index.column()) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            return str(self.header[section])
        return self._alignment(section) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        across = Qt.AlignmentFlag.AlignRight if self._numbers and column else Qt.AlignmentFlag.AlignLeft
        return across | Qt.AlignmentFlag.AlignVCenter


class Table(QTableView):
    """With `numbers`, every column but the first is set to the right. Otherwise the last takes the room."""

    def __init__(self, numbers: bool = False) -> None:
        super().__init__()
        self._model = _Model(numbers)
        self.setModel(self._model)
        self.setStyleSheet(f"QTableView::item, QHeaderView::section {{ padding: 2px {CELL_PADDING}px; }}")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        columns = self.horizontalHeader()
        columns.setHighlightSections(False)
        columns.setResizeContentsPrecision(ROWS_MEASURED)
        columns.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        columns.setStretchLastSection(not numbers)

    @property
    def rows(self) -> Rows:
        """What it shows, without the header."""
        return self._model.rows

    def show_rows(self, table: Rows, strong: int | None = None) -> None:
        """The first of `table` is the header. `strong` is the number of a row to set in bold."""
        model = self._model
        header, *rows = table or [[]]
        if (header, rows, strong) != (model.header, model.rows, model.strong):
            model.beginResetModel()
            model.header, model.rows, model.strong = header, rows, strong
            model.endResetModel()
        self.ensurePolished()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + ROW_PADDING)
