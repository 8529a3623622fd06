# ruff: noqa: RUF001
"""Finds the columns of a lab's sheet, whatever the lab calls them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.exchange.table import Row, read_rows

# Patterns for a whole heading, as `table` names columns, less its small words. The best comes first.
_PATIENT = r"(?:patient|pt|client|paciente|utente|пациента?)"
_NUMBER = r"(?:id|no?|nr|num|number|numero|code|codigo|identifier|identifiant|identifica\w+|номер|код|ид)"
_RESULT = r"(?:results?|resultats?|resultados?|результаты?)"
_DATE = r"(?:date|fecha|data|дата)"
_ANY_TEST = r"(?:tb|mtb|мбт|lab|test(?:ed?)?|sputum|final|prueba|examen?|анализа?|теста?|исследования)"
_OTHER_DATES = r"birth|born|naiss|nacim|nasc|рожд|tr(?:eat|ait|at)|лечен|ray|film|radio|print|expir|hiv|vih"
_DATE_FORMAT = r"(?:_(?:[dmyjaдмг]{1,4}))*"
_HEADINGS = {
    "patient_id": (
        rf"{_PATIENT}_?{_NUMBER}|{_NUMBER}_?{_PATIENT}",
        r"id|pid|mrn|identifiant|identificador|ид",
        rf"(?:hospital|opd|medical_record)_{_NUMBER}|{_NUMBER}_(?:dossier|historia(?:_clinica)?|prontuario)",
        _PATIENT,
    ),
    "date": (
        rf"(?:{_RESULT}_{_DATE}|{_DATE}_(?:{_RESULT}|reported|результата)){_DATE_FORMAT}",
        rf"(?:{_ANY_TEST}_{_DATE}|{_DATE}_{_ANY_TEST}){_DATE_FORMAT}",
        rf"{_DATE}(?:_time)?{_DATE_FORMAT}",
        rf"(?:report|xpert)_(?:{_DATE}|time){_DATE_FORMAT}",
        rf"end_(?:{_DATE}|time){_DATE_FORMAT}",
        rf"(?:(?:collection|sample|specimen|start)_(?:{_DATE}|time)"
        rf"|{_DATE}_(?:collect\w+|received|sample|specimen|prelevement|muestra|coleta|сбора)){_DATE_FORMAT}",
        rf"(?!.*(?:{_OTHER_DATES}))(?:.*_)?(?:{_DATE}|day|reported|tested_on)(?:_.*)?",
    ),
    "rifampicin": (
        rf"(?:{_RESULT}_)?(?:(?:resist|устоичив)[^_]*_)?(?:rr|rif|rifampi[^_]+|риф[^_]*)"
        rf"(?:_(?:res|resist[^_]*|susceptibility|sensitivity))?(?:_(?:{_RESULT}|detected|status))?",
    ),
    "name": (rf"(?:{_PATIENT}_|full_)?(?:name|nom|nombre|nome|фио)(?:_{_PATIENT})?",),
    "test": (r"test|test_(?:type|name)|type_test|assay|method|methode|metodo|prueba|teste|тест|метод",),
}
_TESTS = {
    "Xpert": r"(?:gene_?)?xpert(?:_mtb)?(?:_rif)?(?:_ultra)?|mtb_rif|trm(?:_tb)?",
    "Truenat": r"truenat(?:_mtb)?(?:_plus)?",
    "LAMP": r"lamp",
    "LAM": r"(?:urine_)?(?:lf_)?lam",
    "Smear": r"(?:(?:afb|zn)_)?(?:smear(?:_microscopy)?|microscop\w[ea]?)|afb|baar|baciloscopia"
    r"|микроскопия|мазок",
    "Culture": r"culture|cultivo|cultura|посев",
    "": rf"(?:{_ANY_TEST}_)*{_RESULT}(?:_{_ANY_TEST})*|tb|mtb|мбт",
}
_BLIND_TO_RESISTANCE = ("Smear", "LAMP", "LAM")
_SMALL_WORDS = {"of", "the", "s", "de", "du", "d", "l", "la", "del", "do", "da", "a", "к"}
_REPEAT = re.compile(r"(?<![^_])(?:[1-9](?:st|nd|rd)?|repeat)(?![^_])|(?<=[^\W\d_])[1-9]$")  # Smear 2
_RESULT_OF = "result "  # then the test's name, if its heading gives one, and which repeat of it this is
_BEFORE_REPEAT = "#"


@dataclass(frozen=True)
class LabRow:
    """One test on the sheet, still in the lab's words. A line with several result columns gives several."""

    place: str
    patient_id: str
    name: str
    test: str
    result: str
    rifampicin: str
    date: str


def read_lab_sheet(path: Path) -> list[LabRow]:
    """Raises InputError unless it has columns for the patient's ID and a result."""
    rows = read_rows(path, _naming)
    if rows is None:
        raise InputError(
            tr(
                "{file} has no header line that names a patient ID and a result. Head those columns "
                "'Patient ID' and 'Result', and the column of dates 'Date'."
            ).format(file=path)
        )
    return [test for row in rows for test in _tests_of(row)]


def _naming(names: list[str]) -> list[str] | None:
    """Our names for the columns that we use, and none for the others."""
    headings = ["_".join(word for word in name.split("_") if word not in _SMALL_WORDS) for name in names]
    ours = list(map(_result_column, headings))
    has_result = any(ours)
    for name, patterns in _HEADINGS.items():
        for column in _best_columns(headings, patterns):
            ours[column] = name  # two that fit equally are refused, as two columns of one name
    return ours if has_result and "patient_id" in ours else None


def _result_column(heading: str) -> str:
    """Our name for a column of results, or none. A second smear is a column of its own."""
    repeat = _REPEAT.search(heading)
    plain = "_".join(filter(None, _REPEAT.sub("", heading).split("_")))
    for test, pattern in _TESTS.items():
        if re.fullmatch(rf"(?:{_RESULT}_)?(?:(?:sputum|tb)_)?(?:{pattern})(?:_{_RESULT})?", plain):
            return _RESULT_OF + test + (_BEFORE_REPEAT + repeat[0] if repeat else "")
    return ""


def _best_columns(headings: list[str], patterns: Iterable[str]) -> list[int]:
    for pattern in patterns:
        if columns := [column for column, heading in enumerate(headings) if re.fullmatch(pattern, heading)]:
            return columns
    return []


def _tests_of(row: Row) -> list[LabRow]:
    """A line without any result still gives one, so that it is counted."""
    columns = [column for column, text in row.cells.items() if column.startswith(_RESULT_OF) and text]
    return [_test_in(row, column) for column in columns or [_RESULT_OF]]


def _test_in(row: Row, column: str) -> LabRow:
    test = column.removeprefix(_RESULT_OF).partition(_BEFORE_REPEAT)[0]
    return LabRow(
        place=row.place,
        patient_id=row.text("patient_id"),
        name=row.text("name"),
        test=test or row.text("test"),
        result=row.text(column),
        rifampicin="" if test in _BLIND_TO_RESISTANCE else row.text("rifampicin"),
        date=row.text("date"),
    )
