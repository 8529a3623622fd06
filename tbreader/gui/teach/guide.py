"""A lesson's words: what to drag, what to watch, what it means, and the question."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from tbreader.app.teach.lesson import Lesson
from tbreader.common.language import tr
from tbreader.gui.widgets import action, button, column, label, panel, row, say, scrolling

CHOICES = 3


class WrappingButton(QPushButton):
    """A button whose text may take several lines."""

    def __init__(self) -> None:
        super().__init__()
        self.words = label()
        self.words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setLayout(row(self.words, margin=5))

    def show_words(self, text: str, mark: str = "") -> None:
        """`mark` is "right" or "wrong" for a choice that has been tried."""
        self.words.setText(text)
        self.setAccessibleName(text)
        if self.property("mark") != mark:
            self.setProperty("mark", mark)
            self.style().polish(self)


class Guide(QWidget):
    """Page Down and Page Up, which a presenter's clicker sends, turn the steps."""

    ended = Signal()

    def __init__(self, lesson: Lesson) -> None:
        super().__init__()
        self.lesson = lesson
        self.title, self.question, self.feedback = (
            label(role="title"),
            label(role="heading"),
            label(role="caution"),
        )
        self.drag, self.watch, self.meaning = label(), label(), label()
        self.drag_cue = label(role="cue")
        self.choices = [WrappingButton() for _ in range(CHOICES)]
        for number, choice in enumerate(self.choices):
            choice.clicked.connect(partial(self._answer, number))
            action(self, str(number + 1), partial(self._answer, number), str(number + 1))
        self.show_me = button(tr("Show me"), lambda: lesson.step.goal.demonstrate())
        self.back = button(tr("Back"), partial(self._turn, -1))
        self.next = button("", partial(self._turn, 1), "primary")
        self.place = label(role="muted")
        self.place.setAlignment(Qt.AlignmentFlag.AlignCenter)
        action(self, tr("Next"), partial(self._turn, 1), "PgDown")
        action(self, tr("Back"), partial(self._turn, -1), "PgUp")

        words = column(
            self.title,
            row(self.drag_cue, self.show_me, grow=self.drag_cue),
            self.drag,
            label(tr("Watch"), "cue"),
            self.watch,
            label(tr("What it means"), "cue"),
            self.meaning,
            None,
            self.question,
            *self.choices,
            self.feedback,
        )
        words.setSpacing(3)
        self.scrolling = scrolling(panel(words))
        turning = row(self.back, self.place, self.next, grow=self.place)
        self.setLayout(column(self.scrolling, turning, margin=6, grow=self.scrolling))
        lesson.changed.connect(self._update)
        self._update()

    def _answer(self, number: int) -> None:
        self.lesson.answer(number)
        bar = self.scrolling.verticalScrollBar()
        QTimer.singleShot(0, self, lambda: bar.setValue(bar.maximum()))  # once the feedback has its place

    def _turn(self, by: int) -> None:
        index = self.lesson.index + by
        if index == len(self.lesson.steps):
            self.lesson.restart()
            self.ended.emit()
        elif index >= 0:
            self.lesson.go_to(index)
        self.scrolling.verticalScrollBar().setValue(0)

    def _update(self) -> None:
        lesson, step = self.lesson, self.lesson.step
        is_last = lesson.index == len(lesson.steps) - 1
        self.title.setText(step.title)
        self.drag_cue.setText(tr("Drag ✓") if lesson.reached else tr("Drag"))
        self.drag.setText(step.drag)
        self.watch.setText(step.watch)
        self.meaning.setText(step.meaning)
        self.question.setText(step.question.text)
        for number, (choice, text) in enumerate(zip(self.choices, step.question.choices, strict=True)):
            if number not in lesson.tried:
                choice.show_words(f"{number + 1}.  {text}")
            elif number == step.question.right:
                choice.show_words(f"✓  {text}", "right")
            else:
                choice.show_words(f"✗  {text}", "wrong")
        say(self.feedback, self._feedback(is_last))
        self.back.setEnabled(lesson.index > 0)
        self.next.setText(tr("Finish") if is_last else tr("Next"))
        self.place.setText(
            tr("Step {step} of {steps}").format(step=lesson.index + 1, steps=len(lesson.steps))
        )

    def _feedback(self, is_last: bool) -> str:
        lesson = self.lesson
        if not lesson.answered:
            return tr("Not quite. Try again.") if lesson.tried else ""
        tally = tr("Right at the first try: {right} of {steps}.")
        ending = tally.format(right=lesson.right_first_time, steps=len(lesson.steps)) if is_last else ""
        return f"{lesson.step.question.because} {ending}".strip()
