"""The lines of a CSV file or of a workbook's sheets, as text."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.common.spreadsheet import plain_text

SEPARATORS = ",;\t|"
ENCODINGS = ["utf_16", "cp1252", "cp1251"]  # what else Excel saves in our five languages
ANY_TEXT = 10  # charset_normalizer's limit on disorder, set so that it never gives up on a table
MAX_BYTES = 200_000_000  # also for a workbook, once unpacked
MAX_CELLS = 20_000_000  # from a sheet's first cell to its last, which calamine holds in memory
HEADER_WITHIN = 30  # lines
ZIP_START, OLD_EXCEL_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LAST_CELL = re.compile(rb'dimension ref="\w+:([A-Z]+)(\d+)"')
_LAST_CELL_WITHIN = 4096  # bytes


class Line(NamedTuple):
    number: int  # as an editor or Excel shows it
    cells: list[str]


def read_sheets(path: Path, is_header: Callable[[list[str]], bool]) -> dict[str, list[Line]]:
    """Each visible sheet's lines, by its name. A CSV file is one sheet without a name.

    Its separator is the one under which `is_header` accepts one of its first lines.
    """
    try:
        if path.stat().st_size > MAX_BYTES:
            raise _too_large(path)
        content = path.read_bytes()
    except OSError as error:
        raise InputError(
            tr("Cannot read {file}: {cause}.").format(file=path, cause=error.strerror)
        ) from error
    if content.startswith((ZIP_START, OLD_EXCEL_START)):
        return _workbook_sheets(path, content)
    lines = _text_lines(path, content)
    return {"": list(_csv_lines(path, lines, _separator(lines, is_header)))}


def _too_large(path: Path) -> InputError:
    return InputError(
        tr("{file} is over the limit for a table: {megabytes} MB, or {cells} million cells.").format(
            file=path, megabytes=MAX_BYTES // 10**6, cells=MAX_CELLS // 10**6
        )
    )


def _text_lines(path: Path, content: bytes) -> list[str]:
    try:
        text = content.decode("utf-8-sig")  # what is valid UTF-8 is never left to a guess
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes  # slow to import

        best = from_bytes(content, cp_isolation=ENCODINGS, threshold=ANY_TEXT).best()
        text = str(best or "")
    if "\0" in text or (content and not text):
        raise InputError(tr("{file} is not a table. Save it as .xlsx or as 'CSV UTF-8'.").format(file=path))
    return io.StringIO(f"{text}\n", newline=None).readlines()


def _separator(lines: list[str], is_header: Callable[[list[str]], bool]) -> str:
    start = "".join(lines[:HEADER_WITHIN])[: csv.field_size_limit()]
    commonest_first = sorted(SEPARATORS, key=start.count, reverse=True)
    for separator in commonest_first:
        reader = csv.reader(io.StringIO(start), delimiter=separator, skipinitialspace=True)
        if any(map(is_header, reader)):
            return separator
    return commonest_first[0]


def _csv_lines(path: Path, lines: list[str], separator: str) -> Iterator[Line]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    done = 0
    try:
        for cells in reader:
            if any("\n" in cell for cell in cells):
                _check_quotes(lines[done : reader.line_num], separator)
            yield Line(done + 1, [plain_text(cell.strip()) for cell in cells])
            done = reader.line_num
    except csv.Error as error:
        raise InputError(
            tr('{file}, line {line}: a quote (") is opened and not closed. Close it or remove it.').format(
                file=path, line=done + 1
            )
        ) from error


def _check_quotes(lines: list[str], separator: str) -> None:
    """Raises csv.Error unless these lines are one row, with line breaks inside a quoted cell.

    A stray quote further down can close an unclosed one. Then the lines between look like whole rows.
    """
    (cells,) = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    if sum(line.count(separator) >= len(cells) - 1 for line in lines) > 1:
        raise csv.Error("whole rows inside one cell")


def _workbook_sheets(path: Path, content: bytes) -> dict[str, list[Line]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if content.startswith(ZIP_START):
            _check_unpacked_size(path, content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [
            sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible
        ]
        sheets = {name: workbook.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names}
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            tr("{file} is damaged, has a password, or is not a workbook. Save it again as .xlsx.").format(
                file=path
            )
        ) from error
    return {
        name: [Line(number, list(map(_cell_text, row))) for number, row in enumerate(rows, 1)]
        for name, rows in sheets.items()
    }


def _check_unpacked_size(path: Path, content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise _too_large(path)
        for member in archive.infolist():
            with archive.open(member) as stream:
                last_cell = _LAST_CELL.search(stream.read(_LAST_CELL_WITHIN))
            if last_cell and _column_number(last_cell[1]) * int(last_cell[2]) > MAX_CELLS:
                raise _too_large(path)


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _cell_text(value: object) -> str:
    """A date is written year first, so that nobody has to ask for its order."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return value.date().isoformat()
    return plain_text(str(value).strip())
