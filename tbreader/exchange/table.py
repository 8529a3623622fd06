"""Tables as spreadsheets save them."""

import csv
import io
import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from tbreader.common.errors import InputError

SEPARATORS = ",;\t|"
MAX_BYTES = 200_000_000
HEADER_WITHIN = 30  # lines
YES = {"1", "1.0", "1,0", "1.00", "yes", "y", "true", "positive", "pos", "+"}
NO = {"0", "0.0", "0,0", "0.00", "no", "n", "false", "negative", "neg"}
UNKNOWN = {"", "na", "n/a", "#n/a", "nan", "null", "?", "unknown", "pending", "not tested"}


@dataclass(frozen=True)
class Row:
    where: str  # the file and line, for messages
    cells: dict[str, str]

    def text(self, column: str) -> str:
        return self.cells.get(column, "")

    def flag(self, column: str) -> bool | None:
        word = self.text(column).lower()
        if word in UNKNOWN:
            return None
        if word not in YES | NO:
            raise self._error(column, "write 1 or yes, 0 or no, or leave it empty")
        return word in YES

    def number(self, column: str) -> float | None:
        """No column has values in the thousands, so a comma is a decimal mark."""
        word = self.text(column).lower()
        if word in UNKNOWN:
            return None
        try:
            value = float(word.replace(",", "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self._error(column, "write a number or leave it empty")
        return value

    def _error(self, column: str, advice: str) -> InputError:
        return InputError(f"{self.where}: {column} is '{self.text(column)}'; {advice}.")


def _name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().lower())


def _find_header(lines: list[str], required: Collection[str]) -> tuple[int, str] | None:
    for number, line in enumerate(lines[:HEADER_WITHIN]):
        for separator in sorted(SEPARATORS, key=line.count, reverse=True):
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if set(required) <= set(map(_name, cells)):
                return number, separator
    return None


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB for a table.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from error


def _rows(path: Path, required: Collection[str]) -> list[Row]:
    lines = io.StringIO(_text(path)).readlines()
    header = _find_header(lines, required)
    if header is None:
        raise InputError(f"{path} has no header line with the columns: {', '.join(required)}.")
    start, separator = header
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    names = [_name(cell) for cell in next(reader)]
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"{path} has two columns named {twice[0]}.")
    rows = []
    for cells in reader:
        where, values = f"{path}, line {start + reader.line_num}", [cell.strip() for cell in cells]
        if any(values[len(names) :]):
            raise InputError(f"{where}: there are more cells than the header has columns.")
        if any(values):
            rows.append(Row(where, dict(zip(names, values, strict=False))))
    return rows


def read_table(path: Path, required: Collection[str]) -> list[Row]:
    """The non-empty rows below the first line that has all the required column names."""
    try:
        return _rows(path, required)
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV table: {error}.") from error
