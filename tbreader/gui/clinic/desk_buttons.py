"""What can be done for the person at the desk."""

from collections.abc import Callable
from datetime import date
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from tbreader.app.clinic import entering
from tbreader.app.clinic.desk import Desk
from tbreader.app.clinic.opening import Opener
from tbreader.common.language import tr
from tbreader.gui import exports
from tbreader.gui.clinic.care_dialogs import CareDialog, ReferralDialog, ResultDialog, TreatmentDialog
from tbreader.gui.clinic.history_dialog import HistoryDialog
from tbreader.gui.dialogs import files_to_open
from tbreader.gui.film.flow import Flow
from tbreader.gui.widgets import button, column, once_button, row
from tbreader.gui.workspace import Workspace
from tbreader.register.care import SampleSent
from tbreader.register.case import Case
from tbreader.register.verdicts import Step
from tbreader.reports import words
from tbreader.reports.report import Report


class DeskButtons(QWidget):
    """Small ones for what comes afterwards, large ones for every patient. Each has a key."""

    def __init__(self, workspace: Workspace, desk: Desk, opener: Opener) -> None:
        super().__init__()
        self._workspace, self._desk, self._opener = workspace, desk, opener
        self._who, self._step = "", Step.WAIT  # as on screen
        self.sample = self._for_case(tr("Sample sent"), self._send_sample, "F5")
        self.lab_result = self._for_case(tr("Result…"), partial(self._ask_care, ResultDialog), "F6")
        self.treatment = self._for_case(tr("Treatment…"), partial(self._ask_care, TreatmentDialog), "F7")
        self.referral = self._for_case(tr("Referral…"), partial(self._ask_care, ReferralDialog), "F8")
        self.history = self._for_case(tr("History…"), self._show_history, "F9")
        self.retake = self._for_case(tr("Open the retake…"), self._open_retake, "Ctrl+R")
        self.slip = button(tr("Print the slip"), partial(exports.print_slip, workspace), "large")
        self.slip.setToolTip("Ctrl+L")
        self.done = once_button(
            self, tr("Done, next person"), self._finish, "Ctrl+Return Ctrl+Enter", "primary"
        )
        self._of_person = (
            self.sample,
            self.lab_result,
            self.treatment,
            self.referral,
            self.history,
            self.retake,
        )
        self.print_report = button(tr("Print the report"), partial(exports.print_report, workspace))
        self.save_report = button(tr("Save PDF"), partial(exports.save_report, workspace))
        small = Flow(*self._of_person, self.print_report, self.save_report)
        layout = column(small, row(self.slip, self.done, grow=self.done))
        layout.setSpacing(8)
        self.setLayout(layout)

    def follow(self, report: Report | None) -> None:
        """Enables what can be done with this report on screen."""
        self._step = report.answer.step if report else Step.WAIT
        self._who = words.joined(words.name_words(report), words.particulars(report)) if report else ""
        for control in self._of_person:
            control.setEnabled(self._desk.visit is not None)
        self.retake.setEnabled(self._desk.visit is not None and not self._desk.is_practice)
        for control in (self.slip, self.print_report, self.save_report, self.done):
            control.setEnabled(self._step is not Step.WAIT)

    def _for_case(self, title: str, run: Callable[[Case], object], keys: str) -> QPushButton:
        def proceed() -> None:
            if self._desk.visit:
                run(self._desk.visit.case)

        return once_button(self, title, partial(self._workspace.when_stored, proceed), keys)

    def _finish(self) -> None:
        """If what was just typed changes the next step, staff see that before the person leaves."""
        shown = self._step

        def proceed() -> None:
            report = self._desk.report()
            if report and report.answer.step is not shown:
                self._workspace.state.told.emit(tr("The next step has changed. Read it again."))
            else:
                self._desk.finish()

        self._workspace.when_stored(proceed)

    def _send_sample(self, case: Case) -> None:
        entering.add_care(self._desk, case, SampleSent(date.today()))

    def _ask_care(self, dialog_type: Callable[[QWidget, str], CareDialog], case: Case) -> None:
        dialog = dialog_type(self, self._who)
        if dialog.exec():
            entering.add_care(self._desk, case, dialog.record())

    def _show_history(self, case: Case) -> None:
        HistoryDialog(self, self._workspace.state, self._desk, case, self._who).exec()

    def _open_retake(self, case: Case) -> None:
        if paths := files_to_open(self, tr("Open the retake")):
            self._opener.open(paths, retake_of=case.film.id)
