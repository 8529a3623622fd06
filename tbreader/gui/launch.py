"""Starts the window and runs it until it closes."""

import gc
import signal
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer

from tbreader.app.loading import warm_up
from tbreader.app.tasks import internal_error
from tbreader.common.errors import InputError
from tbreader.common.log import log_uncaught
from tbreader.gui.application import application
from tbreader.gui.window import Window

SWITCH_SECONDS = 0.0005  # how long a worker keeps the interpreter once the window wants it
COLLECT_MS = 1000
WARM_UP_MS = 100  # the window is painted first
SETTLE_MS = 300


class Launcher:
    """Holds the window, and puts a new one in its place when another language is chosen."""

    def __init__(self, mode: str | None) -> None:
        application()
        self.window = self._build(mode)
        if application().platformName() != "offscreen":
            self.window.resize(self.window.size().boundedTo(self.window.screen().availableSize()))
        self.window.show()
        QTimer.singleShot(WARM_UP_MS, self._warm_up)

    def show_error(self, error: BaseException) -> None:
        """From any thread: tells the user of an error that has been logged."""
        state = self.window.state
        state.tasks.post(partial(state.warnings.show, internal_error(error)))

    def _warm_up(self) -> None:
        state = self.window.state
        state.tasks.start(lambda job: warm_up(), lambda _: None, state.warnings.show)

    def _build(self, mode: str | None, before: Window | None = None) -> Window:
        window = Window(mode, before)
        window.language_chosen.connect(self._change_language)
        return window

    def _change_language(self, language: str) -> None:
        old = self.window
        geometry = old.saveGeometry()
        application().setQuitOnLastWindowClosed(False)
        if old.close():
            old.state.set_preferences(language=language)
            self.window = self._build(old.mode, old)
            self.window.restoreGeometry(geometry)
            self.window.show()
            self.window.start_intake()
            old.deleteLater()
        application().setQuitOnLastWindowClosed(True)


def tune_interpreter() -> None:
    """Keeps workers from stalling the window, and from freeing Qt objects, which must die on its thread."""
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.disable()
    gc.freeze()
    collector = QTimer(application(), interval=COLLECT_MS)
    collector.timeout.connect(_collect_cycles)
    collector.start()


def _collect_cycles() -> None:
    """As the interpreter would, the older generations less often."""
    for generation, (count, threshold) in enumerate(zip(gc.get_count(), gc.get_threshold(), strict=True)):
        if count <= threshold:
            break
        gc.collect(generation)


def _save_screenshot(window: Window, path: Path) -> bool:
    """Runs the window until it has been idle for a moment."""
    idle_checks = 0

    def check() -> None:
        nonlocal idle_checks
        idle_checks = 0 if window.workspace.is_busy() else idle_checks + 1
        if idle_checks > 1:
            application().exit()

    timer = QTimer(window, interval=SETTLE_MS // 2)
    timer.timeout.connect(check)
    timer.start()
    application().exec()
    saved = window.grab().save(str(path), "PNG")
    window.shut_down()
    return saved


def run_window(paths: list[Path], demo: bool, mode: str | None, screenshot: Path | None) -> int:
    """Returns the exit status. A screenshot neither takes films in nor changes the remembered workspace."""
    launcher = Launcher(mode)
    window = launcher.window
    tune_interpreter()
    log_uncaught(launcher.show_error)
    signal.signal(signal.SIGINT, lambda *_: launcher.window.close())
    if demo:
        window.open_demo()
    window.open_paths(paths)
    if screenshot:
        if not _save_screenshot(window, screenshot):
            raise InputError(f"Cannot write {screenshot}.")
        return 0
    if mode:
        window.state.set_preferences(mode=mode)
    window.start_intake()
    return application().exec()
