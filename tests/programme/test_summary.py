import json
import zipfile
from datetime import date, datetime, timedelta

import numpy as np
import openpyxl
import pypdf
import pytest
from screening import MAY_6, film, result, screen

from tbreader.app.month import usual_periods
from tbreader.cli.main import main
from tbreader.common.codes import DriftCode
from tbreader.register.care import LabResult, Result, TreatmentStart
from tbreader.register.cascade import Period
from tbreader.register.drift import Exposure, drift_warnings
from tbreader.register.records import Tick
from tbreader.reports.summary import Grouping, stages, summarise

MAY, JUNE = Period(date(2024, 5, 1), date(2024, 5, 31)), Period(date(2024, 6, 1), date(2024, 6, 30))
BORN = date(1984, 1, 1)


def counts(register, period):
    return [people for _, people in stages(summarise(register, period).total)]


@pytest.fixture
def clinic(register):
    """Seven people in May, one of them with a retake, and one in June."""
    late = date(2024, 6, 3)
    *_, coughing = screen(
        register,
        film("1", score=90.0, born=BORN, care=[result(True), result(False), TreatmentStart(late)]),
        film("1", date(2024, 5, 7), score=80.0, born=BORN),
        film("2", date(2024, 5, 31), score=70.0, sex="M", care=[result(True, late)]),
        film("3", score=60.0, age=65.0, care=[LabResult(MAY_6, Result.INVALID)]),
        film("4", age=None, sex="", care=[result(False)]),
        film("5", age=4.9),
        film("6"),
        film("7", late, score=99.0),
        film("8", sex="M"),
    )
    register.people.set_tick(coughing, Tick.COUGH, True)
    return register


def test_it_counts_people_by_the_day_of_their_film(clinic):
    assert counts(clinic, MAY) == [7, 4, 3, 2, 1]
    assert counts(clinic, JUNE) == [1, 1, 0, 0, 0]
    total = summarise(clinic, Period()).total
    assert (total.screened, total.number_needed_to_screen, total.flagged_not_tested) == (8, 4.0, 3)
    assert (total.undecided, total.confirmed_not_treated) == (1, 1)


def test_groups_add_up(clinic):
    summary = summarise(clinic, MAY)
    by_age = {age: cascade.screened for (age, _), cascade in summary.groups(Grouping.AGE).items()}
    assert {age: people for age, people in by_age.items() if people} == {
        "0-4": 1,
        "35-44": 4,
        "65+": 1,
        "unknown": 1,
    }
    for grouping in Grouping:
        assert sum(cascade.tested for cascade in summary.groups(grouping).values()) == 3


def test_a_later_screening_does_not_change_an_earlier_month(register):
    june = date(2024, 6, 20)
    screen(register, film("1", born=BORN), film("1", june, score=90.0, born=BORN, care=[result(True, june)]))
    assert (counts(register, MAY), counts(register, JUNE)) == ([1, 0, 0, 0, 0], [1, 1, 1, 1, 0])
    assert counts(register, Period()) == [1, 1, 1, 1, 0]


def test_a_film_during_treatment_is_no_second_case(register):
    care = [result(True), TreatmentStart(MAY_6)]
    screen(register, film("1", score=90.0, born=BORN, care=care), film("1", date(2024, 6, 20), born=BORN))
    assert (counts(register, MAY), counts(register, JUNE)) == ([1, 1, 1, 1, 1], [1, 0, 0, 0, 0])


def test_the_command_saves_forms_that_name_nobody(clinic, tmp_path, capsys, qapp):
    pdf, xlsx = tmp_path / "may.pdf", tmp_path / "may.xlsx"
    words = ["register", "summary", "--json", "--to", "2024-05-31", "--pdf", str(pdf), "--xlsx", str(xlsx)]
    assert main(words) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [printed[key] for key in ("screened", "flagged", "tested", "confirmed", "treated")] == [
        7,
        4,
        3,
        2,
        1,
    ]
    (page,) = pypdf.PdfReader(pdf).pages
    text = " ".join(page.extract_text().split())
    assert "Everyone 7 4 3 2 1 3.5" in text and "Person" not in text and page.images
    assert list(openpyxl.load_workbook(xlsx)["By sex"].values)[-1] == ("Everyone", 7, 4, 3, 2, 1, 3.5)
    with zipfile.ZipFile(xlsx) as workbook:
        assert not any(b"Person" in workbook.read(name) for name in workbook.namelist())


def test_an_empty_register_and_dates_the_wrong_way_round(data_folder, capsys):
    assert main(["register", "summary"]) == 0
    assert not data_folder.exists()
    assert main(["register", "summary", "--from", "2024-06-01", "--to", "2024-05-01"]) == 2
    assert "after the last" in capsys.readouterr().err


def test_the_usual_periods_cross_the_new_year():
    periods = usual_periods(date(2024, 1, 31))
    assert periods["Last month"] == Period(date(2023, 12, 1), date(2023, 12, 31))
    assert periods["Last quarter"] == Period(date(2023, 10, 1), date(2023, 12, 31))
    assert periods["This quarter"] == Period(date(2024, 1, 1), date(2024, 3, 31))


def unit_films(rng, count, first=0, unit="Van", model="m1", shift=0.0, poor=0.04):
    """Five films a day, with one abnormal in ten. `shift` is in log odds."""
    log_odds = rng.normal(-2, 0.8, count) + 4 * (rng.random(count) < 0.1) + shift
    return [
        Exposure(
            MAY_6 + timedelta(days=number // 5),
            datetime.min + timedelta(minutes=number),
            str(number),
            unit,
            model,
            "default",
            100 / (1 + np.exp(-value)),
            rng.random() < poor,
        )
        for number, value in enumerate(log_odds, first)
    ]


def test_a_steady_unit_is_seldom_warned_about():
    rng = np.random.default_rng(0)
    assert sum(bool(drift_warnings(unit_films(rng, 400), Period())) for _ in range(100)) <= 1


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"shift": 1.2}, DriftCode.SCORES_HIGHER),
        ({"shift": -1.2}, DriftCode.SCORES_LOWER),
        ({"poor": 0.4}, DriftCode.POOR_PICTURES),
    ],
)
def test_only_the_unit_that_changed_is_named(change, code):
    rng = np.random.default_rng(1)
    films = [
        *unit_films(rng, 340, unit="Hall", shift=1.5),
        *unit_films(rng, 300),
        *unit_films(rng, 40, 300, **change),
    ]
    (warning,) = drift_warnings(films, Period())
    assert warning.matches(code) and warning.words().startswith("Van:")
    assert not drift_warnings(films, MAY)


def test_new_models_are_not_drift():
    rng = np.random.default_rng(2)
    assert not drift_warnings(
        [*unit_films(rng, 300), *unit_films(rng, 60, 300, model="m2", shift=2)], Period()
    )


def test_the_summary_warns_of_drift(register):
    days = [MAY_6 + timedelta(days=number) for number in range(90)]
    screen(register, *(film(f"P{day}", day, score=10.0 if day < days[60] else 40.0) for day in days))
    (warning,) = summarise(register, Period()).warnings
    assert warning.values == {"unit": "Van", "films": 30, "now": 40, "before": 10}
