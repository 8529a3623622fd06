"""The quiz's sheet of results, and each missed case with its answer drawn on it."""

import textwrap

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from tbreader.app.teach.quiz import Quiz
from tbreader.app.teach.sheet import Table, mistakes, mistakes_table, results_table
from tbreader.app.teach.sitting import Attempt, Sitting
from tbreader.common.language import tr
from tbreader.gui.teach.case_viewer import CaseViewer
from tbreader.gui.teach.page import side_by_side
from tbreader.gui.widgets import column, label, panel

HEADER_LETTERS = 9  # in a line


class SheetTable(QTableWidget):
    """Its headers wrap, so that every column fits."""

    def __init__(self) -> None:
        super().__init__()
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def fill(self, table: Table) -> None:
        """Replaces every cell."""
        header, *rows = table
        self.setRowCount(0)
        self.setColumnCount(len(header))
        self.setHorizontalHeaderLabels(
            [textwrap.fill(str(text), HEADER_LETTERS, break_long_words=False) for text in header]
        )
        self.setRowCount(len(rows))
        for line, values in enumerate(rows):
            for place, value in enumerate(values):
                item = QTableWidgetItem(str(value))
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.setItem(line, place, item)


class ResultsView(QWidget):
    """The missed cases are the chosen trainee's. An answer is drawn only when its case is clicked."""

    def __init__(self, quiz: Quiz) -> None:
        super().__init__()
        self._quiz = quiz
        self._mistakes: list[tuple[str, Attempt]] = []
        self.results, self.missed = SheetTable(), SheetTable()
        self.viewer = CaseViewer()
        tables = column(
            label(tr("Results"), "heading"), self.results, label(tr("Missed cases"), "heading"), self.missed
        )
        self.setLayout(side_by_side((panel(tables), 3), (self.viewer, 2)))
        self.results.itemSelectionChanged.connect(self._list_mistakes)
        self.missed.itemSelectionChanged.connect(self._show_mistake)
        quiz.changed.connect(self._update)
        self._update()

    @property
    def _chosen(self) -> list[Sitting]:
        return [self._quiz.finished[index.row()] for index in self.results.selectionModel().selectedRows()]

    def _update(self) -> None:
        if self._quiz.sitting is None:
            self.results.clearSelection()
            self.results.fill(results_table(self._quiz.finished))
            self.results.selectRow(len(self._quiz.finished) - 1)
            self._list_mistakes()

    def _list_mistakes(self) -> None:
        self.missed.clearSelection()
        self._mistakes = mistakes(self._chosen)
        self.missed.fill(mistakes_table(self._chosen))
        self._show_mistake()

    def _show_mistake(self) -> None:
        rows = self.missed.selectionModel().selectedRows()
        if rows:
            _, attempt = self._mistakes[rows[0].row()]
            self.viewer.show_case(attempt.case)
            self.viewer.draw(attempt.comparison.drawing())
        elif self._mistakes:
            self.viewer.show_case(None, tr("Click a missed case to see its answer."))
        else:
            self.viewer.show_case(None, tr("No case was missed.") if self._chosen else "")
