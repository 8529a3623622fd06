"""The key to whatever is drawn on the film."""

from PySide6.QtCore import QCoreApplication, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tbreader.gui import theme
from tbreader.gui.film.canvas import HEAT_COLOURS
from tbreader.gui.film.styles import Drawing, Style

LINE_HEIGHT, SWATCH, GAP = 16, 20, 12


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(3 * LINE_HEIGHT)
        self.styles: list[Style] = []
        self._has_heatmap = False

    def describe(self, drawing: Drawing) -> None:
        self.styles = [style for style in Style if style in drawing.outlines and style is not Style.SELECTED]
        self._has_heatmap = drawing.heatmap is not None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        font = painter.font()
        font.setPixelSize(11)
        painter.setFont(font)
        items: list[tuple[Style | None, str]] = [(None, self.tr("Likelihood 0 to 1"))] * self._has_heatmap
        items += [(style, QCoreApplication.translate("Style", style.text)) for style in self.styles]
        x, y = 2, 0
        for style, text in items:
            swatch = SWATCH if style else 3 * SWATCH
            width = swatch + 5 + painter.fontMetrics().horizontalAdvance(text)
            if x + width > self.width():
                x, y = 2, y + LINE_HEIGHT
            if style:
                painter.setPen(style.pen)
                painter.drawLine(QPointF(x, y + LINE_HEIGHT / 2), QPointF(x + swatch, y + LINE_HEIGHT / 2))
            else:
                bar = QLinearGradient(x, 0, x + swatch, 0)
                bar.setStops(
                    [(level / 255, QColor(*HEAT_COLOURS[level].tolist())) for level in range(0, 256, 51)]
                )
                painter.fillRect(QRectF(x, y + 4, swatch, LINE_HEIGHT - 7), bar)
            painter.setPen(QColor(theme.MUTED))
            painter.drawText(
                QRectF(x + swatch + 5, y, width, LINE_HEIGHT), Qt.AlignmentFlag.AlignVCenter, text
            )
            x += width + GAP
