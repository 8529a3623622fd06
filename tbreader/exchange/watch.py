"""Notices new films in a folder once the X-ray unit has finished writing them."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tbreader.common.errors import RefusedFilm
from tbreader.films.reading import find_films, read_film

QUIET_SECONDS = 1.5  # unchanged for this long, and readable
GIVE_UP_SECONDS = 60  # an unreadable file is then passed on, to be refused where staff can see it

Stamp = tuple[int, int]


def stamp(path: Path) -> Stamp | None:
    """Changes when the file does."""
    with suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns
    return None


def _is_readable(path: Path) -> bool:
    try:
        read_film(path)
    except RefusedFilm:
        return False
    return True


class FolderWatch:
    """Polls, because network shares send no change events. The first poll notes what is already there."""

    def __init__(self, folder: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self.folder, self._clock = folder, clock
        self._known: dict[Path, Stamp | None] | None = None
        self._waiting: dict[Path, tuple[Stamp | None, float]] = {}

    def poll(self) -> list[Path]:
        """Raises FileNotFoundError while the folder is gone."""
        if not self.folder.is_dir():
            raise FileNotFoundError(
                "The watched folder cannot be reached. New films are not being picked up."
            )
        present = {path: stamp(path) for path in find_films([self.folder])}
        if self._known is None:
            self._known = present
        now, ready = self._clock(), []
        for path, current in present.items():
            if current == self._known.get(path):
                continue
            last, since = self._waiting.get(path, (None, now))
            if last != current:
                self._waiting[path] = (current, now)
            elif now - since >= GIVE_UP_SECONDS or (now - since >= QUIET_SECONDS and _is_readable(path)):
                self._known[path] = self._waiting.pop(path)[0]
                ready.append(path)
        return ready
