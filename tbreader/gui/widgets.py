"""Short ways to make plain widgets. Labels never read their text as markup."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, Qt
from PySide6.QtGui import QAction, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

TICK_SHAPE = ((0.22, 0.52), (0.42, 0.72), (0.78, 0.28))  # as shares of the box
TICK_STROKE = 0.13

Index = QModelIndex | QPersistentModelIndex  # of a row in a list or table
Part = QWidget | QLayout | None  # None is a stretch
Layout = TypeVar("Layout", bound=QBoxLayout)


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    """`role` picks a style of the theme: muted, caution, heading, large or banner."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if wrap:  # else one long word, such as a file name, would widen the window
        widget.setMinimumWidth(40)
    return widget


def say(widget: QLabel, text: str) -> None:
    """Sets the text, and hides a label that has none."""
    widget.setText(text)
    widget.setVisible(bool(text))


def button(text: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    """`role` picks a style of the theme: large or primary. A click does not take the focus."""
    return _connected(QPushButton(text), clicked, role)


def _connected(widget: QPushButton, clicked: Callable[[], object], role: str) -> QPushButton:
    widget.setProperty("role", role)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: clicked())
    return widget


class _OnceButton(QPushButton):
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()


def once_button(
    owner: QWidget, text: str, clicked: Callable[[], object], keys: str, role: str = ""
) -> QPushButton:
    """A button with keys. A double click or a held key counts once, so it cannot fall on the next patient."""
    widget = _connected(_OnceButton(text), clicked, role)
    shortcut = action(owner, text, widget.click, keys)
    shortcut.setAutoRepeat(False)
    widget.setToolTip(keys.split()[0])
    return widget


class _TickBox(QCheckBox):
    """A style sheet can only fill the box, which does not read as a tick."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.isChecked():
            option = QStyleOptionButton()
            self.initStyleOption(option)
            box = self.style().subElementRect(QStyle.SubElement.SE_CheckBoxIndicator, option, self)
            points = [QPointF(box.x() + x * box.width(), box.y() + y * box.height()) for x, y in TICK_SHAPE]
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(Qt.GlobalColor.black, TICK_STROKE * box.width()))
                painter.drawPolyline(points)


def tick(text: str, clicked: Callable[[bool], object]) -> QCheckBox:
    """A tick box. `clicked` hears of the user's changes only."""
    widget = _TickBox(text)
    widget.clicked.connect(lambda: clicked(widget.isChecked()))
    return widget


def action(
    owner: QWidget, text: str, run: Callable[[], object], keys: str = "", checked: bool | None = None
) -> QAction:
    """`keys` are separated by spaces, and work while `owner` is visible."""
    made = QAction(text, owner, checkable=checked is not None, checked=bool(checked))
    made.setShortcuts([QKeySequence(key) for key in keys.split()])
    made.setToolTip(f"{text} ({keys.split()[0]})" if keys else text)
    made.triggered.connect(lambda: run())
    owner.addAction(made)
    return made


def tool(source: QAction, fill: bool = False) -> QToolButton:
    """A button that shows and triggers an action."""
    widget = QToolButton()
    widget.setDefaultAction(source)
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if fill:
        widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return widget


def choice(options: Iterable[tuple[str, object]], chosen: Callable[[], object]) -> QComboBox:
    """A drop-down list of (text, value). `chosen` is called when the user picks one."""
    widget = QComboBox()
    for text, value in options:
        widget.addItem(text, value)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.activated.connect(lambda: chosen())
    return widget


def slider(lowest: int, highest: int) -> QSlider:
    """A horizontal slider."""
    widget = QSlider(Qt.Orientation.Horizontal)
    widget.setRange(lowest, highest)
    return widget


def _filled(layout: Layout, parts: tuple[Part, ...], margin: int, grow: Part) -> Layout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(5)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))
    return layout


def row(*parts: Part, margin: int = 0, grow: Part = None) -> QHBoxLayout:
    """The parts from left to right. `grow` takes the spare room."""
    return _filled(QHBoxLayout(), parts, margin, grow)


def column(*parts: Part, margin: int = 0, grow: Part = None) -> QVBoxLayout:
    """The parts from top to bottom. `grow` takes the spare room."""
    return _filled(QVBoxLayout(), parts, margin, grow)


def panel(layout: QLayout, width: int = 0) -> QWidget:
    """A widget that holds a layout."""
    widget = QWidget()
    widget.setLayout(layout)
    if width:
        widget.setFixedWidth(width)
    return widget


def scrolling(widget: QWidget) -> QScrollArea:
    """The widget, with a scroll bar when it is too tall."""
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    return area


def shortened(control: QWidget, text: str, width: int) -> str:
    """A user's text for a button or menu: cut to a width, and with `&` shown, not read as a shortcut."""
    return control.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width).replace("&", "&&")


def set_property(widget: QWidget, name: str, value: object) -> None:
    """Changes a property that the theme styles by."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()
