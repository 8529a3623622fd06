"""Taking in the lab's sheet of results."""

from functools import partial

from PySide6.QtWidgets import QDialog, QTabWidget, QWidget

from tbreader.app.month_lab import LabImport
from tbreader.app.state import AppState
from tbreader.common.codes import LabCode
from tbreader.common.language import tr
from tbreader.common.messages import Message
from tbreader.exchange.lab_dates import DateOrder
from tbreader.exchange.lab_import import Match, Plan
from tbreader.exchange.lab_sheet import LabRow
from tbreader.gui.dialogs import TABLE_FILES, file_to_open
from tbreader.gui.programme.table import Rows, Table
from tbreader.gui.widgets import button, column, label, row, say
from tbreader.reports.words import care_words, date_words

SIZE = (1100, 600)
HIDDEN = "•••"


class LabSheetDialog(QDialog):
    """Shows what a sheet would add, and what it leaves out, before anything is added."""

    def __init__(self, parent: QWidget, state: AppState) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Add the lab's results"))
        self.resize(*SIZE)
        self.sheet = LabImport(state)
        self._hide_identity = state.preferences.hide_identity
        self.file, self.status, self.problem = label(role="muted"), label(role="large"), label(role="caution")
        self.orders = {order: button("", partial(self.sheet.answer, order), "large") for order in DateOrder}
        self.new, self.left_out, self.known = Table(), Table(), Table()
        self.tabs = QTabWidget()
        for table in (self.new, self.left_out, self.known):
            self.tabs.addTab(table, "")
        self.choose = button(tr("Choose the sheet…"), self._choose, "large")
        self.add = button(tr("Add these results"), self.sheet.add, "primary")
        layout = column(
            row(self.choose, self.file, grow=self.file),
            self.status,
            self.problem,
            row(*self.orders.values(), None),
            self.tabs,
            row(None, self.add, button(tr("Close"), self.reject, "large")),
            margin=14,
            grow=self.tabs,
        )
        layout.setSpacing(10)
        self.setLayout(layout)
        self.sheet.changed.connect(self._update)
        self._update()

    def _choose(self) -> None:
        if path := file_to_open(self, tr("Choose the lab's sheet"), TABLE_FILES):
            self.sheet.open(path)

    def _update(self) -> None:
        sheet = self.sheet
        self.file.setText(sheet.path.name if sheet.path else "")
        say(self.status, self._status())
        say(self.problem, sheet.problem or (sheet.plan.note_on_dates() if sheet.plan else ""))
        for order, answer in self.orders.items():
            answer.setVisible(sheet.question is not None)
            if sheet.question:
                answer.setText(date_words(sheet.question.readings[order]))
        self._update_tables(sheet.plan or Plan())
        self.choose.setEnabled(not sheet.is_busy)
        self.add.setEnabled(sheet.can_add)
        if sheet.can_add:
            self.add.setFocus()

    def _update_tables(self, plan: Plan) -> None:
        left_out: Rows = [
            [tr("Row"), tr("Patient ID"), tr("Result"), tr("Why it is left out")],
            *(_left_out(test, reason, self._hide_identity) for test, reason in plan.left_out),
        ]
        new_title = tr("To add ({count})") if self.sheet.added is None else tr("Added ({count})")
        for table, title, rows in (
            (self.new, new_title, _matches(plan.new, self._hide_identity)),
            (self.left_out, tr("Left out ({count})"), left_out),
            (self.known, tr("Already in the register ({count})"), _matches(plan.known, self._hide_identity)),
        ):
            table.show_rows(rows)
            self.tabs.setTabText(self.tabs.indexOf(table), title.format(count=len(table.rows)))
        only_left_out_remain = plan.left_out and (self.sheet.added is not None or not plan.new)
        self.tabs.setCurrentWidget(self.left_out if only_left_out_remain else self.new)

    def _status(self) -> str:
        sheet = self.sheet
        if sheet.is_busy:
            return tr("Adding…") if sheet.plan else tr("Reading the sheet…")
        if sheet.question:
            question = tr("The sheet says {date}. Which day is that? Ask the lab if you are not sure.")
            return question.format(date=sheet.question.row.date)
        if sheet.plan is None:
            return tr("Choose the lab's Excel or CSV file. It needs a patient ID, a result and a date.")
        if sheet.added is not None:
            first = tr("Results added: {count}. Positive: {positive}.").format(
                count=sheet.added, positive=sheet.plan.positives
            )
        elif sheet.plan.new:
            first = tr("Check the list, then press 'Add these results'.")
        else:
            first = tr("This sheet has nothing new to add.")
        if not sheet.plan.left_out:
            return first
        left_out = tr("Rows left out: {count}. See why, and enter by hand any that are of your patients.")
        return f"{first} {left_out.format(count=len(sheet.plan.left_out))}"


def _matches(matches: list[Match], hide_identity: bool) -> Rows:
    days = {day: date_words(day) for day in {match.record.day for match in matches}}
    return [
        [tr("Row"), tr("Patient ID"), tr("Name"), tr("Date"), tr("Result")],
        *(
            [match.row.place, *_who(match, hide_identity), days[match.record.day], care_words(match.record)]
            for match in matches
        ),
    ]


def _who(match: Match, hide_identity: bool) -> tuple[str, str]:
    return (HIDDEN, HIDDEN) if hide_identity else (match.patient_id, match.name)


def _left_out(test: LabRow, reason: Message, hide_identity: bool) -> list[str]:
    if hide_identity and reason.matches(LabCode.OTHER_NAME):
        reason = LabCode.OTHER_NAME(on_sheet=HIDDEN, registered=HIDDEN)
    return [test.place, HIDDEN if hide_identity else test.patient_id, test.result, reason.words()]
