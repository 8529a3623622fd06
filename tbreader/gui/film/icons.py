"""The toolbar's pictures, drawn from lines on a grid of 20 by 20."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap

from tbreader.gui import theme
from tbreader.gui.film.painting import polygon

GRID = 20
SHARPNESS = 3  # pixels to a unit of the grid
LINE_WIDTH = 1.5
SIXTEENTHS = 16  # of a degree, in which Qt takes angles


class Arc(NamedTuple):
    """Part of an ellipse, anticlockwise from three o'clock, in degrees."""

    box: tuple[float, float, float, float]  # left, top, width, height
    start: int = 0
    span: int = 360
    filled: bool = False


Stroke = Arc | list[float]  # a list is x, y, x, y... along a line

SHAPES: dict[str, list[Stroke]] = {
    "ruler": [[2, 13, 13, 2, 18, 7, 7, 18, 2, 13], [5, 10, 7, 12], [8, 7, 10, 9], [11, 4, 13, 6]],
    "ctr": [[2, 12, 2, 18], [2, 15, 18, 15], [18, 12, 18, 18], [7, 3, 7, 9], [7, 6, 15, 6], [15, 3, 15, 9]],
    "delete": [[3, 5, 17, 5], [8, 5, 8, 2, 12, 2, 12, 5], [5, 5, 6, 18, 14, 18, 15, 5], [10, 9, 10, 14]],
    "magnifier": [Arc((2, 2, 12, 12)), [12.5, 12.5, 18, 18], [5.5, 8, 10.5, 8], [8, 5.5, 8, 10.5]],
    "invert": [Arc((2, 2, 16, 16)), Arc((2, 2, 16, 16), 90, 180, filled=True)],
    "rotate": [Arc((3, 3, 14, 14), 30, 300), [17, 2, 16.5, 7, 11.5, 6.5]],
    "flip": [[10, 1, 10, 19], [7, 5, 7, 15, 1, 15, 7, 5], [13, 5, 13, 15, 19, 15, 13, 5]],
    "fit": [
        [2, 2, 18, 2, 18, 18, 2, 18, 2, 2],
        [5, 10, 15, 10],
        [7, 8, 5, 10, 7, 12],
        [13, 8, 15, 10, 13, 12],
    ],
    "reset": [[2, 10, 10, 2, 18, 10], [5, 9, 5, 18, 15, 18, 15, 9]],
    "hide": [Arc((1, 5, 18, 10)), Arc((8, 8, 4, 4), filled=True), [3, 17, 17, 3]],
    "full screen": [
        [2, 7, 2, 2, 7, 2],
        [13, 2, 18, 2, 18, 7],
        [18, 13, 18, 18, 13, 18],
        [7, 18, 2, 18, 2, 13],
    ],
}


def icon(name: str) -> QIcon:
    """One of SHAPES."""
    picture = QPixmap(GRID * SHARPNESS, GRID * SHARPNESS)
    picture.fill(Qt.GlobalColor.transparent)
    colour = QColor(theme.TEXT)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(SHARPNESS, SHARPNESS)
        painter.setPen(QPen(colour, LINE_WIDTH, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        painter.setBrush(colour)
        for stroke in SHAPES[name]:
            if isinstance(stroke, Arc):
                draw = painter.drawChord if stroke.filled else painter.drawArc
                draw(QRectF(*stroke.box), stroke.start * SIXTEENTHS, stroke.span * SIXTEENTHS)
            else:
                painter.drawPolyline(polygon(np.reshape(stroke, (-1, 2))))
    return QIcon(picture)
