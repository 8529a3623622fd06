"""Paints a film at full resolution and bit depth, with a drawing over it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from tbreader.app.viewing.drawing import Drawing
from tbreader.app.viewing.greys import Greys
from tbreader.app.viewing.pose import Pose, upright_transform
from tbreader.app.viewing.viewport import Viewport
from tbreader.common.arrays import SIDES, Array
from tbreader.common.language import tr
from tbreader.films.film import Film
from tbreader.films.picture import mapped
from tbreader.gui import theme
from tbreader.gui.film import painting

SMALLEST_SIDE = 160
MARGIN = 8
MARKER_INSET = 20
USUAL_TEXT_SIZE = 12
MARKER_TEXT_SIZE = 17
LABEL_TEXT_SIZE = 14
HEAT_OPACITY = 0.35
LENS_RADIUS = 110
LENS_POWER = 2.5


class FilmCanvas(QWidget):
    """Only what is on screen is resampled, from the coarsest copy of the film that is fine enough."""

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(SMALLEST_SIDE, SMALLEST_SIDE)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport = Viewport()
        self.film: Film | None = None
        self.pose: Pose | None = None
        self.greys: Greys | None = None
        self.drawing = Drawing()
        self.heat_opacity = HEAT_OPACITY
        self.chest_only = False
        self.message = ""
        self._painted = QImage()
        self._painted_for: tuple[object, ...] = ()

    def set_film(self, film: Film | None, pose: Pose | None, same_film: bool) -> None:
        """With `same_film`, the user's zoom is kept, and so are the greys if they still apply."""
        previous = self.greys
        if film is None:
            self.greys = None
        elif film is not self.film or (pose is None) != (self.pose is None) or not same_film:
            self.greys = Greys(film, pose)
            self.viewport.place(film.size, upright_transform(film, pose))
            if previous and same_film:
                self.greys.continue_from(previous)
        if not same_film:
            self.viewport.reset()
        self.film, self.pose = film, pose
        self.update()

    def file_point(self, position: QPointF) -> Array:
        """From the widget's pixels."""
        return self.viewport.to_file(np.array([position.x(), position.y()]))

    def widget_point(self, point: Array) -> QPointF:
        """From the file's pixels."""
        x, y = self.viewport.to_widget(np.asarray(point, float))
        return QPointF(x, y)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.viewport.size = np.array([self.width(), self.height()], float)

    @property
    def room(self) -> QRectF:
        """Where text may be put."""
        return QRectF(self.rect()).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)

    def paint_scene(self, painter: QPainter) -> None:
        """The film, the drawing, the side markers and the message."""
        painter.fillRect(self.rect(), Qt.GlobalColor.black)
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self._set_text_size(painter, MARKER_TEXT_SIZE)
        if self.greys:
            matrix = self.viewport.matrix
            self._paint_film(painter, self.greys, matrix, QRectF(self.rect()))
            self._paint_drawing(painter, matrix)
            self._paint_side_markers(painter)
        painter.setPen(QColor(theme.MUTED))
        painter.drawText(self.room, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.message)
        self._set_text_size(painter, LABEL_TEXT_SIZE)
        if self.greys:
            painting.paint_labels(painter, self.drawing, self.viewport.matrix, self.room)

    def paint_lens(self, painter: QPainter, centre: QPointF) -> None:
        """The bare film, enlarged about a point of the widget."""
        if self.greys is None:
            return
        enlarging = np.diag([LENS_POWER, LENS_POWER, 1])
        enlarging[:2, 2] = np.array([centre.x(), centre.y()]) * (1 - LENS_POWER)
        lens = QPainterPath()
        lens.addEllipse(centre, LENS_RADIUS, LENS_RADIUS)
        painter.save()
        painter.setClipPath(lens)
        painter.fillPath(lens, Qt.GlobalColor.black)
        self._paint_film(
            painter, self.greys, enlarging @ self.viewport.matrix, lens.boundingRect(), keep=False
        )
        painter.restore()
        painter.strokePath(lens, QPen(QColor(theme.MUTED), 1.5))

    def _paint_film(
        self, painter: QPainter, greys: Greys, matrix: Array, area: QRectF, keep: bool = True
    ) -> None:
        """With `keep`, the image is kept for the next time, when only the drawing may have changed."""
        wanted_for = (greys, greys.levels, greys.inverted, matrix.tobytes(), area, self.devicePixelRatioF())
        image = self._painted if wanted_for == self._painted_for else self._image(greys, matrix, area)
        if keep:
            self._painted, self._painted_for = image, wanted_for
        painter.save()
        painter.setClipPath(self._visible_part(matrix), Qt.ClipOperation.IntersectClip)
        painter.drawImage(area.topLeft(), image)
        painter.restore()

    def _image(self, greys: Greys, matrix: Array, area: QRectF) -> QImage:
        ratio = self.devicePixelRatioF()
        to_device = np.array([[ratio, 0, -area.left() * ratio], [0, ratio, -area.top() * ratio], [0, 0, 1]])
        pixels = greys.rendered(to_device @ matrix, round(area.width() * ratio), round(area.height() * ratio))
        image = painting.as_qimage(pixels).convertToFormat(QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        return image

    def _visible_part(self, matrix: Array) -> QPainterPath:
        """With `chest_only`, that is nothing until the chest has been found."""
        path = QPainterPath()
        if not self.chest_only:
            path.addPolygon(painting.polygon(mapped(matrix, self.viewport.corners)))
        elif self.pose:
            path.addPolygon(painting.polygon(mapped(matrix, self.pose.chest)))
        else:
            path.addRect(-2, -2, 1, 1)  # Qt does not clip to an empty path
        path.closeSubpath()
        return path

    def _paint_drawing(self, painter: QPainter, matrix: Array) -> None:
        painter.save()
        painter.setClipPath(self._visible_part(matrix))
        if self.drawing.stage:
            painting.paint_picture(painter, self.drawing.stage, matrix)
        if self.drawing.heatmap:
            painting.paint_picture(
                painter, painting.coloured(self.drawing.heatmap), matrix, self.heat_opacity
            )
        painter.restore()
        painting.paint_outlines(painter, self.drawing, matrix, self._scale)

    def _paint_side_markers(self, painter: QPainter) -> None:
        if self.pose is None:  # which way up it lies is not known
            return
        letters = {"right": tr("R"), "left": tr("L")}
        half = self.viewport.size / 2
        for side in SIDES:
            text = f"{letters[side]}?" if self.pose.sides_doubted else letters[side]
            x, y = half + self.viewport.side_direction(side) * (half - MARKER_INSET)
            box = painting.text_box(painter, text)
            box.moveCenter(QPointF(x, y))
            painting.paint_text(painter, box, text, QColor(theme.TEXT))

    @property
    def _scale(self) -> float:
        """Lines and letters grow with the widget's font, as for a projector."""
        return max(1.0, self.fontInfo().pixelSize() / USUAL_TEXT_SIZE)

    def _set_text_size(self, painter: QPainter, pixels: int) -> None:
        font = painter.font()
        font.setPixelSize(round(pixels * self._scale))
        painter.setFont(font)
