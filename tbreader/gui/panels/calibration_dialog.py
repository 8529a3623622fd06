"""Adapting to a site, from the window."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from tbreader.common.errors import InputError
from tbreader.engine.scoring.combination import RULES
from tbreader.engine.scoring.profiles import save_profile
from tbreader.gui.session import Session
from tbreader.gui.widgets import button, choice, column, file_to_open, label, row
from tbreader.gui.workers import Job

if TYPE_CHECKING:
    from tbreader.engine.scoring.calibration import Calibration


class CalibrationDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("Adapt to this site"))
        self.resize(680, 460)
        self._session = session
        self._job: Job | None = None
        self._calibration: Calibration | None = None
        self.labels, self.name = QLineEdit(), QLineEdit()
        self.sensitivity = QSpinBox(minimum=50, maximum=99, value=95, suffix=" %")
        self.reference = choice(
            [
                (self.tr("TB test results (column tb)"), "tb"),
                (self.tr("Readings (column abnormal)"), "abnormal"),
            ],
            self._clear,
        )
        self.rule = choice(((rule, rule) for rule in RULES), self._clear)
        self.rule.setCurrentText("lda")
        self.output = QPlainTextEdit(readOnly=True)
        self.output.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.start, self.save = (
            button(self.tr("Measure"), self._measure),
            button(self.tr("Save and use"), self._save),
        )
        form = QFormLayout()
        form.addRow(self.tr("Labels table"), row(self.labels, button(self.tr("Choose…"), self._pick)))
        form.addRow(self.tr("Profile name"), self.name)
        form.addRow(self.tr("Wanted sensitivity"), self.sensitivity)
        form.addRow(self.tr("Reference"), self.reference)
        form.addRow(self.tr("Rule to refit"), self.rule)
        about = label(
            self.tr(
                "List each film under 'file' and its result under 'tb'. Include untested people, "
                "with no result."
            ),
            "muted",
        )
        self.setLayout(
            column(
                about,
                form,
                self.output,
                row(None, self.start, self.save, button(self.tr("Close"), self.reject)),
                margin=12,
            )
        )
        for signal in (
            self.labels.textChanged,
            self.name.textChanged,
            self.sensitivity.valueChanged,
            self.finished,
        ):
            signal.connect(lambda: self._clear())
        self._clear()

    def _clear(self) -> None:
        if self._job:
            self._job.cancel()
        self._calibration = None
        self.output.clear()
        self.save.setEnabled(False)

    def _pick(self) -> None:
        if path := file_to_open(self, self.tr("Choose a table of labelled films"), "*.csv *.tsv *.txt"):
            self.labels.setText(str(path))
            self.name.setText(self.name.text() or path.stem)

    def _measure(self) -> None:
        self._clear()
        if not self.labels.text():
            return self.output.setPlainText(self.tr("Choose a labels table first."))
        request = (
            Path(self.labels.text()),
            self.name.text().strip(),
            self._session.profile,
            self.sensitivity.value() / 100,
            self.reference.currentData(),
            self.rule.currentData(),
        )

        def count(done: int, total: int) -> None:
            self.output.setPlainText(self.tr("Scoring film {0} of {1}…").format(done, total))

        def work(job: Job) -> "Calibration":
            from tbreader.research.site_films import calibrate_site  # scikit-learn is slow to import

            return calibrate_site(*request, lambda *counts: job.tell(count, *counts))

        self._job = self._session.workers.start(work, self._show, self.output.setPlainText)
        return None

    def _show(self, calibration: "Calibration") -> None:
        self._calibration = calibration
        self.output.setPlainText(calibration.summary())
        self.save.setEnabled(True)

    def _save(self) -> None:
        assert self._calibration
        try:
            save_profile(self._calibration.profile)
        except (InputError, OSError) as error:
            return self.output.appendPlainText(str(error))
        self._session.use_profile(self._calibration.profile.name)
        return self.accept()
