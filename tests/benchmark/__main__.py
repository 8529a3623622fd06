"""Times each stage and each interface: `python tests/benchmark [PART...]`. Not a test."""

import argparse
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parent.parent))

from tbreader.cli.main import THREAD_LIMITS

MODULE_OF_PART = {
    "released": "released",
    "engine": "headless",
    "commands": "headless",
    "scale": "headless",
    "peer": "headless",
    "window": "on_screen",
    "paging": "on_screen",
    "arrival": "arrival",
    "picture_check": "picture_check",
    "register": "register",
    "programme": "programme",
    "reporting": "reporting",
    "reviewing": "reviewing",
    "teach": "teach",
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", default=["engine", "window"], help=", ".join(MODULE_OF_PART))
parser.add_argument("--films", type=Path, help="a folder of real films, which are enlarged to 3000 px")
options = parser.parse_args()
os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))
os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if "DISPLAY" in os.environ else "offscreen")

with tempfile.TemporaryDirectory() as temporary:
    os.environ["TBREADER_DATA"] = f"{temporary}/data"
    films = import_module("inputs").write_films(Path(temporary), options.films)
    for part in options.parts:
        measure = getattr(import_module(MODULE_OF_PART[part]), part)
        print(measure(films), end="", flush=True)
