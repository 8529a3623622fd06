"""The log of unexpected errors.

An exception's text may quote a name, a path or a header value, so none is kept: an entry holds only
the kinds of exception and the modules, functions and lines that they passed through.
"""

import logging
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import closing
from logging.handlers import RotatingFileHandler
from pathlib import Path

from tbreader import __version__
from tbreader.common.storage import data_folder, private_folder

MAX_BYTES = 500_000  # then it starts anew, and one older file is kept
ENTRY = logging.Formatter(f"%(asctime)s tbreader {__version__} %(message)s")

_writing = threading.Lock()


def log_path() -> Path:
    """The log's file. It exists only after an error."""
    return data_folder() / "errors.log"


def _chain(error: BaseException) -> list[BaseException]:
    """The error, and those that led to it."""
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    return chain


def _described(error: BaseException) -> str:
    lines = [f"{type(error).__module__}.{type(error).__qualname__}"]
    for frame, line in traceback.walk_tb(error.__traceback__):
        lines.append(f"    {frame.f_globals.get('__name__')}, line {line}, in {frame.f_code.co_name}")
    return "\n".join(lines)


def log_error(error: BaseException) -> None:
    """Adds an entry, from any thread. Where the log cannot be written, it goes to standard error."""
    entry = "\n  after ".join(map(_described, _chain(error)))
    try:
        private_folder(log_path().parent)
        with _writing, closing(RotatingFileHandler(log_path(), "a", MAX_BYTES, 1, "utf-8")) as handler:
            handler.setFormatter(ENTRY)
            handler.emit(logging.makeLogRecord({"msg": entry}))
    except OSError:
        print(entry, file=sys.stderr)


def log_uncaught(notify: Callable[[BaseException], None]) -> None:
    """Logs whatever escapes a thread or a Qt slot, then calls `notify` in that same thread."""

    def handle(error: BaseException | None) -> None:
        if isinstance(error, Exception):
            log_error(error)
            notify(error)

    sys.excepthook = lambda _kind, error, _traceback: handle(error)
    threading.excepthook = lambda escaped: handle(escaped.exc_value)
    sys.unraisablehook = lambda escaped: handle(escaped.exc_value)
