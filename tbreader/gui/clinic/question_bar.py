"""Asks whose film this is, without standing in the way of the answer."""

from functools import partial

from PySide6.QtWidgets import QWidget

from tbreader.app.clinic.entering import Question
from tbreader.common.language import tr
from tbreader.gui.widgets import label, once_button, row


class QuestionBar(QWidget):
    """The question, and a button for each of its two answers."""

    def __init__(self) -> None:
        super().__init__()
        self._question: Question | None = None
        self.text = label(role="question")
        self.answers = [
            once_button(self, tr("The question's first answer"), partial(self._answer, 0), "Alt+8"),
            once_button(self, tr("The question's second answer"), partial(self._answer, 1), "Alt+9"),
        ]
        self.setLayout(row(self.text, *self.answers, margin=4, grow=self.text))

    def ask(self, question: Question | None) -> None:
        """None hides the bar."""
        self._question = question
        self.setHidden(question is None)
        if question:
            self.text.setText(question.text)
            for control, title in zip(self.answers, question.answers, strict=True):
                control.setText(title)

    def _answer(self, position: int) -> None:
        if question := self._question:
            self.ask(None)
            list(question.answers.values())[position]()
