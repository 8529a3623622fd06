"""Asks for a sputum result, the start of treatment or a referral."""

from datetime import date
from typing import cast

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QComboBox, QDateEdit, QFormLayout, QLineEdit, QWidget

from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.gui.dialogs import LONGEST_NAME, FormDialog
from tbreader.gui.widgets import choice, label
from tbreader.register.care import Care, LabResult, Referral, Result, Rifampicin, TreatmentStart


class CareDialog(FormDialog):
    """Names the person, and asks for a day that is today unless it is changed."""

    def __init__(self, parent: QWidget, title: str, who: str) -> None:
        super().__init__(parent, title)
        today = QDate.currentDate()
        self.day = QDateEdit(today)
        self.day.setMaximumDate(today)
        self.day.setCalendarPopup(True)
        self.day.setDisplayFormat("d MMM yyyy")
        self.form = QFormLayout()
        self._who = label(who, "heading")

    def lay_out_fields(self, *fields: tuple[str, QWidget]) -> None:
        """The first one has the focus, and the date comes last."""
        for title, field in (*fields, (tr("Date"), self.day)):
            self.form.addRow(title, field)
        self.lay_out(self._who, self.form)
        fields[0][1].setFocus()

    def chosen_day(self) -> date:
        """The day in the date field."""
        return cast(date, self.day.date().toPython())

    def record(self) -> Care:
        """What was entered, once the dialog has been accepted."""
        raise NotImplementedError


class ResultDialog(CareDialog):
    """No result is chosen beforehand, so that Enter alone records none."""

    def __init__(self, parent: QWidget, who: str) -> None:
        super().__init__(parent, tr("Sputum result"), who)
        results = [
            ("", ""),
            (tr("Positive (MTB detected)"), Result.POSITIVE),
            (tr("Trace"), Result.TRACE),
            (tr("Negative (MTB not detected)"), Result.NEGATIVE),
            (tr("Invalid, or no result"), Result.INVALID),
        ]
        resistances = [
            (tr("Not tested"), ""),
            (tr("Not resistant"), Rifampicin.SUSCEPTIBLE),
            (tr("Resistant"), Rifampicin.RESISTANT),
            (tr("Indeterminate"), Rifampicin.INDETERMINATE),
        ]
        self.outcome = choice(results, self.problem.hide)
        self.rifampicin = choice(resistances, self.problem.hide)
        self.test = QComboBox(editable=True)
        self.test.addItems(["", "Xpert MTB/RIF", "Xpert Ultra", "Truenat", tr("Smear"), tr("Culture")])
        self.lay_out_fields(
            (tr("Result"), self.outcome), (tr("Rifampicin"), self.rifampicin), (tr("Test"), self.test)
        )

    def submit(self) -> None:
        if not self.outcome.currentData():
            raise InputError(tr("Choose the result."))
        record = self.record()
        if record.rifampicin and not record.positive:
            raise InputError(tr("Only a positive test has a rifampicin result. Check both."))

    def record(self) -> LabResult:
        resistance = self.rifampicin.currentData()
        return LabResult(
            self.chosen_day(),
            Result(self.outcome.currentData()),
            self.test.currentText().strip(),
            Rifampicin(resistance) if resistance else None,
        )


class TreatmentDialog(CareDialog):
    """The day that treatment began."""

    def __init__(self, parent: QWidget, who: str) -> None:
        super().__init__(parent, tr("Treatment started"), who)
        self.note = QLineEdit(maxLength=LONGEST_NAME)
        self.lay_out_fields((tr("Regimen or note"), self.note))

    def record(self) -> TreatmentStart:
        return TreatmentStart(self.chosen_day(), self.note.text().strip())


class ReferralDialog(CareDialog):
    """Where the person was sent."""

    def __init__(self, parent: QWidget, who: str) -> None:
        super().__init__(parent, tr("Referral"), who)
        self.to = QLineEdit(maxLength=LONGEST_NAME)
        self.lay_out_fields((tr("Referred to"), self.to))

    def record(self) -> Referral:
        return Referral(self.chosen_day(), self.to.text().strip())
