"""The bundle's entry point."""

import os
import sys
from pathlib import Path

from tbreader.cli.main import main

FONT_SETTINGS = Path(__file__).with_name("fonts") / "fonts.conf"

if __name__ == "__main__":
    if sys.platform == "linux":
        os.environ.setdefault("FONTCONFIG_FILE", str(FONT_SETTINGS))
    sys.exit(main())
