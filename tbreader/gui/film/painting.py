"""Paints outlines, heatmaps, labels and measurements. Every `matrix` leads from file to widget pixels."""

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from tbreader.app.viewing.drawing import Drawing, Line, Style
from tbreader.app.viewing.greys import CENTRE_TO_CORNER
from tbreader.app.viewing.measurements import Measure
from tbreader.common.arrays import Array, Image, Points
from tbreader.films.picture import Picture, mapped
from tbreader.gui import theme

PEN_STYLES: dict[Line, Qt.PenStyle] = {
    "solid": Qt.PenStyle.SolidLine,
    "dash": Qt.PenStyle.DashLine,
    "dot": Qt.PenStyle.DotLine,
    "dash-dot": Qt.PenStyle.DashDotLine,
    "dash-dot-dot": Qt.PenStyle.DashDotDotLine,
}
SHADE = QColor(0, 0, 0, 200)  # behind text
EDGE = QColor(0, 0, 0, 150)  # beside a line, so that it shows on white too
MEASURE_COLOUR, SELECTED_MEASURE_COLOUR = QColor(theme.CAUTION), QColor("#5df08a")
HANDLE_RADIUS = 3.5
LABEL_GAP = 2
LABEL_REACH = 8  # how far outside the room a labelled point may lie
LABEL_SPACING = 20
HALO = 3.5
UP = np.array([0.0, -1.0])
LABEL_PADDING = 4

_HEAT_LEVELS = np.linspace(60, 255, 256).astype(np.uint8)  # inferno without its black end
_HEAT_RGB = cv2.applyColorMap(_HEAT_LEVELS, cv2.COLORMAP_INFERNO).reshape(-1, 3)[:, ::-1]
_HEAT_ALPHA = np.interp(np.arange(256), (12, 150), (0, 255))  # low likelihoods are clear
HEAT_TABLE = np.column_stack([_HEAT_RGB, _HEAT_ALPHA]).astype(np.uint8)


def pen_of(style: Style, scale: float = 1.0) -> QPen:
    """The pen that draws a style, on the film and in the legend."""
    return QPen(QColor(style.colour), style.width * scale, PEN_STYLES[style.line])


def polygon(points: Points) -> QPolygonF:
    """Points as Qt takes them."""
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


def as_qimage(pixels: Image) -> QImage:
    """A copy of 8-bit greys, (rows, columns), or of RGBA, (rows, columns, 4)."""
    pixels = np.ascontiguousarray(pixels, np.uint8)
    kind = QImage.Format.Format_Grayscale8 if pixels.ndim == 2 else QImage.Format.Format_RGBA8888
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], kind).copy()


def paint_picture(painter: QPainter, picture: Picture, matrix: Array, opacity: float = 1.0) -> None:
    """Paints a small picture of greys or RGBA over its part of the film."""
    (a, b, c), (d, e, f), _ = matrix @ picture.transform @ CENTRE_TO_CORNER
    painter.save()
    painter.setOpacity(opacity)
    painter.setTransform(QTransform(a, d, b, e, c, f), combine=True)
    painter.drawImage(QPointF(), as_qimage(picture.pixels))
    painter.restore()


def coloured(heatmap: Picture) -> Picture:
    """Likelihoods as RGBA."""
    levels = (np.clip(heatmap.pixels, 0, 1) * 255).astype(np.uint8)
    return Picture(HEAT_TABLE[levels], heatmap.transform)


def paint_outlines(painter: QPainter, drawing: Drawing, matrix: Array, scale: float) -> None:
    """Lines keep their width at any zoom. `scale` thickens them."""
    for style in Style:
        filling = QColor(style.colour)
        filling.setAlpha(style.fill)
        for outline in drawing.outlines.get(style, []):
            shape = polygon(mapped(matrix, outline))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if style.colour == "#ffffff":
                painter.setPen(QPen(EDGE, style.width * scale + 1))
                painter.drawPolygon(shape)
            if style.fill:
                painter.setBrush(filling)
            painter.setPen(pen_of(style, scale))
            painter.drawPolygon(shape)
    painter.setBrush(Qt.BrushStyle.NoBrush)


def text_box(painter: QPainter, text: str) -> QRectF:
    """The box that `paint_text` fills, at the origin."""
    metrics = painter.fontMetrics()
    return QRectF(0, 0, metrics.horizontalAdvance(text) + 2 * LABEL_PADDING, metrics.height() + 2)


def paint_text(painter: QPainter, box: QRectF, text: str, colour: QColor) -> None:
    """One line on a dark ground."""
    painter.fillRect(box, SHADE)
    painter.setPen(colour)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def paint_label(
    painter: QPainter, point: Array, away: Array, text: str, room: QRectF, colour: QColor
) -> None:
    """Text next to a point of the widget, on the side that `away` points to. It has a halo, and no ground."""
    if not text or not room.adjusted(-LABEL_REACH, -LABEL_REACH, LABEL_REACH, LABEL_REACH).contains(*point):
        return
    box = text_box(painter, text)
    reach = np.array([box.width(), box.height()]) / 2 + LABEL_GAP
    direction = away if away.any() else UP
    centre = point + direction / np.max(np.abs(direction) / reach)
    box.moveCenter(QPointF(*centre))
    box.moveLeft(min(max(box.left(), room.left()), room.right() - box.width()))
    box.moveTop(min(max(box.top(), room.top()), room.bottom() - box.height()))
    letters = QPainterPath()
    letters.addText(
        box.left() + LABEL_PADDING, box.top() + painter.fontMetrics().ascent(), painter.font(), text
    )
    painter.strokePath(letters, QPen(SHADE, HALO, j=Qt.PenJoinStyle.RoundJoin))
    painter.fillPath(letters, colour)


def paint_labels(painter: QPainter, drawing: Drawing, matrix: Array, room: QRectF) -> None:
    """Each goes above the highest point of its outline that no other label is near."""
    taken: list[Array] = []
    for place, text in drawing.labels:
        points = mapped(matrix, place)
        by_height = points[points[:, 1].argsort()]
        free = (
            point for point in by_height if all(np.hypot(*(point - other)) > LABEL_SPACING for other in taken)
        )
        taken.append(next(free, by_height[0]))
        paint_label(painter, taken[-1], UP, text, room, QColor(theme.TEXT))


def paint_measure(
    painter: QPainter, measure: Measure, words: str, matrix: Array, room: QRectF, selected: bool
) -> None:
    """Its lines and ends. The value goes just past an end of the first line, clear of what it measures."""
    colour = SELECTED_MEASURE_COLOUR if selected else MEASURE_COLOUR
    points = mapped(matrix, measure.points)
    for pen in (QPen(EDGE, 2.6), QPen(colour, 1.2)):
        painter.setPen(pen)
        for line in mapped(matrix, measure.lines):
            painter.drawPolyline(polygon(line))
        for x, y in points.tolist():
            painter.drawEllipse(QPointF(x, y), HANDLE_RADIUS, HANDLE_RADIUS)
    if words:
        inner, outer = sorted(points[:2], key=lambda end: abs(end[0] - room.center().x()))
        space = min(outer[0] - room.left(), room.right() - outer[0])
        if space < text_box(painter, words).width() or not room.contains(*outer):
            inner, outer = outer, inner
        paint_label(painter, outer, outer - inner, words, room, colour)
