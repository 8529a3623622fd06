import json
from datetime import date, datetime

import pytest
from screening import MAY_6, film, screen

from tbreader.cli.main import main
from tbreader.common.codes import LabCode
from tbreader.common.errors import InputError
from tbreader.common.spreadsheet import xlsx_file
from tbreader.exchange.lab_dates import DateOrder
from tbreader.exchange.lab_import import OrderNeeded, carry_out, plan_import
from tbreader.register.care import LabResult, Result, Rifampicin, SampleSent

HEADER = "Patient ID;Result;Date"
MAY_7, JULY_5 = date(2024, 5, 7), date(2024, 7, 5)


def added(plan):
    return [(match.patient_id, match.record) for match in plan.new]


def reasons(plan):
    return {row.patient_id: reason.code for row, reason in plan.left_out}


def test_a_sheet_is_added_once(register, sheet):
    (film_id,) = screen(register, film("003"))
    path = sheet(HEADER, "003;MTB detected;07/05/2024", "003;MTB DETECTED;07/05/2024")
    assert carry_out(register, plan_import(register, path)) == 1
    assert register.film(film_id).person.care == (LabResult(MAY_7, Result.POSITIVE),)
    revision, again = register.revision(), plan_import(register, path)
    assert (carry_out(register, again), len(again.known), register.revision()) == (0, 2, revision)


@pytest.mark.parametrize(
    ("lines", "encoding"),
    [
        (
            ["Laboratoire, mai", "", "N° du patient;Résultat;Date du résultat", "3;MTB détecté;7/5/24"],
            "cp1252",
        ),
        (["ID;Result;Birth date;Date sent back", "003;pos;01/01/1980;07/05/2024"], "utf-8"),
        (["Код пациента;Результат;Дата", "003;МБТ обнаружены;07.05.2024"], "cp1251"),
        (["Fecha\tID del paciente\tResultado", "07/05/2024\t003\tDetectado"], "utf-16"),
        (["ID,PatientID,Date of birth,HIV result,TB result,Date", "9,003,1/1/80,neg,pos,45419"], "utf-8-sig"),
        (
            ["Hospital No;Test Result;Start Time;End Time", "003;pos;06/05/2024 23:10;07/05/2024 00:40"],
            "utf-8",
        ),
        (["Patient ID,Result,Date (dd/mm/yyyy)", '"=""003""",pos,07/05/2024'], "utf-8"),
    ],
)
def test_sheets_as_labs_keep_them(register, sheet, lines, encoding):
    screen(register, film("003"), film("9"))
    plan = plan_import(register, sheet(*lines, encoding=encoding))
    assert added(plan) == [("003", LabResult(MAY_7, Result.POSITIVE))]


def test_a_workbook_with_a_tab_a_month_and_several_tests(register, tmp_path):
    screen(register, film("003"), film("004"))
    header = ["Patient No.", "Xpert result", "RIF resistance", "Smear", "Date"]
    may = [["District lab"], [], header, [3, "MTB detected", "Detected", "neg", datetime(2024, 5, 7, 9)]]
    july = [header, [4, "pending", None, None, JULY_5], [5, None, None, None, None]]
    (tmp_path / "lab.xlsx").write_bytes(xlsx_file({"Notes": [["x"]], "May": may, "July": july}))
    plan = plan_import(register, tmp_path / "lab.xlsx")
    assert added(plan) == [
        ("003", LabResult(MAY_7, Result.POSITIVE, "Xpert", Rifampicin.RESISTANT)),
        ("003", LabResult(MAY_7, Result.NEGATIVE, "Smear")),
        ("004", SampleSent(JULY_5)),
    ]
    assert [row.place for row in plan.blank] == ["sheet July, line 3"]


def test_no_column_of_results_is_passed_over(register, sheet):
    screen(register, film("003"), film("004"))
    header = "Patient ID;Smear 1;2nd smear;Sputum Xpert result;Repeat Xpert;Urine LAM;RIF resistance detected"
    plan = plan_import(register, sheet(header, "003;neg;2+;;;pos;", "004;;;invalid;MTB detected;;"))
    assert [(patient_id, record.test, record.result) for patient_id, record in added(plan)] == [
        ("003", "Smear", Result.NEGATIVE),
        ("003", "Smear", Result.POSITIVE),
        ("003", "LAM", Result.POSITIVE),
        ("004", "Xpert", Result.INVALID),
        ("004", "Xpert", Result.POSITIVE),
    ]
    ((_, record),) = added(plan_import(register, sheet(header, "003;;;MTB detected;;;yes")))
    assert record.rifampicin is Rifampicin.RESISTANT


def test_nobody_is_guessed_at(register, sheet):
    twins = [film("77", name="Test One"), film("77", name="Test Two")]
    screen(register, *twins, film("003"), film("3"), film("05"), film("005"), film("008"))
    plan = plan_import(register, sheet(HEADER, *(f"{text};neg;2024-05-07" for text in (77, 3, 5, 8, 99, ""))))
    assert [patient_id for patient_id, _ in added(plan)] == ["008"]
    several, nobody = LabCode.SEVERAL.key, LabCode.NOBODY.key
    assert reasons(plan) == {"77": several, "3": several, "5": several, "99": nobody, "": nobody}


def test_a_sheet_that_keeps_zeros_tells_3_from_003(register, sheet):
    screen(register, film("003"), film("3"))
    plan = plan_import(register, sheet(HEADER, "003;pos;2024-05-07", "3;neg;2024-05-07", "03;neg;2024-05-07"))
    assert [(patient_id, record.positive) for patient_id, record in added(plan)] == [
        ("003", True),
        ("3", False),
    ]


def test_another_persons_name_keeps_a_result_out(register, sheet):
    screen(register, *(film(number, name="Mohammed Testman") for number in "123"))
    rows = ["1;Muhamed T.;neg", "2;Grace Sample;neg", "3;Мохаммед;neg"]
    assert reasons(plan_import(register, sheet("ID;Name;Result", *rows))) == {"2": LabCode.OTHER_NAME.key}


@pytest.mark.parametrize(
    ("taken", "other_date", "day"),
    [
        (date(2024, 1, 1), "13/05/2024", MAY_7),
        (date(2024, 1, 1), "05/13/2024", JULY_5),
        (MAY_6, "", MAY_7),
        (date(2024, 6, 20), "", JULY_5),
    ],
)
def test_the_column_and_the_films_settle_the_order(register, sheet, taken, other_date, day):
    screen(register, film("1", taken))
    plan = plan_import(register, sheet(HEADER, "1;neg;07/05/2024", f"99;neg;{other_date}"))
    assert plan.new[0].record.day == day


@pytest.mark.parametrize(
    ("taken", "others"),
    [
        (date(2024, 1, 1), []),
        (None, []),
        (MAY_6, ["9;neg;13/05/2024", "9;neg;05/14/2024"]),
        (MAY_6, ["2;neg;07/05/2024"]),
    ],
)
def test_an_unsettled_order_is_asked_about(register, sheet, taken, others):
    screen(register, film("1", taken), film("2", date(2024, 7, 4)))
    path = sheet(HEADER, "1;neg;07/05/2024", *others)
    with pytest.raises(OrderNeeded, match=r"07/05/2024 \(line 2\)"):
        plan_import(register, path)
    assert plan_import(register, path, DateOrder.MONTH_FIRST).new[0].record.day == JULY_5


def test_unclear_rows_are_listed_and_the_others_taken(register, sheet):
    screen(register, *map(film, "123456"))
    rows = [
        "1;maybe;;",
        "2;neg;soon;",
        "3;neg;2099-01-01;",
        "4;neg;;resistant",
        "5;neg;2001-01-01;",
        "6;trace;;",
    ]
    plan = plan_import(register, sheet(HEADER + ";RIF", *rows))
    codes = ("RESULT_UNCLEAR", "DATE_UNCLEAR", "DATE_IN_FUTURE", "RESISTANCE_UNCLEAR", "DATE_TOO_OLD")
    assert list(reasons(plan).values()) == [LabCode[name].key for name in codes]
    assert added(plan) == [("6", LabResult(MAY_6, Result.TRACE))]


def test_an_old_undated_sheet_does_not_clear_a_new_film(register, sheet):
    born = date(1980, 1, 1)
    screen(register, film("1", born=born))
    path = sheet("ID;Result", "1;negative")
    carry_out(register, plan_import(register, path))
    (new,) = screen(register, film("1", date(2025, 5, 6), score=90.0, born=born))
    assert carry_out(register, plan_import(register, path)) == 0
    assert register.film(new).answer.step == "test"
    assert reasons(plan_import(register, sheet("ID;Result", "1;pos"))) == {"1": LabCode.DATE_NEEDED.key}


@pytest.mark.parametrize(
    ("header", "cause"), [("Sample ID;Result;Date", "no header line"), ("ID;Result;Result", "two columns")]
)
def test_a_sheet_without_clear_columns_is_refused(register, sheet, header, cause):
    with pytest.raises(InputError, match=cause):
        plan_import(register, sheet(header, "1;neg;neg"))


def test_the_command_asks_for_the_order_and_lists_what_it_leaves_out(register, sheet, capsys):
    screen(register, film("1", date(2024, 1, 1)))
    command = ["register", "results", str(sheet(HEADER, "1;pos;07/05/2024", "42;neg;07/05/2024"))]
    assert main(command) == 2
    assert "--dates day-first" in capsys.readouterr().err
    assert main([*command, "--dates", "day-first", "--dry-run"]) == 0
    assert "line 3: ID '42'" in capsys.readouterr().out
    assert main([*command, "--dates", "day-first", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["added"], [row["patient_id"] for row in printed["left_out"]]) == (1, ["42"])
