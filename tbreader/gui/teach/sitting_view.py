"""The quiz while a trainee sits it: a film, their marks and three calls. It shows nothing else of a case."""

from functools import partial

from PySide6.QtWidgets import QWidget

from tbreader.app.teach.case_set import TRAINEE_CALLS, call_words
from tbreader.app.teach.quiz import Quiz
from tbreader.common.language import tr
from tbreader.gui.dialogs import confirmed
from tbreader.gui.teach.case_viewer import CaseViewer
from tbreader.gui.teach.guide import WrappingButton
from tbreader.gui.teach.page import side_by_side
from tbreader.gui.widgets import action, button, column, label, panel, row, say


class SittingView(QWidget):
    """The keys 1, 2 and 3 make the call."""

    def __init__(self, quiz: Quiz) -> None:
        super().__init__()
        self._quiz = quiz
        self.viewer = CaseViewer()
        self.title, self.trainee, self.about = label(role="title"), label(role="muted"), label(role="caution")
        self.calls = {call: WrappingButton() for call in TRAINEE_CALLS}
        for number, (call, choice) in enumerate(self.calls.items(), 1):
            choice.setCheckable(True)
            choice.show_words(f"{number}.  {call_words(call)}")
            choice.clicked.connect(
                action(self, call_words(call), partial(quiz.call, call), str(number)).trigger
            )
        self.undo = button(tr("Take back the last mark"), quiz.undo_mark)
        self.back = button(tr("Back"), quiz.back)
        self.next = button("", quiz.forward, "primary")
        action(self, tr("Next"), quiz.forward, "PgDown Return Enter")
        action(self, tr("Back"), quiz.back, "PgUp")
        action(self, tr("Take back the last mark"), quiz.undo_mark, "Backspace Ctrl+Z")
        side = column(
            self.title,
            self.trainee,
            self.about,
            label(tr("Click each lesion that you see."), "heading"),
            self.undo,
            label(tr("What does the film show?"), "heading"),
            *self.calls.values(),
            None,
            row(self.back, button(tr("Stop"), self._stop), None, self.next),
            margin=10,
        )
        side.setSpacing(10)
        self.setLayout(side_by_side((self.viewer, 2), (panel(side), 1)))
        self.viewer.clicked.connect(quiz.mark)
        quiz.changed.connect(self._update)

    def _stop(self) -> None:
        if confirmed(self, tr("Stop this trainee's quiz? Their answers so far are dropped.")):
            self._quiz.abandon()

    def _update(self) -> None:
        sitting = self._quiz.sitting
        if sitting is None:
            self.viewer.show_case(None)
            return
        attempt, count = sitting.attempt, len(sitting.attempts)
        self.viewer.show_case(attempt.case)
        self.viewer.draw(attempt.marks.unjudged().drawing())
        self.title.setText(tr("Film {number} of {count}").format(number=sitting.position + 1, count=count))
        self.trainee.setText(sitting.trainee)
        say(self.about, self._quiz.about)
        for call, choice in self.calls.items():
            choice.setChecked(call is attempt.call)
        self.undo.setEnabled(bool(attempt.marks.points))
        self.back.setEnabled(sitting.position > 0)
        self.next.setEnabled(attempt.call is not None)
        self.next.setText(tr("Finish") if sitting.position + 1 == count else tr("Next"))
