"""Where the demo film's records go, so that staff can practise without touching the clinic's register."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tbreader.register.register import Register


class PracticeRegister(Register):
    """A register in a temporary folder, which goes with it."""

    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix="tbreader-demo-", ignore_cleanup_errors=True)
        super().__init__(Path(self._folder.name))
