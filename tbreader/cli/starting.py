"""Shortens the wait for a command's first film, most of which is imports and loading the networks."""

import atexit
import gc
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module

from tbreader.common.errors import InputError

LOADER = "network loader"
SWITCH_SECONDS = 0.0005  # a thread that returns from a network waits this long for Python's lock


def import_beside_networks(module: str) -> None:
    """Imports a command while the networks load, which they do without Python's lock.

    It also tunes the interpreter, so it is only for a process that is the command's own.
    """
    sys.setswitchinterval(SWITCH_SECONDS)
    atexit.register(gc.freeze)  # the search for garbage at exit would take as long as a film
    gc.disable()  # imports make many objects, and no garbage
    from tbreader.engine.networks import default_models

    threading.Thread(target=_load, name=LOADER, args=(default_models().load_for_analysis,)).start()
    import_module(module)
    gc.freeze()
    gc.enable()


def wait_for_networks() -> None:
    """Workers can be forked only once the thread that loads them has ended."""
    for thread in threading.enumerate():
        if thread.name == LOADER:
            thread.join()


def _load(load: Callable[[], None]) -> None:
    with suppress(InputError):  # the analysis meets the same damaged file, and reports it
        load()
