"""Writes tables that open right in Excel: accents show, IDs keep their zeros, and text is never run."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from tbreader.common.language import tr

ENCODING = "utf-8"
BYTE_ORDER_MARK = "\ufeff".encode()  # without it Excel misreads accents and other scripts
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
WORKBOOK_SUFFIX = ".xlsx"
COLUMN_WIDTHS = (10, 50)  # characters
SHEET_TITLE_LENGTH = 31  # Excel's limit

# Excel turns these into numbers or dates: 003, 12/24, 1E5, or an ID too long for a float.
_LOOKS_NUMERIC = re.compile(r"[0-9]+(?:[-/:.,eE][0-9]+)*")
_SURVIVES = re.compile(r"0|[1-9][0-9]{0,10}|[0-9]{4}-[0-9]{2}-[0-9]{2}")
_QUOTED_NUMBER = re.compile(f'="({_LOOKS_NUMERIC.pattern})"')
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_SHEET_TITLE = re.compile(r"[][\\*?:/]")

Rows = Iterable[Sequence[object]]


def _is_formula(text: str) -> bool:
    return text.lstrip(" '").startswith(FORMULA_STARTS)


def cell(value: object) -> object:
    """A value as a CSV holds it. A formula gets a leading apostrophe, and the ID 003 becomes ="003"."""
    if isinstance(value, bool):
        return int(value)
    if not isinstance(value, str):
        return value
    if _is_formula(value):
        return f"'{value}"
    if _LOOKS_NUMERIC.fullmatch(value) and not _SURVIVES.fullmatch(value):
        return f'="{value}"'
    return value


def plain_text(written: str) -> str:
    """The text that `cell` was given, from what it wrote."""
    if quoted := _QUOTED_NUMBER.fullmatch(written):
        return quoted[1]
    return written[1:] if written.startswith("'") and _is_formula(written) else written


def csv_bytes(rows: Rows) -> bytes:
    """CSV lines to add to a file. A file starts with BYTE_ORDER_MARK, as `csv_file` does."""
    text = io.StringIO()
    csv.writer(text).writerows(map(cell, row) for row in rows)
    return text.getvalue().encode(ENCODING, "surrogateescape")


def csv_file(rows: Rows) -> bytes:
    """A whole CSV file."""
    return BYTE_ORDER_MARK + csv_bytes(rows)


def xlsx_file(sheets: Mapping[str, Rows]) -> bytes:
    """A workbook with a sheet for each title. Each sheet's first row is bold."""
    from openpyxl import Workbook  # slow to import
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(_NOT_IN_SHEET_TITLE.sub(" ", title)[:SHEET_TITLE_LENGTH])
        table = [[_workbook_value(value) for value in row] for row in rows]
        for column, width in _widths(table).items():
            sheet.column_dimensions[get_column_letter(column)].width = width
        for number, row in enumerate(table):
            cells = [WriteOnlyCell(sheet, value) for value in row]
            for written, value in zip(cells, row, strict=True):
                if isinstance(value, str):
                    written.data_type = "s"  # or text that starts with "=" would be a formula
                if number == 0:
                    written.font = Font(bold=True)
            sheet.append(cells)
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


def table_file(path: Path, rows: Rows) -> bytes:
    """The content for a file of this name: a workbook for .xlsx, and otherwise CSV."""
    return xlsx_file({tr("Table"): rows}) if path.suffix.lower() == WORKBOOK_SUFFIX else csv_file(rows)


def _workbook_value(value: object) -> object:
    if isinstance(value, bool):
        return int(value)
    return _NOT_IN_XML.sub("\ufffd", str(value)) if isinstance(value, str) else value


def _widths(table: list[list[object]]) -> dict[int, int]:
    """By column number, from 1. A row of one cell is a title, and may overflow."""
    narrowest, widest = COLUMN_WIDTHS
    widths: dict[int, int] = {}
    for row in table:
        if len(row) > 1:
            for column, value in enumerate(row, 1):
                widths[column] = min(max(widths.get(column, narrowest), len(str(value)) + 2), widest)
    return widths
