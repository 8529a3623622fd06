"""A row of buttons that wraps, so that none is lost on a small screen or in a wordy language."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

GAP = 2


class Flow(QWidget):
    """Its height follows from its width."""

    def __init__(self, *parts: QWidget) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._parts: list[QWidget] = []
        self._needed_height = 0
        self.twin: Flow | None = None  # one beside it, that is kept as tall
        for part in parts:
            self.add(part)

    def add(self, part: QWidget) -> None:
        """Puts a widget after the others."""
        part.setParent(self)
        part.show()
        self._parts.append(part)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def showEvent(self, event: QShowEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        height = max((part.sizeHint().height() for part in self._parts), default=0)
        x = y = 0
        for part in self._parts:
            size = QSize(part.sizeHint().width(), height).boundedTo(part.maximumSize())
            if x and x + size.width() > self.width():
                x, y = 0, y + height + GAP
            part.setGeometry(x, y, size.width(), size.height())
            x += size.width() + GAP
        self._needed_height = y + height
        level = [self, self.twin] if self.twin and self.twin.isVisible() else [self]
        for flow in level:
            flow.setFixedHeight(max(other._needed_height for other in level))
