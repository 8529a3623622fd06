"""The key image: the film with its lungs and findings drawn in."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPainterPath, QPen, QPolygonF

from tbreader.common.arrays import Points
from tbreader.common.language import tr
from tbreader.engine.analysis import Evidence
from tbreader.films.film import Film
from tbreader.reports import words
from tbreader.reports.display import display_picture, only_chest
from tbreader.reports.findings import drawn_marks
from tbreader.reports.pages import start_qt
from tbreader.reports.report import Report

# Dashes tell the model's findings from the readers' also on a printer without colour.
MODEL_PEN = QPen(QColor("#ffaa28"), 2.5, Qt.PenStyle.DashLine)
READER_PEN = QPen(QColor("#50e6a0"), 2.5)
LUNG_PEN = QPen(QColor(110, 170, 230, 150), 1.2)
LETTER_HALO = QPen(QColor("black"), 4)
TAG_SIZE, SIDE_LETTER_SIZE = 22, 40  # pixels
GAP = 8  # pixels between a letter and what it stands beside


def key_image(report: Report, film: Film, evidence: Evidence | None) -> QImage:
    """Upright where the film was analysed. With the identity hidden, all but the chest is black."""
    start_qt()
    picture = display_picture(film, evidence)
    if report.identity_hidden:
        picture = only_chest(picture, evidence)
    grey = np.ascontiguousarray(picture.pixels * 255, np.uint8)
    image = QImage(grey.data, picture.width, picture.height, picture.width, QImage.Format.Format_Grayscale8)
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    painter = QPainter(image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if evidence:
        for lung in evidence.anatomy.lungs.values():
            _outline(painter, picture.from_file(lung), LUNG_PEN)
    if evidence and not evidence.orientation.heart_on_right:  # or the sides are in doubt
        middle = picture.height / 2
        _letters(painter, tr("R"), QPointF(GAP, middle), SIDE_LETTER_SIZE, QColor("white"))
        right_edge = picture.width - SIDE_LETTER_SIZE
        _letters(painter, tr("L"), QPointF(right_edge, middle), SIDE_LETTER_SIZE, QColor("white"))
    for marked in drawn_marks(report):
        points = picture.from_file(np.array(marked.contour))
        pen = READER_PEN if marked.readers else MODEL_PEN
        _outline(painter, points, pen)
        x, y = points[points[:, 1].argmin()]
        _letters(painter, marked.tag, QPointF(x, max(y - GAP, TAG_SIZE)), TAG_SIZE, pen.color())
    painter.end()
    return image


def legend(report: Report) -> str:
    """What the lines on the key image mean; empty if no finding is drawn."""
    marks = drawn_marks(report)
    parts = []
    if any(marked.readers for marked in marks):
        parts.append(tr("Solid green line: a reader's finding"))
    if any(not marked.readers for marked in marks):
        parts.append(tr("Dashed orange line: the model's finding, which no reader has checked"))
    return words.joined(*parts)


def _outline(painter: QPainter, points: Points, pen: QPen) -> None:
    painter.setPen(pen)
    painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in (points + 0.5).tolist()]))


def _letters(painter: QPainter, text: str, baseline: QPointF, size: int, colour: QColor) -> None:
    font = QFont()
    font.setPixelSize(size)
    font.setBold(True)
    path = QPainterPath()
    path.addText(baseline, font, text)
    painter.strokePath(path, LETTER_HALO)
    painter.fillPath(path, colour)
