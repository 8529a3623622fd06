"""Text boxes for a read. They take the keyboard only when asked, and give it back."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

LONGEST_NOTE = 2000
FRAME = 20  # pixels above and below the lines


class NoteBox(QLineEdit):
    """One line. Enter and Esc end it."""

    left = Signal()

    def __init__(self, placeholder: str, typed: Callable[[str], object]) -> None:
        super().__init__(placeholderText=placeholder, maxLength=LONGEST_NOTE)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.textEdited.connect(typed)

    def show_text(self, text: str) -> None:
        """The cursor stays where it is unless the text differs."""
        if text != self.text():
            self.setText(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.left.emit()
        else:
            super().keyPressEvent(event)


class TextBox(QPlainTextEdit):
    """Several lines. Esc ends it."""

    left = Signal()

    def __init__(self, lines: int, typed: Callable[[str], object]) -> None:
        super().__init__(tabChangesFocus=True)
        self._typed = typed
        self._is_showing = False
        self.setMinimumHeight(lines * self.fontMetrics().lineSpacing() + FRAME)
        self.textChanged.connect(self._report)

    def minimumSizeHint(self) -> QSize:
        return self.minimumSize()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def show_text(self, text: str) -> None:
        """While it is being typed in, only a change of the words replaces them, as after a correction."""
        shown = self.toPlainText()
        is_in_hand = self.hasFocus() and shown.strip() in ("", text.strip())
        if text != shown and not is_in_hand:
            self._is_showing = True
            self.setPlainText(text)
            if self.hasFocus():
                self.moveCursor(QTextCursor.MoveOperation.End)
            self._is_showing = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def _report(self) -> None:
        if not self._is_showing:
            self._typed(self.toPlainText())
