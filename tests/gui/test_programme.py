from dataclasses import replace
from datetime import date

import openpyxl
import pytest
from inline import inline_state
from PySide6.QtCore import QDate
from screening import film, result, screen, screened_site

from tbreader.engine.scoring import profiles
from tbreader.exchange.lab_dates import DateOrder
from tbreader.gui.programme import lab_dialog, month_page
from tbreader.gui.programme.adapt_dialog import AdaptDialog


@pytest.fixture
def state(qtbot):
    return inline_state()


def test_the_month_follows_the_dates_and_the_register(state, qtbot, tmp_path, monkeypatch):
    screen(state.register, film("1", date.today(), score=90.0), film("2", care=[result(True)]))
    page = month_page.MonthPage(state)
    qtbot.addWidget(page)
    page.entered()
    state.tasks.finish()
    assert page.table.rows[-1][:5] == ["Everyone", 1, 1, 0, 0]

    page.start.setDate(QDate(2024, 5, 1))
    assert not page.table.rows and not page.save_excel.isEnabled()
    screen(state.register, film("3"))
    state.check_register()
    state.tasks.finish()
    assert page.table.rows[-1][:5] == ["Everyone", 3, 1, 1, 1] and page.chart.cascade.screened == 3

    monkeypatch.setattr(month_page, "file_to_save", lambda parent, title, name: tmp_path / "out.xlsx")
    page.save_excel.click()
    state.tasks.finish()
    assert ("Screened", 3) in list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)


def test_the_lab_dialog_asks_shows_and_only_then_adds(state, qtbot, tmp_path, monkeypatch):
    (film_id,) = screen(state.register, film("003", date(2024, 1, 1)))
    (tmp_path / "lab.csv").write_text("Patient ID;Result;Date\n3;MTB detected;07/05/2024\n9;neg;07/05/2024")
    monkeypatch.setattr(lab_dialog, "file_to_open", lambda *question: tmp_path / "lab.csv")
    dialog = lab_dialog.LabSheetDialog(None, state)
    qtbot.addWidget(dialog)
    dialog.choose.click()
    state.tasks.finish()
    assert "Which day" in dialog.status.text() and not dialog.add.isEnabled()

    assert "May" in dialog.orders[DateOrder.DAY_FIRST].text()
    dialog.orders[DateOrder.DAY_FIRST].click()
    state.tasks.finish()
    assert (dialog.new.rows[0][1], dialog.left_out.rows[0][1]) == ("003", "9")
    assert not state.register.film(film_id).care

    dialog.add.click()
    state.tasks.finish()
    assert state.register.film(film_id).answer.test == "positive"
    assert dialog.tabs.currentWidget() is dialog.left_out and not dialog.add.isEnabled()


def test_the_adapt_dialog_says_what_it_lacks(state, qtbot):
    dialog = AdaptDialog(None, state)
    qtbot.addWidget(dialog)
    state.tasks.finish()
    assert "More results needed: 30 positive, 10 negative" in dialog.needs.text()
    assert not dialog.measure.isEnabled() and not dialog.save.isEnabled()


def test_the_adapt_dialog_renews_an_old_profile(state, qtbot, profile):
    profiles.save_profile(replace(profile, name="old", model="0123456789ab"))
    screened_site(state.register, profile)
    dialog = AdaptDialog(None, state)
    qtbot.addWidget(dialog)
    assert "other models" in dialog.about.text() and not dialog.use.isEnabled()
    dialog.renew.click()
    state.tasks.finish()
    assert "new" in [row[-1] for row in dialog.thresholds.rows]
    dialog.save.click()
    assert state.profile.name == "old-2"
    assert [row[-1] for row in dialog.profiles.rows] == ["", "needs renewing", "in use"]
