"""Finds film files, and reads any of them into a Film."""

import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from tbreader.common.codes import FilmCode
from tbreader.common.errors import RefusedFilm
from tbreader.films.film import Film, FilmHeader

MAX_BYTES = 1_000_000_000
RASTER_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+", b"BM")
BARE_DICOM_GROUPS = (b"\x02\0", b"\x08\0", b"\0\x08")  # how a file without a preamble starts
# What lies beside films on a CD or in an export. Anything else gets an answer, if only a refusal.
COMPANIONS = frozenset({
    ".bat", ".cfg", ".chm", ".css", ".csv", ".db", ".dll", ".exe", ".htm", ".html", ".ico", ".inf", ".ini",
    ".jar", ".js", ".json", ".jsonl", ".lnk", ".log", ".md", ".part", ".tsv", ".txt", ".xls", ".xlsx", ".xml",
})  # fmt: skip
DIRECTORY_FILE = "DICOMDIR"


def is_dicom(content: bytes) -> bool:
    """From a file's first 132 bytes."""
    return content[128:132] == b"DICM" or content.startswith(BARE_DICOM_GROUPS)


def film_bytes(path: Path) -> bytes:
    """The file's bytes. Raises RefusedFilm with the cause."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise RefusedFilm(FilmCode.NOT_A_FILE())
        if status.st_size > MAX_BYTES:
            raise RefusedFilm(FilmCode.TOO_MANY_BYTES(gigabytes=MAX_BYTES // 10**9))
        return path.read_bytes()
    except FileNotFoundError as error:
        raise RefusedFilm(FilmCode.NOT_FOUND()) from error
    except OSError as error:
        raise RefusedFilm(FilmCode.CANNOT_OPEN(cause=error.strerror or type(error).__name__)) from error


def _decode(content: bytes, for_analysis: bool) -> Film:
    """Each reader is imported when a file needs it, since their libraries are slow to import."""
    if not content:
        raise RefusedFilm(FilmCode.EMPTY())
    if is_dicom(content):
        from tbreader.films.dicom import read_dicom

        return read_dicom(content, for_analysis)
    if content.startswith(RASTER_SIGNATURES):
        from tbreader.films.raster import read_raster

        return read_raster(content)
    raise RefusedFilm(FilmCode.UNKNOWN_FORMAT())


def decode_film(content: bytes, *, for_analysis: bool = False) -> Film:
    """A file's bytes as a film. Raises RefusedFilm with the cause.

    `for_analysis` is quicker and scores the same, but may give smaller pixels and gives no overlay.
    """
    try:
        return _decode(content, for_analysis)
    except (RefusedFilm, ImportError):
        raise
    except MemoryError as error:
        raise RefusedFilm(FilmCode.OUT_OF_MEMORY()) from error
    except Exception as error:  # decoders raise nearly every type on damaged files
        raise RefusedFilm(FilmCode.DAMAGED()) from error


def read_film(path: Path, *, for_analysis: bool = False) -> Film:
    """`decode_film` for a file. It goes by the content, not the name."""
    return decode_film(film_bytes(path), for_analysis=for_analysis)


def describe_film(content: bytes) -> FilmHeader:
    """What a file's header says, even if its picture is refused. Empty if it has no readable header."""
    if not is_dicom(content):
        return FilmHeader()
    from tbreader.films.dicom import describe_dicom

    try:
        return describe_dicom(content)
    except Exception:  # `decode_film` reads the same header, and refuses the film with the cause
        return FilmHeader()


def may_be_film(path: Path) -> bool:
    """Whether a file in a folder should get an answer."""
    name = path.name
    return (
        not name.startswith(".") and name.upper() != DIRECTORY_FILE and path.suffix.lower() not in COMPANIONS
    )


def _walk(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    if (real := folder.resolve()) in above:  # a link back up the tree
        return
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError:
        yield folder  # so that it is refused, not passed over
        return
    for entry in entries:
        path = folder / entry.name
        if os.path.isdir(path) if entry.is_symlink() else entry.is_dir():  # a looping link is no error
            if not entry.name.startswith("."):
                yield from _walk(path, above | {real})
        elif may_be_film(path):
            yield path


def find_films(paths: Iterable[Path]) -> Iterator[Path]:
    """Each named file, and the films under each folder or beside each DICOMDIR, in name order."""
    for path in paths:
        if path.name.upper() == DIRECTORY_FILE and path.is_file():
            path = path.parent
        yield from _walk(path, frozenset()) if path.is_dir() else [path]
