"""The CSV that `tbreader score` writes a row at a time, and can resume."""

import csv
import hashlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tbreader.common.errors import InputError, RefusedFilm
from tbreader.common.spreadsheet import (
    BYTE_ORDER_MARK,
    ENCODING,
    WORKBOOK_SUFFIX,
    csv_bytes,
    csv_file,
    plain_text,
)
from tbreader.common.storage import whole_file
from tbreader.engine.scoring.profiles import Profile
from tbreader.engine.subscores.names import MEANINGS
from tbreader.films.reading import film_bytes
from tbreader.reports.results import Result

# Every version's table starts with these.
FIELDS = (
    "file",
    "status",
    "reason",
    "score",
    "threshold",
    "flagged",
    "verdict",
    "notices",
    "corrections",
    "model",
    "profile",
)
HEADER = (*FIELDS, "cavities_accepted", *MEANINGS, "next_step", "findings", "timika", "checksum")
CHECKSUM_LENGTH = 20


class Row(NamedTuple):
    """What resuming needs to know of a row that is already there."""

    status: str
    checksum: str


def checksum_of(film: Path, options: str) -> str:
    """Differs once the file's content does, or the options that its result rests on."""
    digest = hashlib.sha256(options.encode())
    try:
        digest.update(film_bytes(film))
    except RefusedFilm as refusal:
        digest.update(refusal.message.code.encode())
    return f"#{digest.hexdigest()[:CHECKSUM_LENGTH]}"  # the sign keeps a spreadsheet from seeing a number


class ScoreTable:
    """The file is not touched until there is a result to add."""

    def __init__(self, path: Path, profile: Profile, resume: bool) -> None:
        """Raises InputError if the file is not one that may be replaced or resumed."""
        self._path, self._profile = path, profile
        self._stream: BinaryIO | None = None
        self.rows: dict[str, Row] = {}  # those that will be kept, by file; delete one to do it again
        if not path.parent.is_dir() or path.is_dir():
            raise InputError(f"The table cannot be written to {path}. Name a file in a folder that exists.")
        if path.suffix.lower() == WORKBOOK_SUFFIX:
            raise InputError("The score table is a CSV file, which Excel opens. End its name in .csv.")
        self.has_content = path.is_file() and path.stat().st_size > 0
        if self.has_content:
            self._check_is_ours()
        if self.has_content and resume:
            for _, row in self._whole_rows():
                self.rows[plain_text(row["file"])] = Row(sys.intern(row["status"]), row["checksum"])

    def add(self, result: Result, checksum: str) -> None:
        """Writes a row out at once."""
        cavities = sum(cavity["accepted"] for cavity in result["cavities"]) if result["lungs"] else None
        findings = [" ".join((found["kind"], found["side"], found["zone"])) for found in result["findings"]]
        row = result | result["subscores"]
        row |= {"cavities_accepted": cavities, "findings": findings, "checksum": checksum}
        values = ["; ".join(value) if isinstance(value, list) else value for value in map(row.get, HEADER)]
        self._stream = self._stream or self._start()
        self._stream.write(csv_bytes([values]))
        self._stream.flush()

    def close(self) -> None:
        """Lets go of the file."""
        if self._stream:
            self._stream.close()

    def _start(self) -> BinaryIO:
        if not self.rows:
            stream = self._path.open("wb")
            stream.write(csv_file([HEADER]))
            return stream
        with whole_file(self._path) as kept:
            kept.write(csv_file([HEADER]))
            for line, row in self._whole_rows():
                if plain_text(row["file"]) in self.rows:
                    kept.write(line)
        return self._path.open("ab")

    def _check_is_ours(self) -> None:
        start = ",".join(FIELDS).encode()
        with self._path.open("rb") as stream:
            found = stream.read(len(start)).removeprefix(BYTE_ORDER_MARK)
        if not start.startswith(found):
            raise InputError(f"{self._path} exists and is not a tbreader score table. Choose another name.")

    def _whole_rows(self) -> Iterator[tuple[bytes, dict[str, str]]]:
        """Each row's bytes and fields. An interruption may have cut the last, which is left out."""
        with self._path.open("rb") as stream:
            for number, line in enumerate(_records(stream)):
                values = next(csv.reader([line.decode(ENCODING, "surrogateescape")]), [])
                if len(values) != len(HEADER):
                    raise InputError("Cannot resume: the table was edited, or is from another version.")
                if number == 0:
                    continue
                row = dict(zip(HEADER, values, strict=True))
                model, profile = plain_text(row["model"]), plain_text(row["profile"])
                if (model, profile) != (self._profile.model, self._profile.name):
                    raise InputError(f"Cannot resume: the table is from model {model} and profile {profile}.")
                yield line, row


def _records(stream: BinaryIO) -> Iterator[bytes]:
    """Finished CSV records. A file's name may hold a line end, which then stands between quotes."""
    record = b""
    for line in stream:
        record += line
        if record.endswith(b"\n") and record.count(b'"') % 2 == 0:
            yield record
            record = b""
