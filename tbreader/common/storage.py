"""The user's data folder, and writing files so that none is ever left half written."""

import os
import tempfile
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    """TBREADER_DATA, or the system's place for this user's data. It may not exist yet."""
    return Path(os.environ.get("TBREADER_DATA") or user_data_path("tbreader", appauthor=False))


def private_folder(path: Path) -> Path:
    """Creates it for this user alone."""
    if not path.parent.exists():
        private_folder(path.parent)
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def write_whole(path: Path, content: bytes) -> None:
    """Returns once the content is on disk, readable by this user alone. A failure leaves the old file."""
    try:
        descriptor, partial = tempfile.mkstemp(prefix=".", suffix=".part", dir=path.parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    try:
        with open(descriptor, "wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(descriptor)
        os.replace(partial, path)
    finally:
        Path(partial).unlink(missing_ok=True)
    if os.name == "posix":  # the new name is only safe once its folder is
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
