"""The worklist as a table. Names wrap onto more lines, so that similar ones can be told apart."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QTextDocument, QTextOption
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from tbreader.app.review.entries import Entry
from tbreader.app.review.session import ReviewSession
from tbreader.app.review.worklist import Column
from tbreader.common.language import tr
from tbreader.gui import theme
from tbreader.gui.review.worklist_model import TITLES, WorklistModel
from tbreader.gui.widgets import Index

PADDING = 3
MOST_LINES = 5
ROW_HEIGHT = 23
WIDEST_SHARES = {Column.ID: 0.2, Column.TAKEN: 0.3, Column.SCORE: 0.2, Column.READS: 0.21}  # of the table
MEASURED_ROWS = 120
TITLE_ROOM = 22  # for its padding and the sort arrow


class WrappingCell(QStyledItemDelegate):
    """Breaks a line between words where it can, and inside a word where it must."""

    def __init__(self, table: QTableView) -> None:
        super().__init__(table)
        self._table = table
        self._wrapping = QTextOption()
        self._wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self._measure = QTextDocument(self, documentMargin=PADDING)
        self._measure.setDefaultTextOption(self._wrapping)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell = self._table.visualRect(index)
        painter.save()
        painter.setClipRect(cell)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(cell, QColor(theme.SELECTED))
        painter.setPen(index.data(Qt.ItemDataRole.ForegroundRole))
        painter.drawText(QRectF(cell).adjusted(PADDING, PADDING, -PADDING, 0), index.data(), self._wrapping)
        painter.restore()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        width = self._table.columnWidth(index.column())
        self._measure.setDefaultFont(self._table.font())
        self._measure.setTextWidth(width)
        self._measure.setPlainText(index.data())
        tallest = MOST_LINES * self._table.fontMetrics().lineSpacing() + 2 * PADDING
        return QSize(width, min(round(self._measure.size().height()), tallest))


class WorklistTable(QTableView):
    """Only the rows in view are measured, so a long list costs no more than a short one."""

    def __init__(self, session: ReviewSession) -> None:
        super().__init__(showGrid=False)
        self._session = session
        self.listed = WorklistModel(session)
        self.setModel(self.listed)
        self.setItemDelegate(WrappingCell(self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click takes the keyboard from a text box
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAutoScroll(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setSectionResizeMode(Column.NAME, QHeaderView.ResizeMode.Stretch)
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(Column.SCORE, Qt.SortOrder.DescendingOrder)
        header.sortIndicatorChanged.connect(self._sort)
        self.verticalScrollBar().valueChanged.connect(self._fit_columns)
        self.pressed.connect(lambda index: session.select(self.listed.rows[index.row()]))
        self._marked: Entry | None = None

    def update_rows(self) -> None:
        """Follows the worklist. Columns that no film fills are left out."""
        rows, position = self._session.worklist.rows, self.verticalScrollBar().value()
        if rows != self.listed.rows:
            self.listed.show(rows)
            self.verticalScrollBar().setValue(position)
        is_named = not self._session.state.preferences.hide_identity
        self.setColumnHidden(Column.ID, not (is_named and any(entry.who.patient_id for entry in rows)))
        self.setColumnHidden(Column.TAKEN, not (is_named and any(entry.who.taken for entry in rows)))
        self.setColumnHidden(Column.READS, not any(map(self._session.blinding.visible_reads, rows)))
        self._fit_columns()
        self.mark_current()
        self.viewport().update()

    def mark_current(self) -> None:
        """Highlights the film being read, and scrolls to it if it is another than before."""
        entry = self._session.current.entry if self._session.current else None
        if entry is None or entry not in self.listed.rows:
            self.clearSelection()
            return
        position = self.listed.rows.index(entry)
        self.selectRow(position)
        if entry is not self._marked:
            self._marked = entry
            for _ in range(2):  # the rows that come into view may turn out taller
                self.scrollTo(self.listed.index(position, Column.NAME))

    def keyboardSearch(self, search: str) -> None:
        """A letter must not move the highlight away from the film on screen."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self._session.blinding.note_shown(self.listed.rows[row] for row in self._rows_in_view())

    def _rows_in_view(self) -> range:
        first, last = self.rowAt(0), self.rowAt(self.viewport().height() - 1)
        if first < 0:
            return range(0)
        return range(first, last + 1 if last >= 0 else len(self.listed.rows))

    def _fit_columns(self) -> None:
        """The name takes all that the other columns do not need for the rows around those in view."""
        metrics = self.fontMetrics()
        for column, share in WIDEST_SHARES.items():
            texts = [
                line for entry in self._measured() for line in self.listed.text(entry, column).split("\n")
            ]
            needed = max(map(metrics.horizontalAdvance, texts), default=0) + 2 * PADDING + 2
            title = metrics.horizontalAdvance(tr(TITLES[column])) + TITLE_ROOM
            self.horizontalHeader().resizeSection(
                column, max(min(needed, round(share * self.width())), title)
            )
        self._fit_rows()

    def _measured(self) -> list[Entry]:
        first = max(self.rowAt(0) - MEASURED_ROWS // 2, 0)
        return self.listed.rows[first : first + MEASURED_ROWS]

    def _fit_rows(self) -> None:
        row = self.rowAt(0)
        while 0 <= row < len(self.listed.rows) and self.rowViewportPosition(row) < self.viewport().height():
            self.resizeRowToContents(row)
            row += 1

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        self._session.worklist.sort(Column(column), order == Qt.SortOrder.DescendingOrder)
