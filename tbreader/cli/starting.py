"""Shortens the wait for a command's first film, most of which is imports and loading the networks."""

import gc
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from tbreader.common.errors import InputError

SWITCH_SECONDS = 0.0005  # a thread that returns from a network waits this long for Python's lock
COLLECT_AFTER_OBJECTS = 200_000  # imports make many, and none of them is garbage


def tune_for_a_short_run() -> None:
    """Only for a process that is the command's own."""
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.set_threshold(COLLECT_AFTER_OBJECTS)


def load_networks_meanwhile() -> None:
    """They load without Python's lock, so the caller can go on importing."""
    from tbreader.engine.networks import default_models

    threading.Thread(target=_load, args=(default_models().load_for_analysis,)).start()


def _load(load: Callable[[], None]) -> None:
    with suppress(InputError):  # the analysis meets the same damaged file, and reports it
        load()
