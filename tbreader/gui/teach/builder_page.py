"""Building a case set: adding films, checking each picture, giving its answer and outlining its lesions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget

from tbreader.app.state import AppState
from tbreader.app.teach.case_set import LONGEST_TITLE, SUFFIX, Call, CaseSet, as_points, call_words
from tbreader.app.teach.set_builder import SetBuilder
from tbreader.app.viewing.drawing import Drawing, Style
from tbreader.app.viewing.tools import Tool
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.gui.dialogs import TABLE_FILES, ask_text, confirmed, file_to_open, file_to_save, files_to_open
from tbreader.gui.teach.case_viewer import CaseViewer
from tbreader.gui.teach.page import Page, side_by_side
from tbreader.gui.widgets import button, choice, column, label, panel, row, say

ANSWERS = (None, *Call)
LEFT_OUT_SHOWN = 2


class BuilderPage(Page):
    """It draws a SetBuilder. The viewer shows exactly the pixels that the pack will hold."""

    TEXT_SCALE = 0.85
    set_built = Signal(object)  # a CaseSet, to try in the quiz

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        builder = self.builder = SetBuilder(state)
        self.viewer = CaseViewer()
        self.title = QLineEdit(maxLength=LONGEST_TITLE)
        self.cases = QListWidget()
        answers = [(call_words(call), call) for call in ANSWERS]
        self.answer = choice(answers, lambda: builder.set_answer(ANSWERS[self.answer.currentIndex()]))
        self.progress, self.problem = label(), label(role="caution")
        self.stop = button(tr("Stop"), builder.stop)
        self.outline = button(tr("Outline a lesion"), partial(self.viewer.toggle, Tool.OUTLINE))
        self.save = button(tr("Save as a pack…"), partial(self._finish, self._save), "primary")
        self.use_in_quiz = button(tr("Use in the quiz"), partial(self._finish, self.set_built.emit))
        self._adding = panel(
            row(
                button(tr("Add films…"), self._pick_films),
                button(tr("Add a table of labels…"), self._pick_table),
                button(tr("Add films read here"), builder.add_reads),
            )
        )
        self._editing = panel(
            column(
                row(label(tr("The right answer"), wrap=False), self.answer, grow=self.answer),
                row(
                    self.outline,
                    button(tr("Clear outlines"), builder.clear_outlines),
                    button(tr("Remove this case"), builder.remove),
                ),
            )
        )
        check = tr(
            "Only the chest's pixels are kept: no names, dates, notes or file names. Look at each picture, "
            "and remove any that has writing on the chest."
        )
        side = column(
            row(label(tr("The set's title"), wrap=False), self.title),
            self._adding,
            label(check, "muted"),
            row(self.progress, self.stop, grow=self.progress),
            self.cases,
            self._editing,
            self.problem,
            row(
                None,
                self.use_in_quiz,
                self.save,
            ),
            margin=8,
            grow=self.cases,
        )
        self.setLayout(side_by_side((self.viewer, 1), (panel(side), 1)))
        self.title.textEdited.connect(builder.set_title)
        self.cases.currentRowChanged.connect(builder.select)
        self.viewer.outlined.connect(builder.outline)
        self.viewer.scrolled.connect(lambda by: builder.select(builder.index + by))
        builder.changed.connect(self._update)
        self._update()

    def is_busy(self) -> bool:
        return bool(self.builder.progress)

    def may_close(self) -> bool:
        return not self.builder.unsaved or confirmed(self, tr("The case set has not been saved. Drop it?"))

    def _pick_films(self) -> None:
        if paths := files_to_open(self, tr("Choose films")):
            self.builder.add_files(paths)

    def _pick_table(self) -> None:
        if path := file_to_open(self, tr("Choose a table of labelled films"), TABLE_FILES):
            self.builder.add_labelled(path)

    def _finish(self, then: Callable[[CaseSet], object]) -> None:
        try:
            then(self.builder.finished_set())
        except InputError as error:
            say(self.problem, str(error))

    def _save(self, _checked: CaseSet) -> None:
        path = file_to_save(self, tr("Save the case set"), tr("Case set") + SUFFIX)
        question = tr("A passphrase to lock the pack, or nothing to leave it open:")
        if path and (passphrase := ask_text(self, question, secret=True)) is not None:
            self.builder.save(path, passphrase or None)

    def _update(self) -> None:
        builder, case = self.builder, self.builder.case
        self._list_cases()
        self.viewer.show_case(case, tr("Add films to build a case set."))
        self._adding.setEnabled(not builder.progress)
        self._editing.setEnabled(case is not None)
        self.stop.setVisible(bool(builder.progress))
        say(self.progress, builder.progress)
        left_out = (
            [tr("Films left out: {count}.").format(count=len(builder.left_out))] if builder.left_out else []
        )
        say(self.problem, "\n".join(left_out + builder.left_out[:LEFT_OUT_SHOWN]))
        if case:
            self.answer.setCurrentIndex(ANSWERS.index(case.answer))
            drawing = Drawing(titles={Style.ZONE: tr("Marking this is no error")})
            drawing.add(Style.REFERENCE, as_points(case.lesions))
            drawing.add(Style.ZONE, as_points(case.spared))
            self.viewer.draw(drawing)

    def _list_cases(self) -> None:
        """Lines are rewritten in place, so that the list does not scroll while films arrive."""
        cases = self.builder.cases
        with QSignalBlocker(self.cases):
            self.cases.addItems([""] * (len(cases) - self.cases.count()))
            while self.cases.count() > len(cases):
                self.cases.takeItem(len(cases))
            for index, case in enumerate(cases):
                answer = call_words(case.answer)
                line = tr("Case {number}: {answer}. Outlines: {count}.")
                self.cases.item(index).setText(
                    line.format(number=index + 1, answer=answer, count=len(case.lesions))
                )
            self.cases.setCurrentRow(self.builder.index)
