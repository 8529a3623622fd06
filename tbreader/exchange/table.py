"""Tables as people keep them: CSV or Excel, with titles above the header."""

import math
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from tbreader.common.ages import UnreadableAge, parse_age
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.common.text import folded
from tbreader.exchange.lab_wording import Said, Wording, read_result
from tbreader.exchange.table_files import HEADER_WITHIN, Line, read_sheets

TOTALS = {"total", "totals", "grand total", "итого", "всего"}

# Gets a line's cells as column names. Returns the names to read the columns by, or None if it is no header.
Naming = Callable[[list[str]], list[str] | None]


@dataclass(frozen=True)
class Row:
    """One line of a table, by column name."""

    path: Path
    sheet: str  # empty unless the workbook has several
    line: int
    cells: dict[str, str]

    @property
    def place(self) -> str:
        """Where the row is in its file."""
        if self.sheet:
            return tr("sheet {sheet}, line {line}").format(sheet=self.sheet, line=self.line)
        return tr("line {line}").format(line=self.line)

    def text(self, column: str) -> str:
        """Empty where the table has no such column."""
        return self.cells.get(column, "")

    def flag(self, column: str) -> bool | None:
        """Yes or no, also in a lab's words. None for a blank, awaited or invalid result."""
        wording = read_result(self.text(column))
        if wording is None:
            raise self._bad_cell(column, tr("Write positive, negative or invalid, or leave it empty."))
        return wording.is_positive

    def number(self, column: str) -> float | None:
        """No column has values in the thousands, so a comma is a decimal mark."""
        if self._is_blank(column):
            return None
        try:
            value = float(self.text(column).replace(",", "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self._bad_cell(column, tr("Write a number or leave it empty."))
        return value

    def age(self, column: str) -> float | None:
        """In years."""
        try:
            return None if self._is_blank(column) else parse_age(self.text(column))
        except UnreadableAge as error:
            raise self._bad_cell(column, tr("Write an age such as 34 or 18 months.")) from error

    def error(self, cause: str) -> InputError:
        """An error that names this row."""
        return InputError(f"{self.path}, {self.place}: {cause}")

    def _is_blank(self, column: str) -> bool:
        return read_result(self.text(column)) == Wording(Said.NOTHING)

    def _bad_cell(self, column: str, advice: str) -> InputError:
        cause = tr("{column} is '{value}'.").format(column=column, value=self.text(column))
        return self.error(f"{cause} {advice}")


def read_table(path: Path, required: Collection[str]) -> list[Row]:
    """The non-empty rows below the first line that has all the required column names."""
    rows = read_rows(path, lambda names: names if set(required) <= set(names) else None)
    if rows is None:
        raise InputError(
            tr("{file} has no header line with the columns: {columns}.").format(
                file=path, columns=", ".join(required)
            )
        )
    return rows


def read_rows(path: Path, naming: Naming) -> list[Row] | None:
    """The non-empty rows of every sheet in which `naming` finds a header. None if it finds none."""
    sheets = read_sheets(path, lambda cells: naming(_names(cells)) is not None)
    tables = []
    for sheet, lines in sheets.items():
        for place, line in enumerate(lines[:HEADER_WITHIN]):
            if names := naming(_names(line.cells)):
                tables.append(_rows(path, sheet if len(sheets) > 1 else "", names, lines[place:]))
                break
    return [row for table in tables for row in table] if tables else None


def _names(cells: list[str]) -> list[str]:
    """`Patient ID:` becomes patient_id."""
    return [re.sub(r"\W+", "_", folded(cell)).strip("_") for cell in cells]


def _rows(path: Path, sheet: str, names: list[str], lines: list[Line]) -> Iterator[Row]:
    header, *body = lines
    for name in names:
        if name and names.count(name) > 1:
            raise InputError(tr("{file} has two columns named {column}.").format(file=path, column=name))
    for number, cells in body:
        row = Row(path, sheet, number, dict(zip(names, cells, strict=False)))
        if any(cells[len(names) :]):
            raise row.error(tr("there are more cells than the header has columns."))
        is_header_or_total = (
            cells == header.cells or folded(next(filter(None, cells), "")).rstrip(":") in TOTALS
        )
        if any(cells) and not is_header_or_total:
            yield row
