"""Which files of a watched folder have been dealt with, kept from one run to the next."""

import hashlib
import os
from pathlib import Path

import msgspec

from tbreader.common.storage import private_folder, write_whole


class Stamp(msgspec.Struct, frozen=True, array_like=True):
    """Changes when a file does."""

    size: int
    modified_ns: int
    changed_ns: int  # moves even when a copy keeps the old modification time


class _Seen(msgspec.Struct, frozen=True, array_like=True):
    stamp: Stamp
    digest: str = ""  # empty for a file that was passed over unread


_Folders = dict[str, dict[str, _Seen]]


def stamp_of(path: Path) -> Stamp | None:
    """None if the file is gone."""
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _key(path: Path) -> str:
    """A file's name may be a patient's, and need not be valid text, so only its hash is kept."""
    return hashlib.blake2b(os.fsencode(path), digest_size=12).hexdigest()


class WatchMemory:
    """One folder's part of the memory file, which is first read by `begin`."""

    def __init__(self, file: Path, folder: Path) -> None:
        self._file = file
        self._folder = _key(folder.absolute())
        self._folders: _Folders = {}
        self._is_saved = True

    def begin(self, present: dict[Path, Stamp], existing_until_ns: int | None) -> None:
        """Reads the file, once. In a folder never watched before, passes over files up to that time."""
        if self._folder in self._folders:
            return
        try:
            self._folders = msgspec.json.decode(self._file.read_bytes(), type=_Folders)
        except FileNotFoundError:
            self._folders = {}
        except (msgspec.DecodeError, UnicodeDecodeError):  # offering a film again is safe; missing one is not
            self._folders = {self._folder: {}}
        if self._folder in self._folders:
            return
        self._folders[self._folder] = {}
        self._is_saved = False
        for path, stamp in present.items():
            if existing_until_ns is not None and stamp.modified_ns <= existing_until_ns:
                self.note(path, stamp, "")

    def knows(self, path: Path, stamp: Stamp) -> bool:
        """Whether the file is as it was when it was handed over or passed over."""
        seen = self._folders[self._folder].get(_key(path))
        if seen is None:
            return False
        if seen.digest:
            return seen.stamp == stamp
        return (seen.stamp.size, seen.stamp.modified_ns) == (stamp.size, stamp.modified_ns)

    def digest(self, path: Path) -> str:
        """Of what was last handed over under this name; empty if nothing was."""
        seen = self._folders[self._folder].get(_key(path))
        return seen.digest if seen else ""

    def note(self, path: Path, stamp: Stamp, digest: str) -> None:
        """Remembers the file as dealt with. `save` makes that last."""
        seen = _Seen(stamp, digest)
        if self._folders[self._folder].get(_key(path)) != seen:
            self._folders[self._folder][_key(path)] = seen
            self._is_saved = False

    def save(self) -> None:
        """Writes the file, if anything has changed."""
        if not self._is_saved:
            private_folder(self._file.parent)
            write_whole(self._file, msgspec.json.encode(self._folders))
            self._is_saved = True
