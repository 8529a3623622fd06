"""A list of subscores, each placed against normal and TB films, with its points."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from tbreader.app.explain.breakdown import Rank, Row
from tbreader.gui import theme

Align = Qt.AlignmentFlag

ROW_LINES = 1.35  # a row's height, in lines of text
NUMBER_LINES = 2.6  # the width of its number
TITLE_SHARE = 0.58  # of its width
KEY_DIRECTIONS: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class SubscoreRows(QWidget):
    """A click, or the arrow keys, choose a row. Choosing it again chooses none."""

    chosen = Signal(object)  # a row's key, or None

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self._selected: str | None = None
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_rows(self, rows: list[Row], selected: str | None) -> None:
        """Replaces the list."""
        self.rows = rows
        self._selected = selected
        self.updateGeometry()
        self.update()

    def row_box(self, index: int) -> QRectF:
        """Where a row lies on the widget."""
        height = round(ROW_LINES * self.fontMetrics().height())
        return QRectF(0, index * height, self.width(), height)

    def sizeHint(self) -> QSize:
        return QSize(0, int(self.row_box(len(self.rows)).top()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index, row in enumerate(self.rows):
            if self.row_box(index).contains(event.position()):
                self.chosen.emit(None if row.key == self._selected else row.key)
                return

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = KEY_DIRECTIONS.get(event.key())
        keys = [row.key for row in self.rows]
        if direction is None or not keys:
            super().keyPressEvent(event)
        elif self._selected in keys:
            self.chosen.emit(keys[(keys.index(self._selected) + direction) % len(keys)])
        else:
            self.chosen.emit(keys[0])

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        number_width = NUMBER_LINES * self.fontMetrics().height()
        for index, row in enumerate(self.rows):
            if row.key == self._selected:
                painter.fillRect(self.row_box(index), QColor(theme.SELECTED))
            box = self.row_box(index).adjusted(3, 0, -3, 0)
            title_width = box.width() * TITLE_SHARE if row.rank else box.width() - number_width
            title = self.fontMetrics().elidedText(
                row.title, Qt.TextElideMode.ElideRight, int(title_width) - 4
            )
            painter.setPen(QColor(theme.TEXT))
            painter.drawText(box, Align.AlignVCenter, title)
            painter.drawText(box, Align.AlignRight | Align.AlignVCenter, _number(row))
            if row.rank:
                self._paint_rank(painter, box.adjusted(title_width, 0, -number_width, 0), row.rank)

    def _paint_rank(self, painter: QPainter, track: QRectF, rank: Rank) -> None:
        thickness, middle = track.height() / 6, track.center().y()
        for (low, high), colour, top in (
            (rank.normal, theme.NORMAL, middle - thickness - 1),
            (rank.tb, theme.ABNORMAL, middle + 1),
        ):
            width = max((high - low) * track.width(), thickness)
            painter.fillRect(
                QRectF(track.left() + low * track.width(), top, width, thickness), QColor(colour)
            )
        painter.setPen(QPen(QColor(theme.BACKGROUND), 1.5))
        painter.setBrush(QColor(theme.TEXT))
        radius = 1.4 * thickness
        painter.drawEllipse(QPointF(track.left() + rank.film * track.width(), middle), radius, radius)


def _number(row: Row) -> str:
    """Its points or, where there is no rank to show it by, its value."""
    if row.points is not None:
        return f"{round(row.points, 1) + 0:.1f}"  # adding 0 turns -0.0 into 0.0
    return "" if row.rank else f"{row.value:.2f}"
