"""Starts the window and runs it until it closes."""

import gc
import signal
import sys
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QTimer

from tbreader.common.errors import InputError
from tbreader.gui.application import application
from tbreader.gui.window import Window

SWITCH_SECONDS = 0.0005  # how long a worker keeps the interpreter once the window wants it
SETTLE_MS = 300


def open_window(mode: str | None) -> Window:
    application()
    sys.setswitchinterval(SWITCH_SECONDS)
    window = Window(mode)
    window.resize(
        window.size().boundedTo(window.screen().availableSize())
        if application().platformName() != "offscreen"
        else window.size()
    )
    window.show()
    # Cycles are collected on the window's thread only, since Qt objects may die on no other.
    gc.freeze()
    window.collector = GarbageCollector()  # type: ignore[attr-defined]
    return window


def _save_screenshot(window: Window, path: Path, waits_for_film: bool, problems: list[str]) -> None:
    session, timer = window.session, QTimer(window, interval=SETTLE_MS, singleShot=True)

    def save() -> None:
        if not window.grab().save(str(path), "PNG"):
            problems.append(f"Cannot write {path}.")
        window.close()

    def check() -> None:
        if not timer.isActive() and (
            not waits_for_film or session.opened(session.current).finished or window.warning.text()
        ):
            timer.start()

    timer.timeout.connect(save)
    session.changed.connect(check)
    session.warned.connect(check)
    check()


def run_window(paths: list[Path], demo: bool, mode: str | None, screenshot: Path | None) -> int:
    window, problems = open_window(mode), list[str]()
    if demo:
        window.session.open_demo()
    if paths:
        window.session.open(paths)
    if screenshot:
        _save_screenshot(window, screenshot, demo or bool(paths), problems)
    else:
        window.intake.apply_preferences()
    signal.signal(signal.SIGINT, lambda *_: window.close())
    status = application().exec()
    if problems:
        raise InputError(problems[0])
    return status
