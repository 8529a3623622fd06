"""`tbreader view`."""

import os
import sys
from argparse import Namespace

from tbreader.common.errors import InputError


def run(options: Namespace) -> int:
    """Opens the window, and returns when it closes."""
    if missing := [path for path in options.paths if not path.exists()]:
        raise InputError(f"{missing[0]} is not a file, a folder or a command. See `tbreader --help`.")
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        if not options.screenshot:
            raise InputError("There is no display to open a window on. `tbreader score` needs none.")
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from tbreader.gui.launch import run_window

    return run_window(options.paths, options.demo, options.mode, options.screenshot)
