"""Draws a film at full resolution and bit depth, with a drawing over it."""

import cv2
import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF, QTransform
from PySide6.QtWidgets import QGraphicsPathItem

from tbreader.common.arrays import Array, Points
from tbreader.common.geometry import Box
from tbreader.engine.quality.check import Orientation
from tbreader.films.picture import Picture
from tbreader.gui.film.styles import Drawing, Style
from tbreader.records.opening import Opened
from tbreader.reports.marked import chest_outline

SCENE_WIDTH = 1000  # of every upright film, so that two films' views can be linked
CORNER_TO_CENTRE = np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]])  # Qt counts from pixel corners
DETAIL_DELAY_MS = 40
HEAT_COLOURS = cv2.applyColorMap(np.linspace(60, 255, 256).astype(np.uint8), cv2.COLORMAP_INFERNO).reshape(
    -1, 3
)[:, ::-1]
HEAT_TABLE = np.column_stack([HEAT_COLOURS, np.interp(np.arange(256), (12, 150), (0, 255))]).astype(np.uint8)


class FilmCanvas(pg.GraphicsView):  # type: ignore[misc]
    """A small overview is always drawn. Zoomed in, the visible part is redrawn from the file's pixels."""

    def __init__(self) -> None:
        super().__init__(background="k")
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.box = pg.ViewBox(lockAspect=True, invertY=True, enableMouse=False, enableMenu=False)
        self.box.disableAutoRange()
        self.setCentralItem(self.box)
        self.opened, self.orientation = Opened(), Orientation()
        self.levels, self.inverted, self.fitted = (0.0, 1.0), False, True
        self.to_scene = np.eye(3)  # from the file's pixels
        self._extent, self._drawn = QRectF(0, 0, 1, 1), set[Style]()
        self._overview, self._detail, self._stage, self.heat = (
            pg.ImageItem(axisOrder="row-major") for _ in range(4)
        )
        self._cover, self._paths = QGraphicsPathItem(), {style: QGraphicsPathItem() for style in Style}
        self._cover.setBrush(QColor("black"))
        self._cover.setPen(Qt.PenStyle.NoPen)
        for style, item in self._paths.items():
            colour = QColor(style.colour)
            colour.setAlpha(style.fill)
            item.setPen(style.pen)
            item.setBrush(colour if style.fill else Qt.BrushStyle.NoBrush)
        for depth, item in enumerate(
            (self._overview, self._detail, self._stage, self.heat, self._cover, *self._paths.values())
        ):
            item.setZValue(depth)
            self.box.addItem(item, ignoreBounds=True)
        for image in (self._overview, self._detail, self._stage, self.heat):
            image.setCacheMode(image.CacheMode.DeviceCoordinateCache)
        self._sharpen = QTimer(self, interval=DETAIL_DELAY_MS, singleShot=True)
        self._sharpen.timeout.connect(self._update_detail)
        self.box.sigRangeChanged.connect(lambda: self._sharpen.start())
        self.box.sigResized.connect(lambda: self.fit() if self.fitted else None)

    def show_film(self, opened: Opened, chest_only: bool) -> None:
        """The view and the levels are kept while the film and its orientation stay the same."""
        orientation = opened.evidence.orientation if opened.evidence else Orientation()
        is_new = (
            opened.film is not self.opened.film or orientation.corrections != self.orientation.corrections
        )
        self.opened, self.orientation = opened, orientation
        if is_new:
            self._set_scene()
            self._place(self._overview, opened.overview)
            self._place(self._detail, None)
            self.reset()
        cover = QPainterPath()
        if chest_only:  # until the chest has been found, that is everything
            cover.addRect(self._extent.adjusted(-9, -9, 9, 9))
            cover.addPath(self._path([chest_outline(opened.evidence.anatomy)] if opened.evidence else []))
        self._cover.setPath(cover)
        self.viewport().update()

    def draw(self, drawing: Drawing) -> None:
        """Repaints only if something differs."""
        for style, item in self._paths.items():
            if style in drawing.outlines or style in self._drawn:
                item.setPath(self._path(drawing.outlines.get(style, [])))
        self._drawn = set(drawing.outlines)
        self._place(self.heat, drawing.heatmap, levels=(0, 1), lut=HEAT_TABLE)
        self._place(self._stage, drawing.stage, levels=(0, 255))

    def fit(self) -> None:
        self.fitted = True
        self.box.setRange(self._extent, padding=0.01)

    def reset(self) -> None:
        film, overview = self.opened.film, self.opened.overview
        if film and overview:
            self.inverted = False
            black, white = film.window or np.percentile(overview.pixels[::8, ::8], (0.2, 99.8))
            self.set_levels(float(black), float(white))
        self.fit()

    def invert(self) -> None:
        self.inverted = not self.inverted
        self.set_levels(*self.levels)

    def set_levels(self, black: float, white: float) -> None:
        self.levels = (black, max(white, black + 1))
        greys = np.arange(256, dtype=np.uint8)
        for item in (self._overview, self._detail):
            item.setLookupTable(
                greys[::-1].copy() if self.inverted != self.orientation.negative else None, update=False
            )
            item.setLevels(self.levels)

    def file_point(self, position: QPointF) -> Array:
        """From the widget's pixels."""
        point = self.box.mapSceneToView(self.viewportTransform().inverted()[0].map(position))
        return np.asarray(np.linalg.solve(self.to_scene, [point.x(), point.y(), 1])[:2])

    def widget_point(self, point: Array) -> QPointF:
        x, y, _ = self.to_scene @ [*point, 1]
        return QPointF(self.viewportTransform().map(self.box.mapViewToScene(QPointF(x, y))))

    def _set_scene(self) -> None:
        if (film := self.opened.film) and (overview := self.opened.overview):
            width = max(1, round(64 * overview.width / (overview.height * film.aspect)))
            stretch = width / 64 * overview.height * film.aspect / overview.width
            upright = overview.showing(np.zeros((64, width), np.uint8)).turned(self.orientation.turns)
            x, y = (stretch, 1) if self.orientation.turns % 2 else (1, stretch)
            scale = SCENE_WIDTH / (upright.width * x)
            corner = np.array([[x * scale, 0, x * scale / 2], [0, y * scale, y * scale / 2], [0, 0, 1]])
            self.to_scene = corner @ np.linalg.inv(upright.transform)
            self._extent = QRectF(0, 0, SCENE_WIDTH, upright.height * y * scale)

    def _place(self, item: pg.ImageItem, picture: Picture | None, **display: object) -> None:
        if picture is None and item.image is not None:
            item.clear()
        elif picture is not None:
            if getattr(item, "picture", None) is not picture:
                item.setImage(picture.pixels, autoLevels=False, **display or {"levels": self.levels})
            (a, b, c), (d, e, f), _ = self.to_scene @ picture.transform @ CORNER_TO_CENTRE
            item.setTransform(QTransform(a, d, b, e, c, f))
        item.picture = picture

    def _path(self, outlines: list[Points]) -> QPainterPath:
        path = QPainterPath()
        for outline in outlines:
            points = outline @ self.to_scene[:2, :2].T + self.to_scene[:2, 2]
            polygon: QPolygonF = pg.functions.arrayToQPolygonF(*points.T)
            path.addPolygon(polygon)
            path.closeSubpath()
        return path

    def _update_detail(self) -> None:
        film, overview = self.opened.film, self.opened.overview
        if film is None or overview is None:
            return
        corners = np.array(
            [self.file_point(QPointF(0, 0)), self.file_point(QPointF(self.width(), self.height()))]
        )
        step = max(
            1, int(np.ptp(corners, axis=0).sum() / (self.width() + self.height()) / self.devicePixelRatioF())
        )
        visible = Box.around(np.clip(corners, 0, np.array(film.pixels.shape[::-1]) - 1))
        if step >= overview.transform[0, 0] or min(visible.width, visible.height) < step:
            return self._place(self._detail, None)
        part = Picture(film.pixels, np.eye(3)).cropped(visible)
        return self._place(self._detail, part.resized(part.width // step, part.height // step))
