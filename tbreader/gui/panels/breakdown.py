"""The subscores of one film, placed against normal and TB films."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from tbreader.engine.networks import default_models
from tbreader.engine.scoring.population import NAMES, Population
from tbreader.engine.subscores.registry import MEANINGS
from tbreader.gui import theme
from tbreader.gui.film.viewer import Viewer
from tbreader.gui.session import Session
from tbreader.gui.wording import from_engine

ROWS = sorted(NAMES, key=lambda name: (name != "network", name.startswith("texture")))
NAME_WIDTH, POINTS_WIDTH = 152, 44
LEAST_ROW, MOST_ROW = 17, 26
USUAL = (10, 90)  # the percentiles that a band spans
Align = Qt.AlignmentFlag


class Breakdown(QWidget):
    """Each axis is the rank among the shipped films, so that every subscore reads the same way."""

    def __init__(self, session: Session, viewer: Viewer) -> None:
        super().__init__()
        self._session, self._viewer = session, viewer
        films = Population.shipped(default_models())
        self._sorted = dict(zip(NAMES, np.sort(films.subscores, axis=0).T, strict=True))
        self._bands = {
            name: [
                [self._rank(name, v) for v in np.percentile(values[films.labels == tb], USUAL)]
                for tb in (False, True)
            ]
            for name, values in zip(NAMES, films.subscores.T, strict=True)
        }
        self.setMinimumHeight(LEAST_ROW * (len(ROWS) + 2))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(
            self.tr(
                "Bands hold 80% of normal and of TB films. Points: what the subscore added to this score."
            )
        )
        viewer.lab.changed.connect(self.update)

    def _rank(self, name: str, value: float) -> float:
        return float(np.searchsorted(self._sorted[name], value) / len(self._sorted[name]))

    def row_box(self, index: int) -> QRectF:
        height = min(self.height() / (len(ROWS) + 2), MOST_ROW)
        return QRectF(4, (index + 1) * height, self.width() - 8, height)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        layers = self._viewer.layers
        for index, name in enumerate(ROWS):
            if self.row_box(index).contains(event.position()):
                layers.evidence_of = "" if layers.evidence_of == name else name
                self._viewer.lab.changed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        evidence, decision = self._viewer.lab.opened.evidence, self._session.decision()
        if evidence is None or decision is None:
            return
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        header, footer = self.row_box(-1), self.row_box(len(ROWS))
        track = header.adjusted(NAME_WIDTH, 0, -POINTS_WIDTH, 0)
        for box, colour, align, text in (
            (track, theme.NORMAL, Align.AlignLeft, self.tr("Normal films")),
            (track, theme.ABNORMAL, Align.AlignRight, self.tr("TB films")),
            (header, theme.MUTED, Align.AlignRight, self.tr("Points")),
            (
                footer,
                theme.MUTED,
                Align.AlignLeft,
                self.tr("The dot is this film. Click a row to see its evidence."),
            ),
        ):
            painter.setPen(QColor(colour))
            painter.drawText(box, align | Align.AlignVCenter, text)
        for index, name in enumerate(ROWS):
            box, points = self.row_box(index), decision.moved_by.get(name, 0.0)
            if name == self._viewer.layers.evidence_of:
                painter.fillRect(box.adjusted(-4, 0, 4, 0), QColor("#24476b"))
            middle = box.center().y()
            for (low, high), colour, top in zip(
                self._bands[name], (theme.NORMAL, theme.ABNORMAL), (-4, 1), strict=True
            ):
                painter.fillRect(
                    QRectF(
                        track.left() + low * track.width(),
                        middle + top,
                        max((high - low) * track.width(), 2),
                        3,
                    ),
                    QColor(colour),
                )
            painter.setPen(QPen(QColor(theme.BACKGROUND), 1.5))
            painter.setBrush(QColor("white"))
            painter.drawEllipse(
                QPointF(
                    track.left() + self._rank(name, evidence.subscores[name].value) * (track.width() - 4),
                    middle,
                ),
                4.5,
                4.5,
            )
            painter.setPen(QColor(theme.TEXT))
            painter.drawText(box, Align.AlignVCenter, from_engine(MEANINGS[name]))
            painter.setPen(QColor(theme.TEXT if abs(points) >= 1 else theme.MUTED))
            painter.drawText(box, Align.AlignRight | Align.AlignVCenter, f"{round(points, 1) + 0:+.1f}")
