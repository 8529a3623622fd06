"""A chart with a draggable threshold, painted directly so that several can follow one drag."""

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from tbreader.common.language import tr
from tbreader.gui import theme
from tbreader.gui.explain.plot import Curve, Plot, Tick

Align = Qt.AlignmentFlag

REACH = 6  # pixels within which a click means a tick, or the threshold
KEY_STEP = 0.01  # of the span
FILL_OPACITY = 70
ACCEPTED_SHADE = QColor(255, 255, 255, 28)
TARGET_SHADE = QColor(70, 190, 140, 70)
PERCENT_MARKS = (0.25, 0.5, 0.75, 1.0)
KEY_DIRECTIONS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class Chart(QWidget):
    """Its sizes are in lines of its own font, so it grows with the text. Arrow keys drag it too."""

    dragged = Signal(float)
    picked = Signal(int)

    def __init__(self, least_lines: int) -> None:
        super().__init__()
        self.plot = Plot()
        self._least_lines = least_lines
        self._dragging = False
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SplitHCursor)

    def show_plot(self, plot: Plot) -> None:
        """Replaces what is drawn."""
        self.plot = plot
        self.setAccessibleName(plot.title)
        self.setToolTip(plot.title)
        self.update()

    def position(self, x: float, y: float = 0) -> QPointF:
        """Where a point of the plot lies on the widget. One beyond the span lies at its end."""
        area = self._area
        across = area.left() + area.width() * float(self.plot.share_of(x))
        return QPointF(across, area.bottom() - y * area.height())

    def minimumSizeHint(self) -> QSize:
        return QSize(8 * self._line, self._least_lines * self._line)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    @property
    def _line(self) -> int:
        return self.fontMetrics().height()

    @property
    def _area(self) -> QRectF:
        line = self._line
        left = 2.6 * line if self.plot.percent else 0.8 * line
        below = 2 * line if self.plot.axis else line
        return QRectF(self.rect()).adjusted(left, 1.4 * line, -line, -below)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        tick = self._tick_at(event.position())
        self._dragging = tick is None and event.button() == Qt.MouseButton.LeftButton
        if tick:
            self.picked.emit(tick.index)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging and self.plot.curves:
            area = self._area
            self.dragged.emit(self.plot.value_at((event.position().x() - area.left()) / area.width()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = KEY_DIRECTIONS.get(event.key())
        if direction is None or self.plot.threshold is None:
            super().keyPressEvent(event)
            return
        share = float(self.plot.share_of(self.plot.threshold))
        self.dragged.emit(self.plot.value_at(share + direction * KEY_STEP))

    def _tick_at(self, point: QPointF) -> Tick | None:
        def distance(tick: Tick) -> float:
            return abs(self.position(tick.x).x() - point.x())

        near = [tick for tick in self.plot.ticks if distance(tick) <= REACH]
        touched = [tick for tick in near if point.y() >= self._top_of(tick).y() - REACH]
        return min(touched, key=distance, default=None)

    def _top_of(self, tick: Tick) -> QPointF:
        lines = 1.4 if tick.strong or tick.selected or tick.name else 0.7
        return self.position(tick.x) - QPointF(0, lines * self._line)

    def paintEvent(self, event: QPaintEvent) -> None:
        plot, area = self.plot, self._area
        painter = QPainter(self)
        painter.fillRect(area, QColor(theme.BACKGROUND))
        if plot.target:
            painter.fillRect(QRectF(area.topLeft(), self.position(*plot.target)), TARGET_SHADE)
        if plot.threshold is not None:
            corner = area.bottomRight() if plot.accepts_above else area.bottomLeft()
            painter.fillRect(QRectF(self.position(plot.threshold, 1), corner).normalized(), ACCEPTED_SHADE)
        self._paint_text(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for curve in plot.curves:
            self._paint_curve(painter, curve)
        for tick in sorted(plot.ticks, key=lambda tick: (tick.selected, tick.strong)):
            self._paint_tick(painter, tick)
        if plot.default is not None:
            self._paint_default(painter, plot.default)
        self._paint_handle(painter)

    def _paint_curve(self, painter: QPainter, curve: Curve) -> None:
        area = self._area
        across = area.left() + area.width() * self.plot.share_of(curve.x)
        down = area.bottom() - curve.y * area.height()
        points = [QPointF(x, y) for x, y in zip(across.tolist(), down.tolist(), strict=True)]
        colour = QColor(curve.colour)
        painter.setPen(QPen(colour, 1 if curve.filled else 2))
        painter.drawPolyline(QPolygonF(points))
        if curve.filled and points:
            colour.setAlpha(FILL_OPACITY)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            feet = [QPointF(point.x(), area.bottom()) for point in (points[-1], points[0])]
            painter.drawPolygon(QPolygonF(points + feet))

    def _paint_tick(self, painter: QPainter, tick: Tick) -> None:
        top, head = self._top_of(tick), self._line / 5
        painter.setPen(QPen(QColor(tick.colour), self._line / (7 if tick.strong else 12)))
        painter.drawLine(self.position(tick.x), top)
        if tick.strong:
            painter.setBrush(QColor(tick.colour))
            painter.drawEllipse(top, head, head)
        if tick.name:
            box = QRectF(top.x() - self._line, top.y() - 1.3 * self._line, 2 * self._line, self._line)
            painter.drawText(box, Align.AlignCenter, tick.name)
        if tick.selected:
            painter.setPen(QPen(QColor(theme.TEXT), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(top, 2 * head, 2 * head)

    def _paint_default(self, painter: QPainter, default: float) -> None:
        if default == self.plot.threshold:
            return
        top = self.position(default, 1)
        painter.setPen(QPen(QColor(theme.CAUTION), 1.5, Qt.PenStyle.DashLine))
        painter.drawLine(self.position(default), top)
        width = self.fontMetrics().horizontalAdvance(tr("default")) + REACH
        fits_left, fits_right = top.x() - width > self._area.left(), top.x() + width < self._area.right()
        is_clear_left = self.plot.threshold is not None and self.plot.threshold > default
        left = top.x() - width if not fits_right or (fits_left and is_clear_left) else top.x() + REACH
        painter.drawText(QPointF(left, top.y() + 1.3 * self._line), tr("default"))

    def _paint_handle(self, painter: QPainter) -> None:
        plot, radius = self.plot, self._line / 3.5
        colour = QColor(theme.ACCENT if self.hasFocus() else theme.TEXT)
        painter.setPen(QPen(QColor(theme.TEXT), self._line / 9))
        painter.setBrush(colour)
        if plot.threshold is not None:
            top = self.position(plot.threshold, 1) + QPointF(0, radius)
            painter.drawLine(self.position(plot.threshold), top)
            painter.drawEllipse(top, radius, radius)
        if plot.dot:
            painter.drawEllipse(self.position(*plot.dot), radius, radius)

    def _paint_text(self, painter: QPainter) -> None:
        plot, area, line = self.plot, self._area, self._line
        painter.setPen(QColor(theme.TEXT))
        self._write(painter, QRectF(4, 0, self.width() - 4, 1.4 * line), Align.AlignLeft, plot.title)
        painter.setPen(QColor(theme.MUTED))
        self._write(painter, QRectF(area.topLeft(), QSizeF(area.width(), line)), Align.AlignLeft, plot.note)
        for x, text in plot.marks.items():
            box = QRectF(self.position(x).x() - 3 * line, area.bottom(), 6 * line, line)
            painter.drawText(box, Align.AlignCenter, text)
        self._write(
            painter, QRectF(0, area.bottom() + line, self.width(), line), Align.AlignHCenter, plot.axis
        )
        for y in PERCENT_MARKS if plot.percent else ():
            box = QRectF(0, self.position(0, y).y() - line / 2, area.left() - 4, line)
            painter.drawText(box, Align.AlignRight | Align.AlignVCenter, f"{y:.0%}")

    def _write(self, painter: QPainter, box: QRectF, align: Qt.AlignmentFlag, text: str) -> None:
        """A text too long for its box, as a translation may be, is written smaller."""
        font, needed = self.font(), self.fontMetrics().horizontalAdvance(text)
        if needed > box.width():
            font.setPixelSize(max(1, int(self.fontInfo().pixelSize() * box.width() / needed)))
        painter.setFont(font)
        painter.drawText(box, align | Align.AlignVCenter, text)
        painter.setFont(self.font())
