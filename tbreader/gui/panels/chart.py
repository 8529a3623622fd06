"""A small chart with a draggable threshold, painted directly so that many can move with a slider."""

from dataclasses import dataclass, field

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from tbreader.common.arrays import Array
from tbreader.gui import theme

TICK_HEIGHT, TICK_SLACK = 9, 5
Align = Qt.AlignmentFlag


@dataclass(frozen=True)
class Curve:
    x: Array
    y: Array  # from 0 to 1
    colour: str
    filled: bool = True


@dataclass(frozen=True)
class Tick:
    x: float
    colour: str
    index: int
    selected: bool


@dataclass(frozen=True)
class Plot:
    title: str = ""
    span: tuple[float, float] = (0, 1)
    curves: list[Curve] = field(default_factory=list)
    marks: dict[float, str] = field(default_factory=dict)  # the x axis's labels
    threshold: float | None = None
    ticks: list[Tick] = field(default_factory=list)
    dot: tuple[float, float] | None = None
    target: tuple[float, float] | None = None  # the corner of a shaded box at the top left
    axis: str = ""  # what x is; with it, y is labelled in percent


class Chart(QWidget):
    dragged = Signal(float)
    picked = Signal(int)

    def __init__(self, text_size: int = 10, least_height: int = 62) -> None:
        super().__init__()
        self.plot, self._text_size, self._dragging = Plot(), text_size, False
        self.setMinimumHeight(least_height)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.SplitHCursor)

    def show_plot(self, plot: Plot) -> None:
        self.plot = plot
        self.update()

    @property
    def _area(self) -> QRectF:
        line, labelled = self._text_size + 4, bool(self.plot.axis)
        return QRectF(self.rect()).adjusted(
            3 * line if labelled else 8, line * (1 + labelled), -14, -line * (1 + labelled)
        )

    def position(self, x: float, y: float = 0) -> QPointF:
        (low, high), area = self.plot.span, self._area
        return QPointF(
            area.left() + area.width() * min(max((x - low) / (high - low), 0), 1),
            area.bottom() - y * area.height(),
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        def distance(tick: Tick) -> float:
            return abs(self.position(tick.x).x() - event.position().x())

        nearest = min(self.plot.ticks, key=distance, default=None)
        on_ticks = event.position().y() > self._area.bottom() - TICK_HEIGHT - TICK_SLACK
        self._dragging = not (nearest and on_ticks)
        if self._dragging:
            self.mouseMoveEvent(event)
        elif nearest and distance(nearest) <= TICK_SLACK:
            self.picked.emit(nearest.index)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging and self.plot.curves:
            self.dragged.emit(
                float(
                    np.interp(event.position().x(), (self._area.left(), self._area.right()), self.plot.span)
                )
            )

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, plot, area = QPainter(self), self.plot, self._area
        painter.fillRect(self.rect(), QColor(theme.PANEL))
        painter.fillRect(area, QColor(theme.BACKGROUND))
        self._paint_text(painter)
        if plot.target:
            painter.fillRect(QRectF(area.topLeft(), self.position(*plot.target)), QColor(70, 190, 140, 70))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for curve in plot.curves:
            x = np.interp(curve.x, plot.span, (area.left(), area.right()))
            y, colour = area.bottom() - curve.y * area.height(), QColor(curve.colour)
            painter.setPen(QPen(colour, 1 if curve.filled else 2))
            if curve.filled:
                colour.setAlpha(70)
                painter.setBrush(colour)
                painter.drawPolygon(
                    pg.functions.arrayToQPolygonF(
                        np.r_[x[0], x, x[-1]], np.r_[area.bottom(), y, area.bottom()]
                    )
                )
            else:
                painter.drawPolyline(pg.functions.arrayToQPolygonF(x, y))
        ticks = sorted(plot.ticks, key=lambda tick: tick.selected)
        places = np.interp([tick.x for tick in ticks], plot.span, (area.left(), area.right()))
        for tick, place in zip(ticks, places.tolist(), strict=True):
            foot = QPointF(place, area.bottom())
            painter.setPen(QPen(QColor(tick.colour), 3 if tick.selected else 1))
            painter.drawLine(foot, foot - QPointF(0, TICK_HEIGHT * (2.4 if tick.selected else 1)))
        painter.setPen(QPen(QColor(theme.TEXT), 1.5))
        painter.setBrush(QColor(theme.TEXT))
        if plot.threshold is not None:
            painter.drawLine(self.position(plot.threshold), self.position(plot.threshold, 1))
            painter.drawEllipse(self.position(plot.threshold, 1) + QPointF(0, 3), 3, 3)
        if plot.dot:
            painter.drawEllipse(self.position(*plot.dot), 5, 5)

    def _paint_text(self, painter: QPainter) -> None:
        plot, area, line, font = self.plot, self._area, self._text_size + 4, painter.font()
        font.setPixelSize(self._text_size)
        painter.setFont(font)
        painter.setPen(QColor(theme.TEXT))
        painter.drawText(QRectF(6, 0, self.width(), line), Align.AlignVCenter, plot.title)
        painter.setPen(QColor(theme.MUTED))
        for x, text in plot.marks.items():
            painter.drawText(
                QRectF(self.position(x).x() - 30, area.bottom(), 60, line), Align.AlignCenter, text
            )
        if plot.axis:
            painter.drawText(
                QRectF(area.left(), area.bottom() + line, area.width(), line), Align.AlignCenter, plot.axis
            )
            for y in (0.25, 0.5, 0.75, 1) if plot.dot else ():
                box = QRectF(0, self.position(0, y).y() - line / 2, area.left() - 4, line)
                painter.drawText(box, Align.AlignRight | Align.AlignVCenter, f"{y:.0%}")
