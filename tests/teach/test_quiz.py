import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from tbreader.app.teach.case_set import Call, Case, CaseSet, as_outline, as_points
from tbreader.app.teach.marking import Marks
from tbreader.app.teach.quiz import Quiz
from tbreader.app.teach.sheet import mistakes_table, results_table, save_spreadsheet
from tbreader.common.errors import InputError
from tbreader.common.geometry import directions

FILM = np.array([[0, 0], [1000, 0], [1000, 1000], [0, 1000]])
LESION, MASS = (np.array(centre) + 60 * directions(16) for centre in ((300, 300), (700, 700)))
places = st.tuples(st.floats(-200, 1200), st.floats(-200, 1200)).map(np.array)


def marked(*points):
    marks = Marks(FILM)
    for point in points:
        marks.add(np.array(point))
    comparison = marks.compared_with([LESION], [MASS])
    return len(comparison.found), len(comparison.missed), len(comparison.stray)


def sit(quiz, trainee, act):
    quiz.start(trainee)
    while quiz.sitting:
        act(quiz.sitting.attempt.case)
        quiz.forward()


@pytest.fixture
def quiz(state, built_in):
    quiz = Quiz(state)
    quiz.use(built_in)
    return quiz


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([], (0, 1, 0)),
        ([(300, 300)], (1, 0, 0)),
        ([(370, 300)], (1, 0, 0)),  # just outside its wall
        ([(300, 300), (301, 301), (260, 300)], (1, 0, 0)),
        ([(700, 700)], (0, 1, 0)),
        ([(-5, 300), (500, 1100)], (0, 1, 0)),
        ([(500, 100), (503, 100)], (0, 1, 1)),
    ],
)
def test_only_a_mark_on_nothing_is_an_error(points, expected):
    assert marked(*points) == expected


@given(st.lists(places, max_size=8))
def test_clicking_everything_twice_changes_nothing(points):
    assert marked(*points, *points) == marked(*points)


def test_each_trainee_is_scored_on_calls_and_marks(quiz, built_in):
    def perfectly(case):
        for outline in as_points(case.lesions + case.spared):
            quiz.mark(outline.mean(axis=0))
        quiz.mark(np.array([1.0, 1.0]))  # the black corner
        quiz.call(case.answer)

    def carelessly(case):
        quiz.mark(np.array(case.film().size) / 2)  # the spine
        quiz.call(Call.OTHER if case.answer is Call.TB else Call.TB)

    sit(quiz, " Ada Example ", perfectly)
    sit(quiz, "Bo Sample", carelessly)
    count, lesions = len(built_in.cases), sum(len(case.lesions) for case in built_in.cases)
    with_tb = sum(case.answer is Call.TB for case in built_in.cases)
    assert 0 < with_tb < count and lesions >= with_tb
    assert results_table(quiz.finished)[1:] == [
        ["Ada Example", count, count, 0, 0, lesions, 0, 0],
        ["Bo Sample", count, 0, with_tb, count - with_tb, 0, lesions, count],
    ]
    missed = mistakes_table(quiz.finished)[1:]
    assert [line[:2] for line in missed] == [["Bo Sample", number + 1] for number in range(count)]


def test_a_case_needs_a_call_and_can_be_changed_until_the_end(quiz):
    with pytest.raises(InputError, match="name"):
        quiz.start("  ")
    quiz.start("Ada Example")
    first = quiz.sitting.attempt
    quiz.forward()
    assert quiz.sitting.attempt is first
    quiz.call(Call.NORMAL)
    quiz.mark(np.mean(first.case.chest, axis=0))
    quiz.forward()
    quiz.back()
    quiz.undo_mark()
    quiz.call(Call.TB)
    assert (first.call, first.marks.points, quiz.finished) == (Call.TB, [], [])


def test_neither_order_nor_size_tells_the_cases_apart(quiz, built_in):
    orders = set()
    for _ in range(5):
        quiz.start("Ada Example")
        orders.add(tuple(attempt.number for attempt in quiz.sitting.attempts))
    assert len(orders) > 1
    assert len({case.film().size for case in built_in.cases}) == 1


def test_marks_are_not_judged_where_nobody_outlined_the_disease(quiz):
    cases = [Case(as_outline(FILM), answer) for answer in (Call.TB, Call.NOT_TB, Call.NORMAL)]
    quiz.use(CaseSet("Unoutlined", tuple(cases)))

    def act(case):
        quiz.mark(np.array([500, 500]))
        quiz.call(Call.TB if case.answer is Call.TB else Call.NORMAL)

    sit(quiz, "Ada Example", act)
    assert mistakes_table(quiz.finished)[1:] == [["Ada Example", 3, "Normal", "Normal", 0, 1]]


def test_the_sheet_saves_for_excel_and_names_stay_text(state, quiz, tmp_path):
    sit(quiz, "=1+1 <b>Zoé</b>", lambda case: quiz.call(Call.NORMAL))
    assert quiz.unsaved
    quiz.save(tmp_path / "sheet.xlsx", save_spreadsheet)
    state.tasks.finish()
    assert not quiz.unsaved
    results, missed = load_workbook(tmp_path / "sheet.xlsx")
    assert (results["A2"].value, results["A2"].data_type) == ("=1+1 <b>Zoé</b>", "s")
    assert missed.max_row == 1 + len(quiz.case_set.cases)
    save_spreadsheet(tmp_path / "sheet.csv", "A set", quiz.finished)
    assert "'=1+1" in (tmp_path / "sheet.csv").read_text("utf-8-sig")


def test_a_failed_save_or_a_bad_pack_keeps_the_results(state, quiz, warnings, tmp_path):
    sit(quiz, "Ada Example", lambda case: quiz.call(Call.TB))
    (tmp_path / "bad.tbcases").write_text("not a pack")
    quiz.save(tmp_path / "no such folder" / "sheet.csv", save_spreadsheet)
    quiz.open(tmp_path / "bad.tbcases")
    state.tasks.finish()
    assert len(warnings) == 2 and quiz.unsaved and len(quiz.finished) == 1
