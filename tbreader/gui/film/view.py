"""The film under the mouse and keyboard, with the habits of OHIF and Weasis."""

from enum import Enum, auto

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent

from tbreader.common.arrays import Array
from tbreader.gui import theme
from tbreader.gui.film.canvas import FilmCanvas

LEFT, MIDDLE, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton, Qt.MouseButton.RightButton
CLICK_SLACK = 4
ZOOM_RANGE = (15, 6000)  # the view's width, in scene units
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
TOOL_KEYS = {*ARROWS, Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape}


class Tool(Enum):
    LEVELS = auto()
    RULER = auto()
    OUTLINE = auto()


class FilmView(FilmCanvas):
    clicked = Signal(object)  # a point in the file's pixels
    outlined = Signal(object)
    scrolled = Signal(int)
    tool_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAcceptDrops(False)  # so that a drop reaches the window
        self.tool, self.message = Tool.LEVELS, ""
        self.points: list[Array] = []  # of the ruler, or of the outline being drawn
        self._pressed = self._last = self._crosshair = QPointF()
        self._wheel = 0

    def use(self, tool: Tool) -> None:
        self.tool, self.points, self._crosshair = tool, [], QPointF(self.rect().center())
        self.viewport().setCursor(
            Qt.CursorShape.ArrowCursor if tool is Tool.LEVELS else Qt.CursorShape.CrossCursor
        )
        if tool is not Tool.LEVELS:
            self.setFocus()
        self.viewport().update()
        self.tool_changed.emit()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        width = self.box.viewRect().width()
        scale = float(np.clip(width / factor, *ZOOM_RANGE)) / width
        self.fitted = False
        self.box.scaleBy((scale, scale), None if about is None else self.box.mapSceneToView(about))

    def measurement(self) -> str:
        """The ruler's length."""
        evidence, film = self.opened.evidence, self.opened.film
        if self.tool is not Tool.RULER or len(self.points) < 2 or film is None:
            return ""
        ends = np.array(self.points)
        if evidence is None:
            return self.tr("{0:.0f} px").format(np.linalg.norm(ends[1] - ends[0]))
        mm = (
            np.linalg.norm(np.diff(evidence.anatomy.picture.from_file(ends), axis=0))
            * evidence.scale.mm_per_pixel
        )
        return (
            self.tr("about {0:.0f} mm (estimated)") if evidence.scale.estimated else self.tr("{0:.1f} mm")
        ).format(mm)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = event.position()
        if event.button() == LEFT and self.tool is not Tool.LEVELS:
            self.points = [self.file_point(self._pressed)]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position, buttons = event.position(), event.buttons()
        moved, self._last = position - self._last, position
        if buttons & MIDDLE or (buttons & LEFT and event.modifiers() & Qt.KeyboardModifier.ShiftModifier):
            self.fitted = False
            self.box.translateBy(self.box.mapSceneToView(QPointF(0, 0)) - self.box.mapSceneToView(moved))
        elif buttons & RIGHT:
            self.zoom(1.008 ** -moved.y(), self._pressed)
        elif buttons & LEFT and self.tool is Tool.LEVELS:
            black, white = self.levels
            centre = (black + white) / 2 + moved.y() * (white - black) / 400 * (
                -1 if self.orientation.negative else 1
            )
            half = (white - black) / 2 * 1.004 ** moved.x()
            self.set_levels(centre - half, centre + half)
        elif buttons & LEFT:
            self._crosshair = position
            self.points = [*self.points[: 1 if self.tool is Tool.RULER else None], self.file_point(position)]
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != LEFT:
            return
        if self.tool is Tool.OUTLINE:
            self._close_outline()
        elif self.tool is Tool.LEVELS and (event.position() - self._pressed).manhattanLength() < CLICK_SLACK:
            self.clicked.emit(self.file_point(event.position()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return self.zoom(1.0015 ** event.angleDelta().y(), event.position())
        self._wheel += event.angleDelta().y()
        if abs(self._wheel) >= 120:
            self.scrolled.emit(-1 if self._wheel > 0 else 1)
            self._wheel = 0
        return None

    def event(self, event: QEvent) -> bool:
        """While a tool is in use, its keys win over the window's shortcuts."""
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and self.tool is not Tool.LEVELS
            and event.key() in TOOL_KEYS
        ):
            event.accept()
            return True
        return bool(super().event(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if self.tool is Tool.LEVELS or key not in TOOL_KEYS:
            event.ignore()
        elif key in ARROWS:
            self._crosshair += QPointF(*ARROWS[Qt.Key(key)]) * (
                1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 8
            )
        elif key == Qt.Key.Key_Space:
            self.points = [
                *self.points[-1 if self.tool is Tool.RULER else 0 :],
                self.file_point(self._crosshair),
            ]
        else:
            self._close_outline(keep=key != Qt.Key.Key_Escape)
        self.viewport().update()

    def _close_outline(self, keep: bool = True) -> None:
        if keep and self.tool is Tool.OUTLINE and len(self.points) > 2:
            self.outlined.emit(np.array(self.points))
        self.use(Tool.LEVELS)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        painter, room = QPainter(self.viewport()), QRectF(self.viewport().rect()).adjusted(10, 10, -10, -10)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        font = painter.font()
        font.setPixelSize(16)
        painter.setFont(font)
        painter.setPen(QColor(theme.MUTED))
        painter.drawText(room, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.message)
        if self.opened.evidence:  # until then, which way up it lies is not known
            doubt = "?" * self.orientation.heart_on_right
            self._badge(painter, QPointF(room.left() + 12, room.center().y()), self.tr("R") + doubt)
            self._badge(painter, QPointF(room.right() - 12, room.center().y()), self.tr("L") + doubt)
        if self.tool is not Tool.LEVELS:
            painter.setPen(QPen(QColor(theme.CAUTION), 1.6))
            painter.drawPolyline([self.widget_point(point) for point in self.points])
            for arm in (QPointF(7, 0), QPointF(0, 7)):
                painter.drawLine(self._crosshair - arm, self._crosshair + arm)
            hint = self.tr("Drag, or use arrows and Space. Enter ends.")
            self._badge(painter, QPointF(room.center().x(), room.top() + 12), self.measurement() or hint)
        painter.end()

    @staticmethod
    def _badge(painter: QPainter, centre: QPointF, text: str) -> None:
        box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 12, 24)
        box.moveCenter(centre)
        painter.fillRect(box, QColor(0, 0, 0, 170))
        painter.setPen(QColor(theme.TEXT))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
