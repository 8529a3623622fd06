"""The main window: the workspaces on one shared state."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from tbreader.app.clinic.intake import Reception, WatchedFolder
from tbreader.app.clinic.scoring import Scoring
from tbreader.app.clinic.upkeep import Upkeep
from tbreader.app.preferences import load_preferences
from tbreader.app.state import AppState
from tbreader.common.language import mark, tr
from tbreader.gui.application import speak
from tbreader.gui.dialogs import ask_reader
from tbreader.gui.menus import Menus
from tbreader.gui.status import Status
from tbreader.gui.warning_bar import WarningBar
from tbreader.gui.widgets import action, button, column, panel, row, shortened, tool
from tbreader.gui.workers import Workers
from tbreader.gui.workspace import Opening, Workspace

SIZE = (1366, 728)
READER_WIDTH = 220


@dataclass(frozen=True)
class Mode:
    """A workspace that is named, not imported, so that the window opens without its code."""

    title: str
    module: str
    widget: str


TRIAGE = "triage"
MODES = {
    TRIAGE: Mode(mark("Triage"), "tbreader.gui.clinic.workspace", "Triage"),
    "review": Mode(mark("Review"), "tbreader.gui.review.workspace", "Review"),
    "teach": Mode(mark("Teach"), "tbreader.gui.teach.workspace", "Teach"),
    "month": Mode(mark("Month"), "tbreader.gui.programme.month_page", "MonthPage"),
}


class Window(QMainWindow):
    """Opens in `mode`, or else in the workspace used last. It shows again what the window `before` showed."""

    language_chosen = Signal(str)

    def __init__(self, mode: str | None = None, before: "Window | None" = None) -> None:
        super().__init__()
        speak(load_preferences()[0].language)
        self.setWindowTitle("tbreader")
        self.setAcceptDrops(True)
        self.resize(*SIZE)
        self._workers = Workers()
        self.state = state = AppState(self._workers)
        self.reception = Reception(state)
        self._openings: dict[str, list[Opening]] = before.reopenings() if before else defaultdict(list)
        self._built: dict[str, Workspace] = {}
        self._stack = QStackedWidget()
        self.menus = Menus(self)
        self.status = Status(state, self.reception)
        self._corner = self._mode_bar()
        self.menus.setCornerWidget(self._corner)
        self.setMenuBar(self.menus)
        self.setStatusBar(self.status)
        body = column(WarningBar(self, state.warnings), self._stack, grow=self._stack)
        body.setSpacing(0)
        self.setCentralWidget(panel(body))
        state.preferences_changed.connect(self._update_bar)
        self._show(mode or state.preferences.mode)
        Upkeep(state).start()
        Scoring(state).start()

    def start_intake(self) -> None:
        """Begins to watch the folder and to receive films, as far as the settings ask."""
        WatchedFolder(self.state).start()
        self.reception.start()

    def switch(self, mode: str) -> None:
        """Goes to a workspace, and remembers it for the next start."""
        self._show_instead(mode)
        self.state.set_preferences(mode=self.mode)
        self._update_bar()

    def open_paths(self, paths: list[Path]) -> None:
        """Hands films or folders to the workspace on screen, or to Triage if it takes none."""
        if paths:
            self._open(lambda workspace: workspace.open_paths(paths))

    def open_demo(self) -> None:
        """Shows the demo film in the workspace on screen, or else in Triage."""
        self._open(lambda workspace: workspace.open_demo())

    def reopenings(self) -> dict[str, list[Opening]]:
        """What would bring each workspace of a new window to where this one's is."""
        for name, workspace in self._built.items():
            self._openings[name] = workspace.reopenings(self._openings[name])
        return self._openings

    def shut_down(self) -> None:
        """Ends the work in the background, and frees the port."""
        self._workers.close()
        self.reception.stop()

    def _open(self, opening: Opening) -> None:
        if not opening(self.workspace):
            self._show_instead(TRIAGE)
            opening(self.workspace)
        self._openings[self.mode].append(opening)

    def _show_instead(self, mode: str) -> None:
        if mode != self.mode:
            self.workspace.left()
            self._show(mode)

    def _show(self, mode: str) -> None:
        mode = mode if mode in MODES else TRIAGE
        is_new = mode not in self._built
        if is_new:
            widget = getattr(import_module(MODES[mode].module), MODES[mode].widget)
            self._built[mode] = widget(self.state)
            self._stack.addWidget(self._built[mode])
        self.mode = mode
        self.workspace = self._built[mode]
        self._stack.setCurrentWidget(self.workspace)
        self._update_bar()
        self.workspace.entered()
        if is_new:
            for opening in self._openings[mode]:
                opening(self.workspace)

    def _mode_bar(self) -> QWidget:
        state = self.state
        self._switches = {
            name: action(self, tr(mode.title), partial(self.switch, name), f"Ctrl+{number}", checked=False)
            for number, (name, mode) in enumerate(MODES.items(), 1)
        }
        self.hide_identity = action(
            self,
            tr("Hide identity"),
            lambda: state.set_preferences(hide_identity=self.hide_identity.isChecked()),
            "Ctrl+H",
            checked=False,
        )
        self.reader = button("", partial(ask_reader, self, state))
        open_films = button(tr("Open…"), self.menus.open_films)
        switches = map(tool, self._switches.values())
        return panel(row(self.reader, open_films, *switches, tool(self.hide_identity), margin=3))

    def _update_bar(self) -> None:
        for name, switch in self._switches.items():
            switch.setChecked(name == self.mode)
        self.hide_identity.setChecked(self.state.preferences.hide_identity)
        reader = self.state.reader
        text = tr("Reader: {name}").format(name=reader) if reader else tr("Give your name…")
        self.reader.setText(shortened(self.reader, text, READER_WIDTH))
        self._corner.adjustSize()
        self.menus.setCornerWidget(self._corner)  # the bar lays its corner out only when it is set

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_paths([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        self.workspace.left()
        if not all(workspace.may_close() for workspace in self._built.values()):
            self.workspace.entered()
            event.ignore()
            return
        self.shut_down()
        event.accept()
