"""Finds film files, and reads any of them into a Film."""

import io
import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from tbreader.common.codes import FilmCode
from tbreader.common.errors import RefusedFilm
from tbreader.films.film import Film
from tbreader.films.raster import read_raster

MAX_BYTES = 1_000_000_000
RASTER_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+", b"BM")
BARE_DICOM_GROUPS = (b"\x02\0", b"\x08\0", b"\0\x08")  # how a file without a preamble starts
# What lies beside films on a CD or in an export. Anything else gets an answer, if only a refusal.
COMPANIONS = [
    ".bat",
    ".cfg",
    ".chm",
    ".css",
    ".csv",
    ".db",
    ".dll",
    ".exe",
    ".htm",
    ".html",
    ".ico",
    ".inf",
    ".ini",
    ".jar",
    ".js",
    ".json",
    ".jsonl",
    ".lnk",
    ".log",
    ".md",
    ".part",
    ".tsv",
    ".txt",
    ".xls",
    ".xlsx",
    ".xml",
]
DIRECTORY_FILE = "DICOMDIR"


def is_dicom(start: bytes) -> bool:
    """From a file's first 132 bytes."""
    return start[128:132] == b"DICM" or start.startswith(BARE_DICOM_GROUPS)


def _decode(stream: BinaryIO) -> Film:
    start = stream.read(132)
    stream.seek(0)
    if not start:
        raise RefusedFilm(FilmCode.EMPTY())
    if is_dicom(start):
        from tbreader.films.dicom import read_dicom  # pydicom is slow to import

        return read_dicom(stream)
    if start.startswith(RASTER_SIGNATURES):
        return read_raster(stream)
    raise RefusedFilm(FilmCode.UNKNOWN_FORMAT())


def open_film(path: Path) -> BinaryIO:
    """The file's bytes. Raises RefusedFilm with the cause."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise RefusedFilm(FilmCode.NOT_A_FILE())
        if status.st_size > MAX_BYTES:
            raise RefusedFilm(FilmCode.TOO_MANY_BYTES(gigabytes=MAX_BYTES // 10**9))
        return path.open("rb")
    except FileNotFoundError as error:
        raise RefusedFilm(FilmCode.NOT_FOUND()) from error
    except OSError as error:
        raise RefusedFilm(FilmCode.CANNOT_OPEN(cause=error.strerror or "")) from error


def decode_film(content: bytes, *, for_analysis: bool = False) -> Film:
    """Goes by the content, not the name. Raises RefusedFilm with the cause."""
    try:
        return _decode(io.BytesIO(content))
    except (RefusedFilm, ImportError):
        raise
    except Exception as error:  # decoders raise nearly every type on damaged files
        raise RefusedFilm(FilmCode.DAMAGED()) from error


def film_bytes(path: Path) -> bytes:
    with open_film(path) as stream:
        return stream.read()


def read_film(path: Path, *, for_analysis: bool = False) -> Film:
    return decode_film(film_bytes(path), for_analysis=for_analysis)


def may_be_film(path: Path) -> bool:
    name = path.name
    return (
        not name.startswith(".") and name.upper() != DIRECTORY_FILE and path.suffix.lower() not in COMPANIONS
    )


def _walk(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    if (real := folder.resolve()) in above:  # a link back up the tree
        return
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        yield folder  # so that it is refused, not passed over
        return
    for name in names:
        path = folder / name
        if path.is_dir():
            if not name.startswith("."):
                yield from _walk(path, above | {real})
        elif may_be_film(path):
            yield path


def find_films(paths: Iterable[Path]) -> Iterator[Path]:
    """Each named file, and the films under each folder or beside each DICOMDIR, in name order."""
    for path in paths:
        if path.name.upper() == DIRECTORY_FILE and path.is_file():
            path = path.parent
        yield from _walk(path, frozenset()) if path.is_dir() else [path]
