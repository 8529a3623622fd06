"""The bundle's entry point."""

import sys

from tbreader.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
