"""A film with its toolbar and its legend."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from tbreader.app.viewing.drawing import Drawing
from tbreader.app.viewing.greys import Preset
from tbreader.app.viewing.pose import Pose
from tbreader.app.viewing.tools import Tool
from tbreader.common.arrays import Points
from tbreader.common.language import tr
from tbreader.films.film import Film
from tbreader.gui.film.flow import Flow
from tbreader.gui.film.icons import icon
from tbreader.gui.film.legend import Legend
from tbreader.gui.film.view import FilmView
from tbreader.gui.widgets import action, column, tool

ICON_SIZE = QSize(16, 16)
ZOOM_STEP = 1.25
PRESET_KEYS = {Preset.LUNG: "7", Preset.MEDIASTINUM: "8", Preset.BONE: "9", Preset.DEFAULT: "0"}


def menu_button(text: str, menu: QMenu) -> QToolButton:
    """A toolbar button that drops a menu."""
    button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setText(f"{text} ▾")
    button.setMenu(menu)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button


class FilmViewer(QWidget):
    """It is given a film and a drawing, and reports clicks. Points are in the file's pixels."""

    clicked = Signal(object)  # a point on the film
    outlined = Signal(object)  # the points drawn with Tool.OUTLINE
    scrolled = Signal(int)  # 1 for the next film, -1 for the one before
    full_screen_asked = Signal()

    def __init__(self, tools: bool = True) -> None:
        """Without `tools`, the toolbar only fits, inverts, resets and hides the marks."""
        super().__init__()
        self.view, self.legend, self.bar = FilmView(), Legend(), Flow()
        self.switches: dict[Tool, QAction] = {}
        self._drawing = Drawing()
        self._key = ""
        self._keys: dict[QAction, list[QKeySequence]] = {}
        self._in_words = not tools
        if tools:
            self._add_tools()
        self._add_button("invert", tr("Invert"), self._invert, "I")
        self._add_button("fit", tr("Fit"), partial(self._move, self.view.viewport.fit), "F")
        self._add_button("reset", tr("Reset"), self._reset, "R")
        self.hide_marks = self._add_button("hide", tr("Hide marks"), self._redraw, "H", checked=False)
        if tools:
            self._add_button("full screen", tr("Full screen"), self.full_screen_asked.emit, "F11")
        self._add_key(tr("Zoom in"), partial(self._zoom, ZOOM_STEP), "+ =")
        self._add_key(tr("Zoom out"), partial(self._zoom, 1 / ZOOM_STEP), "-")
        self.setLayout(column(self.bar, self.view, self.legend, margin=4, grow=self.view))
        self.view.clicked.connect(self.clicked)
        self.view.outlined.connect(self.outlined)
        self.view.scrolled.connect(self.scrolled)
        self.view.tool_changed.connect(self._update_switches)

    def show_film(
        self,
        film: Film | None,
        pose: Pose | None = None,
        chest_only: bool = False,
        message: str = "",
        key: str = "",
    ) -> None:
        """The view and the measurements stay while the film does.

        `key` names the film, so that its full-size pixels can follow a preview as the same film.
        """
        same_film = key == self._key and (bool(key) or film is self.view.film)
        self._key = key
        if not same_film:
            self.view.measurements.show([])
            self.view.use(Tool.LEVELS)
        if film and chest_only and pose is None and not message:
            message = tr("Identity is hidden, so the picture is shown only where a chest is found.")
        self.view.chest_only, self.view.message = chest_only, message
        self.view.set_film(film, pose, same_film)

    def draw(self, drawing: Drawing) -> None:
        """Replaces all that lies over the film. The legend follows."""
        self._drawing = drawing
        self._redraw()

    def go_to(self, outline: Points) -> None:
        """Brings an outline to the centre, enlarged."""
        self._move(partial(self.view.viewport.go_to, outline))

    def add_control(self, control: QWidget) -> None:
        """Puts a workspace's own button at the end of the toolbar."""
        self.bar.add(control)

    def toggle(self, chosen: Tool) -> None:
        """Takes up a tool, or puts it down again."""
        if self.hide_marks.isChecked() and chosen is not Tool.MAGNIFIER:
            self.hide_marks.trigger()  # else what is drawn would vanish
        self.view.use(Tool.LEVELS if self.view.sketch.tool is chosen else chosen)

    def take_keys(self, taken: bool) -> None:
        """Of two viewers side by side, only one may answer the keyboard."""
        for command, keys in self._keys.items():
            command.setShortcuts(keys if taken else [])

    def _add_tools(self) -> None:
        for kind, name, text, key in (
            (Tool.RULER, "ruler", tr("Ruler"), "M"),
            (Tool.CTR, "ctr", tr("Cardiothoracic ratio"), "Shift+M"),
        ):
            self.switches[kind] = self._add_button(name, text, partial(self.toggle, kind), key, checked=False)
        self._add_button("delete", tr("Delete the measurement"), self._delete, "Del Backspace")
        magnify = partial(self.toggle, Tool.MAGNIFIER)
        self.switches[Tool.MAGNIFIER] = self._add_button("magnifier", tr("Magnifier"), magnify, "Q", False)
        presets = QMenu(self)
        for preset, key in PRESET_KEYS.items():
            presets.addAction(self._add_key(tr(preset.value), partial(self._use_preset, preset), key))
        self.bar.add(menu_button(tr("Presets"), presets))
        self._add_button("rotate", tr("Rotate"), partial(self._move, self.view.viewport.rotate), "Shift+R")
        self._add_button("flip", tr("Flip"), partial(self._move, self.view.viewport.flip), "Shift+F")

    def _add_key(
        self, text: str, run: Callable[[], object], keys: str, checked: bool | None = None
    ) -> QAction:
        command = action(self, text, run, keys, checked)
        self._keys[command] = command.shortcuts()
        return command

    def _add_button(
        self, picture: str, text: str, run: Callable[[], object], keys: str, checked: bool | None = None
    ) -> QAction:
        command = self._add_key(text, run, keys, checked)
        command.setIcon(icon(picture))
        button = tool(command)
        button.setIconSize(ICON_SIZE)
        if self._in_words:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.bar.add(button)
        return command

    def _move(self, change: Callable[[], None]) -> None:
        if self.view.film:
            change()
            self.view.viewport_changed()

    def _zoom(self, factor: float) -> None:
        self._move(partial(self.view.viewport.zoom_by, factor))

    def _use_preset(self, preset: Preset) -> None:
        if self.view.greys:
            self.view.greys.use(preset)
            self.view.update()

    def _invert(self) -> None:
        if self.view.greys:
            self.view.greys.inverted = not self.view.greys.inverted
            self.view.update()

    def _reset(self) -> None:
        if self.view.greys:
            self.view.greys.inverted = False
        self._use_preset(Preset.DEFAULT)
        self._move(self.view.viewport.reset)

    def _delete(self) -> None:
        if self.view.measurements.items and not self.view.marks_hidden:
            self.view.measurements.delete()
            self.view.measured.emit()
            self.view.update()

    def _redraw(self) -> None:
        self.view.marks_hidden = self.hide_marks.isChecked()
        self.view.drawing = Drawing() if self.view.marks_hidden else self._drawing
        self.legend.describe(self.view.drawing)
        self.view.update()

    def _update_switches(self) -> None:
        for kind, switch in self.switches.items():
            switch.setChecked(self.view.sketch.tool is kind)
