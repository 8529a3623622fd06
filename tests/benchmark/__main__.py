"""Times each stage and each interface: `python tests/benchmark [PART...]`. Not a test."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tbreader.cli.main import THREAD_LIMITS

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "parts",
    nargs="*",
    default=["engine", "commands", "window"],
    help="engine, commands, window, paging, scale or peer",
)
parser.add_argument("--normal", type=Path, help="a normal film to time as well")
options = parser.parse_args()
os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))
os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if "DISPLAY" in os.environ else "offscreen")

with tempfile.TemporaryDirectory() as temporary:
    os.environ["TBREADER_DATA"] = f"{temporary}/data"
    import headless
    import inputs
    import on_screen

    films = inputs.write_films(Path(temporary), options.normal)
    for part in options.parts:
        print(
            getattr(on_screen if part in ("window", "paging") else headless, part)(films), end="", flush=True
        )
