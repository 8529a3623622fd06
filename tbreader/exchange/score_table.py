"""The CSV that `tbreader score` writes a row at a time, and can resume."""

import csv
import sys
from pathlib import Path
from typing import BinaryIO

from tbreader.common.errors import InputError
from tbreader.engine.scoring.profiles import Profile
from tbreader.engine.subscores.registry import MEANINGS
from tbreader.exchange.spreadsheet import ENCODING, cell, csv_bytes
from tbreader.reports.results import Result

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
HEADER = (*FIELDS, "cavities_accepted", *MEANINGS)


class ScoreTable:
    def __init__(self, path: Path, profile: Profile, resume: bool) -> None:
        self.statuses: dict[str, str] = {}  # of the rows already there, by `key`
        whole = 0
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as stream:
                if not csv_bytes([HEADER]).startswith(stream.read(len(",".join(FIELDS)))):
                    raise InputError(f"{path} exists and is not a tbreader score table. Choose another name.")
                stream.seek(0)
                whole = self._read_rows(stream, profile) if resume else 0
        self._stream = path.open("r+b" if whole else "wb")
        if whole:
            self._stream.truncate(self._stream.seek(whole))
        else:
            self._stream.write(csv_bytes([HEADER]))

    @staticmethod
    def key(film: Path) -> str:
        return str(cell(str(film)))

    def _read_rows(self, stream: BinaryIO, profile: Profile) -> int:
        """Returns where the last whole row ends; an interruption may have cut the next."""
        whole = 0
        lines = (
            line.decode(ENCODING, "surrogateescape")
            for line in iter(stream.readline, b"")
            if line.endswith(b"\n")
        )
        for values in csv.reader(lines):
            if len(values) != len(HEADER):
                if stream.read(1):
                    raise InputError("Cannot resume: the table was edited, or is from another version.")
                break
            row = dict(zip(HEADER, values, strict=True))
            if whole and (row["model"], row["profile"]) != (profile.model, profile.name):
                raise InputError(
                    f"Cannot resume: the table is from model {row['model']} and profile {row['profile']}."
                )
            if whole:
                self.statuses[row["file"]] = sys.intern(row["status"])
            whole = stream.tell()
        return whole

    def add(self, result: Result) -> None:
        fields = ["; ".join(value) if isinstance(value, list) else value for value in map(result.get, FIELDS)]
        cavities = sum(cavity["accepted"] for cavity in result["cavities"]) if result["subscores"] else None
        self._stream.write(csv_bytes([[*fields, cavities, *map(result["subscores"].get, MEANINGS)]]))
        self._stream.flush()

    def close(self) -> None:
        self._stream.close()
