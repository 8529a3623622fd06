import csv
import io
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tbreader.common.spreadsheet import cell, csv_file, plain_text, table_file


@pytest.mark.parametrize(
    ("value", "written"),
    [
        ("003", '="003"'),
        ("12/24", '="12/24"'),
        ("1234567890123456789", '="1234567890123456789"'),
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("1203", "1203"),
        ("2024-05-07", "2024-05-07"),
        (-1.5, -1.5),
        (True, 1),
    ],
)
def test_excel_neither_runs_nor_changes_text(value, written):
    assert cell(value) == written


@given(st.text("01'=\"-@ e/é", max_size=6))
def test_written_text_reads_back(text):
    (row,) = csv.reader(io.StringIO(csv_file([[text, 1]]).decode("utf-8-sig")))
    assert plain_text(row[0]) == text


def test_a_csv_declares_its_accents():
    assert csv_file([["é"]]) == b"\xef\xbb\xbf\xc3\xa9\r\n"


def test_a_workbook_keeps_text_as_text():
    row = ["003", "=1+1", "Имя\x07", 2.5, None, date(2024, 5, 7)]
    sheet = openpyxl.load_workbook(io.BytesIO(table_file(Path("a.XLSX"), [row]))).active
    assert [written.value for written in sheet[1]][:5] == ["003", "=1+1", "Имя\ufffd", 2.5, None]
    assert [written.data_type for written in sheet[1]] == ["s", "s", "s", "n", "n", "d"]
