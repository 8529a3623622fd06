"""The film under the mouse and keyboard, with the habits of OHIF and Weasis."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent

from tbreader.app.viewing.measurements import Measurements
from tbreader.app.viewing.tools import MEASURING, Sketch, Tool
from tbreader.common.arrays import Array
from tbreader.gui import theme
from tbreader.gui.film import painting
from tbreader.gui.film.canvas import FilmCanvas

LEFT, MIDDLE, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton, Qt.MouseButton.RightButton
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
CLICK_SLACK = 4  # pixels that a click may move
DRAG_ZOOM, WHEEL_ZOOM = 1.008, 1.0015  # a pixel; an eighth of a degree
WHEEL_NOTCH = 120
ARROW_STEP = 8  # pixels; with Shift, one
CROSSHAIR_ARM = 7
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
TOOL_KEYS = {*ARROWS, Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape}


def _array(point: QPointF) -> Array:
    return np.array([point.x(), point.y()])


class FilmView(FilmCanvas):
    """Points in its signals are in the file's pixels."""

    clicked = Signal(object)
    outlined = Signal(object)
    scrolled = Signal(int)
    pressed = Signal()
    moved = Signal()  # the viewport
    measured = Signal()  # a measurement was made, moved or deleted
    tool_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.sketch = Sketch(Tool.LEVELS)
        self.measurements = Measurements()
        self.marks_hidden = False
        self._pressed = self._pointer = QPointF()
        self._is_sketching = False  # with the left button down
        self._wheel = 0

    def use(self, tool: Tool) -> None:
        """Takes up a tool. What is half drawn is dropped; finished measurements stay."""
        self.sketch, self._is_sketching = Sketch(tool), False
        self._pointer = QPointF(self.rect().center())
        self.setMouseTracking(tool is not Tool.LEVELS)
        self.setCursor(Qt.CursorShape.ArrowCursor if tool is Tool.LEVELS else Qt.CursorShape.CrossCursor)
        if tool is not Tool.LEVELS:
            self.setFocus()
        self.update()
        self.tool_changed.emit()

    def viewport_changed(self) -> None:
        """Call it after changing the viewport."""
        self.update()
        self.moved.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._pointer = event.position()
        self.pressed.emit()
        if event.button() != LEFT or event.modifiers() & SHIFT or self.greys is None:
            return
        may_grab = self.sketch.tool is not Tool.OUTLINE and not self.sketch.points and not self.marks_hidden
        if not (may_grab and self.measurements.grab(_array(self._pointer), self.viewport)):
            self._is_sketching = self.sketch.takes_points
            if self._is_sketching:
                self._put_point()
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        before, self._pointer = self._pointer, event.position()
        shift, buttons = _array(self._pointer - before), event.buttons()
        if self.greys is None:
            return
        if buttons & MIDDLE or (buttons & LEFT and event.modifiers() & SHIFT):
            self.viewport.pan(shift)
            self.moved.emit()
        elif buttons & RIGHT:
            self.viewport.zoom_by(DRAG_ZOOM ** -shift[1], _array(self._pressed))
            self.moved.emit()
        elif self.measurements.is_held:
            self.measurements.move(self._on_film(self._pointer) - self._on_film(before))
        elif self._is_sketching and self.sketch.tool is Tool.OUTLINE:
            self._put_point()
        elif buttons & LEFT and self.sketch.tool is Tool.LEVELS:
            self.greys.drag(*shift)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != LEFT or self.greys is None:
            return
        self._pointer = event.position()
        was_drag = (self._pointer - self._pressed).manhattanLength() >= CLICK_SLACK
        was_sketching, self._is_sketching = self._is_sketching, False
        point = self.file_point(self._pointer)
        if self.measurements.is_held:
            self.measurements.release()
            self.measured.emit()
        elif was_sketching and self.sketch.tool is Tool.OUTLINE:
            self._end_tool()
        elif was_sketching and was_drag and len(self.sketch.points) % 2:  # else a second click ends the line
            self._put_point()
        elif self.sketch.tool is Tool.LEVELS and not was_drag and self.viewport.is_on_film(point):
            self.clicked.emit(point)
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & CONTROL:
            self.viewport.zoom_by(WHEEL_ZOOM ** event.angleDelta().y(), _array(event.position()))
            self.viewport_changed()
            return
        self._wheel += event.angleDelta().y()
        if abs(self._wheel) >= WHEEL_NOTCH:
            self.scrolled.emit(-1 if self._wheel > 0 else 1)
            self._wheel = 0

    def event(self, event: QEvent) -> bool:
        """While a tool is in use, its keys win over the window's shortcuts."""
        if event.type() == QEvent.Type.ShortcutOverride and self._is_tool_key(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if not self._is_tool_key(event):
            event.ignore()
        elif key in ARROWS:
            self._pointer += QPointF(*ARROWS[Qt.Key(key)]) * (1 if event.modifiers() & SHIFT else ARROW_STEP)
        elif key == Qt.Key.Key_Space:
            self._put_point()
        elif key == Qt.Key.Key_Escape:
            self.use(Tool.LEVELS)
        else:
            self._end_tool()
        self.update()

    def _is_tool_key(self, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.modifiers() & CONTROL:
            return False
        return self.sketch.tool is not Tool.LEVELS and event.key() in TOOL_KEYS

    def _on_film(self, position: QPointF) -> Array:
        return self.viewport.onto_film(self.file_point(position))

    def _put_point(self) -> None:
        if not self.sketch.takes_points or self.greys is None:
            return
        if measure := self.sketch.put(self._on_film(self._pointer)):
            self.measurements.add(measure)
            self.measured.emit()

    def _end_tool(self) -> None:
        outline = self.sketch.outline()
        if outline is not None:
            self.outlined.emit(outline)
        self.use(Tool.LEVELS)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_scene(painter)
            if self.greys is None:
                return
            if not self.marks_hidden:
                self._paint_measurements(painter)
            if self.sketch.tool is Tool.MAGNIFIER:
                self.paint_lens(painter, self._pointer)
            elif self.sketch.takes_points:
                self._paint_sketch(painter)

    def _paint_measurements(self, painter: QPainter) -> None:
        for index, measure in enumerate(self.measurements.items):
            selected = index == self.measurements.selected
            painting.paint_measure(
                painter, measure, measure.words(self.pose), self.viewport.matrix, self.room, selected
            )

    def _paint_sketch(self, painter: QPainter) -> None:
        if measure := self.sketch.measure(self._on_film(self._pointer)):
            painting.paint_measure(
                painter, measure, measure.words(self.pose), self.viewport.matrix, self.room, True
            )
        painter.setPen(QPen(QColor(theme.CAUTION), 1.4))
        if self.sketch.tool not in MEASURING and self.sketch.points:
            painter.drawPolyline(painting.polygon(self.viewport.to_widget(np.array(self.sketch.points))))
        for arm in (QPointF(CROSSHAIR_ARM, 0), QPointF(0, CROSSHAIR_ARM)):
            painter.drawLine(self._pointer - arm, self._pointer + arm)
        box = painting.text_box(painter, self.sketch.hint())
        box.moveCenter(self.room.center())
        box.moveBottom(self.room.bottom())
        painting.paint_text(painter, box, self.sketch.hint(), QColor(theme.TEXT))
