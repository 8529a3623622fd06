"""One of Teach's tabs."""

from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from tbreader.app.state import AppState
from tbreader.gui.widgets import row


class Page(QWidget):
    """It is built when its tab is first opened."""

    TEXT_SCALE = 1.0  # a page with many controls sets its text smaller

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state

    def is_busy(self) -> bool:
        """Whether what it shows is still being worked out."""
        return False

    def may_close(self) -> bool:
        """It may ask the user, if closing would lose their work."""
        return True


def side_by_side(*parts: tuple[QWidget, int]) -> QHBoxLayout:
    """Each widget gets its share of the width, whatever its text, so that nothing moves under a drag."""
    layout = row()
    for widget, share in parts:
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout.addWidget(widget, share)
    return layout
