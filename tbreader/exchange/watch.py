"""Hands over each film that an X-ray unit saves in a folder, as soon as it is complete."""

import hashlib
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tbreader.common.codes import FilmCode, TransferCode
from tbreader.common.errors import RefusedFilm
from tbreader.common.messages import Message
from tbreader.exchange.watch_memory import Stamp, WatchMemory, stamp_of
from tbreader.films.reading import decode_film, film_bytes, find_films

QUIET_SECONDS = 0.3  # a whole film is handed over when it is found unchanged after this long
BLANK_END_SECONDS = 4  # a file that ends in zeros may have been given its size before its content
GIVE_UP_SECONDS = 60  # an incomplete file is then handed over, to be refused where staff can see it
LOCKED_SECONDS = 10  # a file that cannot be opened for this long is reported
COARSE_CLOCK_SECONDS = 2.5  # FAT keeps times to 2 s, so a quick overwrite can leave the stamp as it was
MANY_FILES = 1000
LONGEST_REST_SECONDS = 3
REST_FACTOR = 10  # a folder of many files is scanned once in this many times as long as that takes
BLANK_END = bytes(4096)
HEADER_BYTES = 4096  # two films differ within these; two stages of one file being written do not
MOST_HELD = 8  # files in memory at once
INCOMPLETE = (FilmCode.EMPTY, FilmCode.DAMAGED, FilmCode.NO_PIXELS, FilmCode.UNKNOWN_FORMAT)


@dataclass(frozen=True)
class _Look:
    """A file as it was when last found changed."""

    stamp: Stamp
    due: float  # when to hand it over, if it stays as it is
    content: bytes | None = None  # None if it was incomplete


def _is_complete(content: bytes) -> bool:
    try:
        decode_film(content, for_analysis=True)
    except RefusedFilm as refusal:
        return not refusal.message.matches(*INCOMPLETE)
    return True


class FolderWatch:
    """Polls, because network shares send no change events.

    `arrived` gets a file's name and bytes, each time that the name holds a new film. A film is noted
    in the `memory` file only after `arrived` returns, so none is lost by a crash or while closed.
    What a folder holds when it is first watched is passed over, unless `take_existing` is set.
    """

    def __init__(
        self,
        folder: Path,
        arrived: Callable[[str, bytes], None],
        memory: Path,
        take_existing: bool = False,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.folder = folder
        self._arrived = arrived
        self._memory = WatchMemory(memory, folder)
        self._existing_until_ns = None if take_existing else time.time_ns()
        self._clock = clock
        self._next_scan = 0.0
        self._looks: dict[Path, _Look] = {}
        self._locked_since: dict[Path, float] = {}
        self._second_looks: dict[Path, float] = {}  # when to read a file again, though its stamp is the same

    def poll(self) -> Message | None:
        """Looks once, and returns the present trouble, if any. Call it twice a second, on one thread.

        An error from `arrived` is raised, after the other films have had their turn, and that film
        is offered again by the next poll.
        """
        if not self._is_reachable():
            return TransferCode.FOLDER_UNREACHABLE()
        is_resting = self._clock() < self._next_scan and not (self._looks or self._locked_since)
        if is_resting:
            return None
        present = self._scan()
        self._memory.begin(present, self._existing_until_ns)
        trouble = None
        errors = []
        for path in self._worth_a_look(present):
            try:
                trouble = self._look_at(path, present.get(path)) or trouble
            except Exception as error:
                errors.append(error)
        self._memory.save()
        if errors:
            raise errors[0]
        return trouble

    def _is_reachable(self) -> bool:
        try:
            os.scandir(self.folder).close()
        except OSError:
            return False
        return True

    def _scan(self) -> dict[Path, Stamp]:
        start = self._clock()
        present = {path: stamp for path in find_films([self.folder]) if (stamp := stamp_of(path))}
        seconds = self._clock() - start
        if len(present) > MANY_FILES:
            self._next_scan = start + min(REST_FACTOR * seconds, LONGEST_REST_SECONDS)
        self._locked_since = {path: since for path, since in self._locked_since.items() if path in present}
        return present

    def _worth_a_look(self, present: dict[Path, Stamp]) -> list[Path]:
        """Those already being followed, then the oldest of the new ones."""
        now = self._clock()
        again = {path for path, due in self._second_looks.items() if due <= now}
        new = [
            path
            for path, stamp in present.items()
            if path not in self._looks and (path in again or not self._memory.knows(path, stamp))
        ]
        new.sort(key=lambda path: present[path].modified_ns)
        held = sum(look.content is not None for look in self._looks.values())
        locked = [path for path in new if path in self._locked_since]
        untried = [path for path in new if path not in self._locked_since]
        return [*self._looks, *locked, *untried[: max(0, MOST_HELD - held)]]

    def _look_at(self, path: Path, stamp: Stamp | None) -> Message | None:
        earlier = self._looks.get(path)
        if stamp is None:  # moved away
            if earlier and earlier.content and not earlier.content.endswith(BLANK_END):
                self._hand_over(path, earlier.stamp, earlier.content)
            self._looks.pop(path, None)
            return None
        unchanged = earlier is not None and earlier.stamp == stamp
        if earlier and unchanged and self._clock() < earlier.due:
            return None
        try:
            content = film_bytes(path)
        except RefusedFilm:  # the unit may have locked it
            locked_for = self._clock() - self._locked_since.setdefault(path, self._clock())
            return TransferCode.FILE_UNREADABLE(name=path.name) if locked_for > LOCKED_SECONDS else None
        self._locked_since.pop(path, None)
        if earlier and unchanged and earlier.content in (None, content):
            self._hand_over(path, stamp, content)
            self._second_looks[path] = self._clock() + COARSE_CLOCK_SECONDS
            return None
        if earlier and earlier.content and earlier.content[:HEADER_BYTES] != content[:HEADER_BYTES]:
            self._hand_over(path, earlier.stamp, earlier.content)  # the next film has already replaced it
        self._follow(path, stamp, content)
        return None

    def _follow(self, path: Path, stamp: Stamp, content: bytes) -> None:
        """Starts the wait for content that was not there at the last look."""
        self._second_looks.pop(path, None)
        digest = hashlib.sha256(content).hexdigest()
        if digest == self._memory.digest(path):  # only touched
            self._memory.note(path, stamp, digest)
            self._looks.pop(path, None)
        elif _is_complete(content):
            wait = BLANK_END_SECONDS if content.endswith(BLANK_END) else QUIET_SECONDS
            self._looks[path] = _Look(stamp, self._clock() + wait, content)
        else:
            self._looks[path] = _Look(stamp, self._clock() + GIVE_UP_SECONDS)

    def _hand_over(self, path: Path, stamp: Stamp, content: bytes) -> None:
        self._arrived(path.name, content)
        self._memory.note(path, stamp, hashlib.sha256(content).hexdigest())
        del self._looks[path]
