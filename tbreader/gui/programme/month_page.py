"""The Month page: the screening cascade for any dates."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import cast

from PySide6.QtCore import QDate, QLocale, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QDateEdit, QFormLayout, QWidget

from tbreader.app.month import Month, usual_periods
from tbreader.app.state import AppState
from tbreader.common.language import chosen_language, tr
from tbreader.gui import theme
from tbreader.gui.dialogs import file_to_save
from tbreader.gui.programme.adapt_dialog import AdaptDialog
from tbreader.gui.programme.lab_dialog import LabSheetDialog
from tbreader.gui.programme.table import Table
from tbreader.gui.widgets import button, choice, column, label, panel, row, say, scrolling
from tbreader.gui.workspace import Workspace
from tbreader.register.cascade import Cascade, Period
from tbreader.reports.summary import (
    Grouping,
    Summary,
    definitions,
    group_table,
    grouping_words,
    key_figures,
    period_words,
)
from tbreader.reports.summary_pdf import paint_cascade

CHART_HEIGHT = 200
CHART_TEXT_SIZE = 16
LEFT_WIDTH = 540
MARGIN = 16
DATE_FORMAT = "d MMM yyyy"  # nobody can take the month for the day


class CascadeChart(QWidget):
    """The five steps as bars."""

    def __init__(self) -> None:
        super().__init__()
        self.cascade: Cascade | None = None
        self.setFixedHeight(CHART_HEIGHT)
        self.setStyleSheet(f"font-size: {CHART_TEXT_SIZE}px")

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.cascade:
            with QPainter(self) as painter:
                paint_cascade(painter, QRectF(self.rect()), self.cascade, theme.TEXT)


class MonthPage(Workspace):
    """The dates above, the chart on the left, and the table on the right."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.month = Month(state)
        self._periods = usual_periods(date.today())
        self.periods = choice(((title, title) for title in self._periods), self._period_picked)
        self.periods.setPlaceholderText(tr("Other dates"))
        self.start, self.end = self._date_field(), self._date_field()
        self.grouping = choice(((grouping_words(each), each) for each in Grouping), self._update)
        self.heading, self.status = label(role="large"), label(role="caution")
        self.warnings = label(role="banner")
        self.chart, self.figures, self.table = CascadeChart(), QFormLayout(), Table(numbers=True)
        self.save_pdf = button(tr("Save as PDF…"), lambda: self._save(".pdf", self.month.save_pdf), "large")
        self.save_excel = button(
            tr("Save for Excel…"), lambda: self._save(".xlsx", self.month.save_workbook), "large"
        )
        self._lay_out()
        self.month.changed.connect(self._update)
        self._show_period()
        self._update()

    def entered(self) -> None:
        self.month.set_on_screen(True)

    def left(self) -> None:
        self.month.set_on_screen(False)

    def is_busy(self) -> bool:
        return self.month.is_counting

    def _lay_out(self) -> None:
        self._dates = panel(
            row(label(tr("From"), wrap=False), self.start, label(tr("To"), wrap=False), self.end)
        )
        dates = row(self.periods, self._dates, None)
        dates.setSpacing(MARGIN)
        totals = column(self.heading, self.status, self.chart, self.figures, None)
        totals.setSpacing(MARGIN // 2)
        left = scrolling(panel(totals))
        left.setFixedWidth(LEFT_WIDTH)
        right = column(row(self.grouping, None), self.table, label(definitions(), "muted"), grow=self.table)
        middle = row(left, right, grow=right)
        middle.setSpacing(2 * MARGIN)
        buttons = row(
            button(tr("Add the lab's results…"), lambda: LabSheetDialog(self, self.state).exec(), "large"),
            button(tr("Adapt to this site…"), lambda: AdaptDialog(self, self.state).exec(), "large"),
            None,
            self.save_pdf,
            self.save_excel,
        )
        page = column(dates, self.warnings, middle, buttons, margin=MARGIN, grow=middle)
        page.setSpacing(MARGIN)
        self.setLayout(page)

    def _date_field(self) -> QDateEdit:
        field = QDateEdit(QDate.currentDate())
        field.setCalendarPopup(True)
        field.setKeyboardTracking(False)
        field.setLocale(QLocale(chosen_language()))
        field.setDisplayFormat(DATE_FORMAT)
        field.dateChanged.connect(lambda: self._date_picked(field))
        return field

    def _period_picked(self) -> None:
        self.month.choose(self._periods[self.periods.currentData()])
        self._show_period()

    def _date_picked(self, field: QDateEdit) -> None:
        """A date that passes the other one takes it along."""
        start, end = (cast(date, each.date().toPython()) for each in (self.start, self.end))
        if start > end:
            start = end = start if field is self.start else end
        self.month.choose(Period(start, end))
        self._show_period()

    def _show_period(self) -> None:
        period, usual = self.month.period, list(self._periods.values())
        self.periods.setCurrentIndex(usual.index(period) if period in usual else -1)
        self._dates.setVisible(period != Period())
        for field, day in ((self.start, period.start), (self.end, period.end)):
            if day:
                field.blockSignals(True)
                field.setDate(QDate(day.year, day.month, day.day))
                field.blockSignals(False)

    def _update(self) -> None:
        summary = self.month.summary
        self.heading.setText(period_words(self.month.period))
        say(self.status, self._status())
        say(self.warnings, "\n".join(warning.words() for warning in summary.warnings) if summary else "")
        self.save_pdf.setEnabled(summary is not None)
        self.save_excel.setEnabled(summary is not None)
        self.chart.cascade = summary.total if summary else None
        self.chart.update()
        self._update_figures(summary)
        table = group_table(summary, self.grouping.currentData()) if summary else []
        self.table.show_rows(table, strong=len(table) - 2)

    def _update_figures(self, summary: Summary | None) -> None:
        while self.figures.rowCount():
            self.figures.removeRow(0)
        for title, value in key_figures(summary.total) if summary else []:
            self.figures.addRow(label(str(value), "heading", wrap=False), label(title, "large"))

    def _status(self) -> str:
        if self.month.summary is None:
            return tr("Counting…") if self.month.is_counting else self.month.problem
        return "" if self.month.summary.journeys else tr("Nobody was screened in these dates.")

    def _save(self, suffix: str, save: Callable[[Path], None]) -> None:
        if path := file_to_save(self, tr("Save the summary"), self.month.file_name(suffix)):
            save(path)
