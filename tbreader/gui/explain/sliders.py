"""A slider under a sentence that says what it sets, and to what."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from tbreader.gui.widgets import column, label, slider


class TitledSlider(QWidget):
    """`moved` hears of the user's changes only."""

    def __init__(self, lowest: int, highest: int, moved: Callable[[int], object]) -> None:
        super().__init__()
        self.title = label()
        self.handle = slider(lowest, highest)
        self.handle.setPageStep(max(1, (highest - lowest) // 10))
        self.handle.valueChanged.connect(moved)
        layout = column(self.title, self.handle)
        layout.setSpacing(1)
        self.setLayout(layout)

    def show_value(self, value: int, title: str) -> None:
        """Follows the model."""
        self.title.setText(title)
        self.handle.setAccessibleName(title)
        with QSignalBlocker(self.handle):
            self.handle.setValue(value)
