"""People as icons, by what screening does to them, with a key that counts them."""

import math

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from tbreader.app.teach.screening import Crowd
from tbreader.common.language import mark, tr
from tbreader.gui import theme
from tbreader.gui.widgets import column, label

FOUND, MISSED, NEEDLESS, CLEARED = range(4)  # in the order of Crowd's fields
COLOURS = (theme.ABNORMAL, "#ffffff", "#f2e15c", "#46566b")
CROSS = "#e5173f"
CAPTIONS = (
    mark("TB, found: {count}"),
    mark("TB, missed: {count}"),
    mark("No TB, tested for nothing: {count}"),
    mark("No TB, sent home: {count}"),
)
ICON_ASPECT = 1.3  # height over width


def _counts(crowd: Crowd) -> tuple[int, ...]:
    return crowd.found, crowd.missed, crowd.needless, crowd.cleared


def _person(kind: int, width: int, height: int, pixel_ratio: float) -> QPixmap:
    """The missed are crossed out and the needlessly tested are hollow, so colour is not the only clue."""
    icon = QPixmap(round(width * pixel_ratio), round(height * pixel_ratio))
    icon.setDevicePixelRatio(pixel_ratio)
    icon.fill(Qt.GlobalColor.transparent)
    painter = QPainter(icon)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.scale(width, height / ICON_ASPECT)
    painter.setPen(QPen(QColor(COLOURS[kind]), 0.1))
    if kind != NEEDLESS:
        painter.setBrush(QColor(COLOURS[kind]))
    painter.drawEllipse(QPointF(0.5, 0.3), 0.16, 0.16)
    painter.drawChord(QRectF(0.2, 0.58, 0.6, 1.1), 0, 180 * 16)
    if kind == MISSED:
        painter.setPen(QPen(QColor(CROSS), 0.16))
        painter.drawLine(QPointF(0.1, 0.15), QPointF(0.9, 1.2))
        painter.drawLine(QPointF(0.9, 0.15), QPointF(0.1, 1.2))
    painter.end()
    return icon


class Icons(QWidget):
    """As large as fit, row by row, with those who have TB first."""

    def __init__(self, counts: tuple[int, ...] = ()) -> None:
        super().__init__()
        self.counts = counts  # of each kind
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def paintEvent(self, event: QPaintEvent) -> None:
        people = sum(self.counts)
        if not people:
            return
        width, height, columns = self._cell(people)
        painter = QPainter(self)
        place = 0
        for kind, count in enumerate(self.counts):
            icon = _person(kind, width, height, self.devicePixelRatioF())
            for row, across in (divmod(person, columns) for person in range(place, place + count)):
                painter.drawPixmap(across * width, row * height, icon)
            place += count

    def _cell(self, people: int) -> tuple[int, int, int]:
        """An icon's width and height, and how many lie in a row."""
        width = max(1, int(math.sqrt(self.width() * self.height() / people / ICON_ASPECT)))
        while True:
            height, columns = int(width * ICON_ASPECT), max(1, self.width() // width)
            if width == 1 or math.ceil(people / columns) * height <= self.height():
                return width, height, columns
            width -= 1


class _Sample(Icons):
    """One icon, for the key."""

    def __init__(self, kind: int) -> None:
        super().__init__((0,) * kind + (1,))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(line, round(line * ICON_ASPECT))


class CrowdView(QWidget):
    """The icons, under their key."""

    def __init__(self) -> None:
        super().__init__()
        self.icons = Icons()
        self.captions = [label(role="heading") for _ in CAPTIONS]
        key = QGridLayout()
        key.setVerticalSpacing(0)
        for kind, caption in enumerate(self.captions):
            pair, line = divmod(kind, 2)
            key.addWidget(_Sample(kind), line, 2 * pair)
            key.addWidget(caption, line, 2 * pair + 1)
        key.setColumnStretch(1, 2)
        key.setColumnStretch(3, 3)
        self.setLayout(column(key, self.icons, grow=self.icons))

    def show_crowd(self, crowd: Crowd) -> None:
        """Replaces the people."""
        self.icons.counts = _counts(crowd)
        self.icons.update()
        for caption, text, count in zip(self.captions, CAPTIONS, self.icons.counts, strict=True):
            caption.setText(tr(text).format(count=count))
