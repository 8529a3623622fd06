"""The key to whatever is drawn on the film."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from tbreader.app.viewing.drawing import Drawing, Style
from tbreader.common.language import tr
from tbreader.gui import theme
from tbreader.gui.film.painting import HEAT_TABLE, pen_of

FEWEST_LINES = 2  # so that the film seldom changes size when the legend does
SWATCH, HEAT_SWATCH = 22, 50
TEXT_GAP, ENTRY_GAP = 5, 12
BAR_STOPS = range(0, 256, 51)


class Legend(QWidget):
    """It grows by a line when its entries need one."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[tuple[Style | None, str]] = []  # None stands for the heatmap

    def describe(self, drawing: Drawing) -> None:
        """Lists all that the drawing holds."""
        self.entries = list(drawing.legend())
        if drawing.heatmap is not None:
            self.entries.insert(
                0, (None, tr("{heatmap}: likelihood 0 to 1").format(heatmap=drawing.heatmap_title))
            )
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        bottom = max((box.bottom() for box in self._boxes()), default=0)
        self.setFixedHeight(max(round(bottom), FEWEST_LINES * self.fontMetrics().height()))
        self.update()

    def _boxes(self) -> list[QRectF]:
        """Where each entry lies, flowing onto further lines."""
        metrics, boxes = self.fontMetrics(), []
        x = y = 0
        for style, text in self.entries:
            width = (SWATCH if style else HEAT_SWATCH) + TEXT_GAP + metrics.horizontalAdvance(text)
            if x and x + width > self.width():
                x, y = 0, y + metrics.height()
            boxes.append(QRectF(x, y, width + ENTRY_GAP, metrics.height()))
            x += width + ENTRY_GAP
        return boxes

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for (style, text), box in zip(self.entries, self._boxes(), strict=True):
                swatch = QRectF(box.left(), box.top() + 3, SWATCH if style else HEAT_SWATCH, box.height() - 6)
                if style:
                    middle = swatch.center().y()
                    painter.setPen(pen_of(style))
                    painter.drawLine(QPointF(swatch.left(), middle), QPointF(swatch.right(), middle))
                else:
                    painter.fillRect(swatch, _heat_bar(swatch))
                painter.setPen(QColor(theme.MUTED))
                box.setLeft(swatch.right() + TEXT_GAP)
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)


def _heat_bar(swatch: QRectF) -> QLinearGradient:
    bar = QLinearGradient(swatch.topLeft(), swatch.topRight())
    for level in BAR_STOPS:
        bar.setColorAt(level / 255, QColor(*HEAT_TABLE[level, :3].tolist()))
    return bar
