"""The user's data folder, and writing files so that none is ever left half written."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_data_path

PARTIAL_SUFFIX = ".part"


def data_folder() -> Path:
    """TBREADER_DATA, or the system's place for this user's data. It may not exist yet."""
    return Path(os.environ.get("TBREADER_DATA") or user_data_path("tbreader", appauthor=False))


def private_folder(path: Path) -> Path:
    """Creates it for this user alone."""
    if not path.parent.exists():
        private_folder(path.parent)
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def sync_folder(folder: Path) -> None:
    """Puts the folder's list of names on disk. A new name is only safe once that is done."""
    if os.name != "posix":
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A stream that becomes `path`, for this user alone, as the block ends. A failure leaves the old file."""
    try:
        descriptor, partial = tempfile.mkstemp(prefix=".", suffix=PARTIAL_SUFFIX, dir=path.parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    try:
        with open(descriptor, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(descriptor)
        os.replace(partial, path)
    finally:
        Path(partial).unlink(missing_ok=True)
    sync_folder(path.parent)


def write_whole(path: Path, content: bytes) -> None:
    """Returns once the content is on disk, readable by this user alone. A failure leaves the old file."""
    with whole_file(path) as stream:
        stream.write(content)
