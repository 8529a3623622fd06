import shutil

import numpy as np
import pytest
from nurse import Nurse, choosing, typing, wait_until
from pypdf import PdfReader
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel
from trainer import click, click_film, drag, sit_quiz, trace, turn_to

from tbreader.app.teach.case_set import Call
from tbreader.app.viewing.drawing import Style
from tbreader.common.geometry import directions
from tbreader.gui.teach.builder_page import BuilderPage
from tbreader.gui.teach.film_page import FilmPage
from tbreader.gui.teach.population_page import PopulationPage
from tbreader.gui.teach.quiz_page import QuizPage
from tbreader.gui.teach.ring_page import RingPage
from tbreader.gui.teach.signs_page import SignsPage
from tbreader.gui.teach.threshold_page import ThresholdPage


@pytest.fixture
def window(open_window):
    return open_window("teach")


def drawn(viewer):
    return set(viewer.view.drawing.outlines)


def visible_words(widget):
    texts = [
        part.text()
        for kind in (QLabel, QAbstractButton)
        for part in widget.findChildren(kind)
        if part.isVisible()
    ]
    return texts + [box.currentText() for box in widget.findChildren(QComboBox) if box.isVisible()]


def test_dragging_the_threshold_crosses_people_out_and_the_default_stays_marked(window):
    page = turn_to(window, ThresholdPage)
    usual, default = page.crowd.icons.counts, page.screening.default
    drag(page.hills, 100)
    assert sum(page.crowd.icons.counts) == 1000 and page.crowd.icons.counts[1] > usual[1]
    assert page.hills.plot.default == default and "✓" in page.guide.drag_cue.text()
    click(page.reset)
    assert page.crowd.icons.counts == usual and window.state.profile.threshold == default


def test_each_lesson_fits_a_small_screen_and_leads_to_the_next(window, qtbot):
    for kind in (ThresholdPage, RingPage, SignsPage):
        assert isinstance(window.workspace.page, kind)
        guide = turn_to(window, kind).guide
        for step in guide.lesson.steps:
            click(guide.show_me)
            click(guide.choices[step.question.right])
            qtbot.wait(20)
            assert guide.lesson.reached and step.question.because in guide.feedback.text()
            assert guide.scrolling.verticalScrollBar().maximum() == 0, step.title
            click(guide.next)
    assert isinstance(window.workspace.page, QuizPage)


def test_the_ring_lessons_drags_change_the_contours_on_the_film(window):
    page = turn_to(window, RingPage)
    assert Style.TRUE in drawn(page.viewer) and not drawn(page.viewer) & {Style.MISSED, Style.FALSE}
    drag(page.charts["gicov"], page.scene.losing["gicov"])
    assert Style.MISSED in drawn(page.viewer)
    page.lesson.go_to(2)
    for limit, threshold in page.scene.admitting.items():
        drag(page.charts[limit], threshold)
    assert {Style.TRUE, Style.FALSE} <= drawn(page.viewer)


def test_the_quiz_says_the_same_of_every_case_and_ends_with_the_missed_ones(window, tmp_path):
    page = turn_to(window, QuizPage)
    page.quiz.start("Ada Example")
    screens = set()
    for _ in page.quiz.case_set.cases[1:]:
        assert drawn(page.sitting.viewer) == set()
        screens.add(tuple(text for text in visible_words(window) if text != page.sitting.title.text()))
        click(page.sitting.calls[Call.NORMAL])
        click(page.sitting.next)
    assert len(screens) == 1
    page.quiz.abandon()
    first = page.quiz.case_set.cases[0]
    sit_quiz(page, "<b>Zoé</b>", lambda case: case is first, Call.OTHER)
    results = page.results
    assert (results.results.rowCount(), results.missed.rowCount()) == (1, 1)
    results.missed.selectRow(0)
    assert drawn(results.viewer) == {Style.MISSED}
    Nurse(window).with_dialogs(page.saving[0].click, choosing(tmp_path / "sheet.pdf"))
    wait_until(lambda: not page.quiz.unsaved)
    (sheet,) = PdfReader(tmp_path / "sheet.pdf").pages
    text = " ".join(sheet.extract_text().split())
    assert "<b>Zoé</b>" in text and "Case 1, above: TB" in text and len(sheet.images) == 1


def test_a_set_is_built_from_dropped_films_and_reaches_the_quiz_as_a_locked_pack(window, films, qtbot):
    page = turn_to(window, BuilderPage)
    window.open_paths([films])
    turn_to(window, BuilderPage)
    assert page.cases.count() == 2 and "c.dcm" in page.problem.text()
    qtbot.keyClicks(page.title, "Two films")
    click(page.save)
    assert "no answer" in page.problem.text()
    for index in range(2):
        page.cases.setCurrentRow(index)
        qtbot.keyClick(page.answer, Qt.Key.Key_Down)
    click(page.outline)
    trace(page.viewer.view, [page.viewer.view.widget_point(point) for point in 200 + 30 * directions(8)])
    pack, nurse = films / "two.tbcases", Nurse(window)
    nurse.with_dialogs(page.save.click, choosing(pack), typing("open sesame"))
    wait_until(lambda: not page.builder.unsaved)
    nurse.with_dialogs(lambda: window.open_paths([pack]), typing("open sesame"))
    cases = turn_to(window, QuizPage).quiz.case_set.cases
    assert sorted((case.answer, len(case.lesions)) for case in cases) == [(Call.TB, 0), (Call.TB, 1)]


def test_one_film_explains_its_rings_and_its_subscores(window, qtbot):
    window.open_demo()
    page = turn_to(window, FilmPage)
    lab = page.shelf.lab
    click_film(page.viewer, page.shelf.truth.cavities[0].mean(axis=0))
    assert "Accepted" in page.cavities.why.text() and "(TP) 1" in page.cavities.tally.text()
    selected = lab.selected
    chart = page.cavities.charts[lab.contours[selected].judgement.candidate.side, "gicov"]
    lab.select(None)
    tick = next(tick for tick in chart.plot.ticks if tick.index == selected)
    click(chart, chart.position(tick.x) - QPointF(0, 3))
    assert lab.selected == selected and not lab.adjusted

    qtbot.keyClick(page.cavities.method, Qt.Key.Key_Down)
    turn_to(window, FilmPage)
    search, handle = lab.search, page.cavities.shen.sliders["r_v"].handle
    handle.setSliderDown(True)
    handle.setValue(80)
    assert search.published and lab.settings.parameters.r_v == 0.8 and not lab.searching
    handle.setSliderDown(False)
    qtbot.waitUntil(lambda: lab.search is not search, timeout=60_000)

    page.panels.setCurrentWidget(page.breakdown)
    qtbot.wait(20)
    rows = page.breakdown.describing
    click(rows, rows.row_box(0).center())
    assert page.viewer.view.drawing.heatmap_title == rows.rows[0].title


def test_a_population_keeps_its_details_behind_more_and_opens_a_missed_film(window, png, tmp_path):
    page = turn_to(window, PopulationPage)
    assert not page.more.isVisible()
    click(page.more_switch)
    assert page.more.froc.isVisible() and len(page.more.ticks) == 16
    scores = page.lab.screening.scores
    page.more.ticks["texture_upper"].click()
    assert not np.array_equal(turn_to(window, PopulationPage).lab.screening.scores, scores)
    shutil.copy(png, tmp_path / "a_0.png")
    shutil.copy(png, tmp_path / "b_1.png")
    page.load(tmp_path)
    turn_to(window, PopulationPage).lab.screening.show_scores(np.array([10.0, 20.0]), np.array([False, True]))
    drag(page.hills, 60)
    click(page.misses.viewport(), QPointF(10, 5))
    shelf = turn_to(window, FilmPage).shelf
    assert shelf.title(shelf.index) == "b_1.png"
