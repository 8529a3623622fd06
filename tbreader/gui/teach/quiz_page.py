"""The quiz: choosing a set and a trainee, the sitting, and the sheet of results."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QStackedLayout

from tbreader.app.state import AppState
from tbreader.app.teach.case_set import SUFFIX, CaseSet
from tbreader.app.teach.quiz import Quiz, SheetWriter
from tbreader.app.teach.sheet import save_spreadsheet
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.gui.dialogs import LONGEST_NAME, ask_text, confirmed, file_to_open, file_to_save
from tbreader.gui.teach.page import Page
from tbreader.gui.teach.results_view import ResultsView
from tbreader.gui.teach.sheet_pdf import save_pdf
from tbreader.gui.teach.sitting_view import SittingView
from tbreader.gui.widgets import button, column, label, panel, row, say
from tbreader.register.container import needs_passphrase


class QuizPage(Page):
    """It draws a Quiz, which starts on the built-in set."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        quiz = self.quiz = Quiz(state)
        self.sitting, self.results = SittingView(quiz), ResultsView(quiz)
        self.set_title, self.problem = label(role="title"), label(role="caution")
        self.trainee = QLineEdit(maxLength=LONGEST_NAME)
        self.start = button(tr("Start"), self._start, "primary")
        self.saving = [
            button(tr("Save as PDF…"), lambda: self._save(save_pdf, ".pdf", "*.pdf")),
            button(tr("Save for Excel…"), lambda: self._save(save_spreadsheet, ".xlsx", "*.xlsx *.csv")),
        ]
        choosing = row(
            self.set_title,
            button(tr("Built-in cases"), self._use_built_in),
            button(tr("Open a case set…"), self._pick_pack),
            grow=self.set_title,
        )
        starting = row(
            label(tr("Trainee's name"), wrap=False), self.trainee, self.start, *self.saving, grow=self.trainee
        )
        self._how = label(
            tr(
                "Each trainee in turn types their name, and then marks and calls every film. No answer is "
                "shown until they finish. Their results then appear here, with the cases that they missed."
            ),
            "muted",
        )
        self._how.setAlignment(Qt.AlignmentFlag.AlignCenter)
        lobby = column(choosing, starting, self.problem, margin=10)
        lobby.addWidget(self._how, 1)
        lobby.addWidget(self.results, 1)
        self._lobby = panel(lobby)
        self._screens = QStackedLayout(self)
        self._screens.addWidget(self._lobby)
        self._screens.addWidget(self.sitting)
        self.trainee.returnPressed.connect(self._start)
        quiz.changed.connect(self._update)
        quiz.use_built_in()

    def is_busy(self) -> bool:
        return self.quiz.loading

    def may_close(self) -> bool:
        if self.quiz.sitting is None and not self.quiz.unsaved:
            return True
        return confirmed(self, tr("The quiz's results have not been saved. Drop them?"))

    def use(self, case_set: CaseSet) -> None:
        """Takes up a set that was just built."""
        if self.may_close():
            self.quiz.use(case_set)

    def open(self, path: Path) -> None:
        """Takes up a pack, asking for its passphrase if it has one."""
        try:
            locked = needs_passphrase(path)
        except InputError as error:
            self.state.warnings.show(str(error))
            return
        passphrase = ask_text(self, tr("This case set's passphrase:"), secret=True) if locked else None
        if (passphrase or not locked) and self.may_close():
            self.quiz.open(path, passphrase)

    def _use_built_in(self) -> None:
        if self.may_close():
            self.quiz.use_built_in()

    def _pick_pack(self) -> None:
        if path := file_to_open(self, tr("Open a case set"), f"*{SUFFIX}"):
            self.open(path)

    def _start(self) -> None:
        try:
            self.quiz.start(self.trainee.text())
        except InputError as error:
            say(self.problem, str(error))
            self.trainee.setFocus()
        else:
            self.trainee.clear()
            self.sitting.viewer.view.setFocus()

    def _save(self, write: SheetWriter, suffix: str, pattern: str) -> None:
        if path := file_to_save(self, tr("Save the results"), tr("Quiz results") + suffix, pattern):
            self.quiz.save(path, write)

    def _update(self) -> None:
        quiz = self.quiz
        self._screens.setCurrentWidget(self.sitting if quiz.sitting else self._lobby)
        say(self.problem, "")
        if quiz.loading:
            self.set_title.setText(tr("Preparing the cases…"))
        elif quiz.case_set:
            title = tr("{title}. Cases: {count}.")
            self.set_title.setText(title.format(title=quiz.case_set.title, count=len(quiz.case_set.cases)))
        else:
            self.set_title.setText(tr("Choose a case set first."))
        self.start.setEnabled(quiz.case_set is not None and not quiz.loading)
        self._how.setVisible(not quiz.finished)
        self.results.setVisible(bool(quiz.finished))
        for save in self.saving:
            save.setEnabled(bool(quiz.finished))
