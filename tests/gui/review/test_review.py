import numpy as np
import pytest
from nurse import Nurse, choosing, press, type_text, typing
from pypdf import PdfReader
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit, QPlainTextEdit
from reading_room import register_film, two_findings, write_film

from tbreader.app.review.worklist import Column
from tbreader.app.viewing.drawing import Style
from tbreader.common import language
from tbreader.register.reads import Action, Label
from tbreader.register.register import Register

LEFT = Qt.MouseButton.LeftButton
NAMES = ("Madeupson^Chukwuemeka Emmanuel", "Madeupson^Chinedu Emmanuel")


@pytest.fixture
def registered(chest, evidence, tmp_path):
    """Two people with similar names. The first is flagged, and has an earlier film."""
    return [
        register_film(write_film(tmp_path / "a", chest, NAMES[0], "TB-1"), 90.0, two_findings(evidence)),
        register_film(write_film(tmp_path / "b", chest, NAMES[1], "TB-2", born="19500101"), 20.0),
        register_film(write_film(tmp_path / "c", chest, NAMES[0], "TB-1", taken="20240101"), 10.0),
    ]


@pytest.fixture
def window(open_window, registered):
    opened = open_window("review")
    opened.state.set_preferences(reader="Ann", reader_confirmed=True)
    return opened


def read_of(film, reader="Ann"):
    return Register().film(film.id).film.read_by(reader)


def cells(window, column):
    model = window.workspace.worklist.table.listed
    return [model.data(model.index(row, column)) for row in range(model.rowCount())]


def click_row(qtbot, view, row):
    qtbot.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(row, 0)).center())


def texts_on_screen(window):
    kinds = (QLabel, QLineEdit, QAbstractButton)
    texts = [widget.text() for kind in kinds for widget in window.findChildren(kind) if widget.isVisible()]
    texts += [box.toPlainText() for box in window.findChildren(QPlainTextEdit)]
    return str([texts, *(cells(window, column) for column in Column)])


def test_a_report_that_is_being_edited_follows_a_correction_by_mouse(window, registered):
    review = window.workspace
    box = review.report.texts["findings_text"]
    press("]")
    press("W")
    box.moveCursor(box.textCursor().MoveOperation.End)
    type_text(" ")
    review.findings.reject.trigger()
    assert box.hasFocus() and "Cavity" not in box.toPlainText()
    type_text("Rotated")
    press("Esc")
    text = read_of(registered[0]).findings_text
    assert "Cavity" not in text and text.endswith("Rotated")


def test_from_a_name_to_a_signed_report_by_keyboard(open_window, registered, tmp_path):
    window = open_window("review")
    reader = Nurse(window)
    press("]")
    reader.with_dialogs(lambda: press("Y"), typing("Ann"))
    reader.press("]", "X", "O", "Space", *["Right"] * 4, "Space", *["Down"] * 4, "Space", "Return", "N")
    type_text("j1 here")
    reader.press("Return", "Ctrl+Return")
    read = read_of(registered[0])
    assert read.signed and (read.label, read.note) == (Label.TB, "j1 here")
    assert [opinion.action for opinion in read.opinions] == [Action.CONFIRMED, Action.REJECTED, Action.ADDED]

    def amend(dialog):
        type_text("Unchanged since 2024")
        dialog.accept()

    reader.with_dialogs(lambda: press("4"), amend)
    assert "Unchanged since 2024" in window.workspace.report.signed.text()
    assert read_of(registered[0]).label is Label.OTHER
    window.state.told.connect(lambda text: told.append(text))
    told = []
    (save,) = (item for item in window.findChildren(QAction) if "PDF" in item.text())
    reader.with_dialogs(save.trigger, choosing(tmp_path / "report.pdf"))
    while not told:
        open_window.settle(window)
    printed = " ".join(
        " ".join(page.extract_text().split()) for page in PdfReader(tmp_path / "report.pdf").pages
    )
    assert "Signed by Ann" in printed and "rejected by Ann" in printed and "Unchanged since 2024" in printed


def test_a_key_after_clicking_another_film_is_a_read(window, registered, qtbot, open_window):
    press("N")
    type_text("Rotated")
    click_row(qtbot, window.workspace.worklist.table, 1)
    open_window.settle(window)
    press("2")
    assert (read_of(registered[0]).note, read_of(registered[0]).label) == ("Rotated", None)
    assert (read_of(registered[1]).note, read_of(registered[1]).label) == ("", Label.TB)
    press("Ctrl+Z")
    assert window.workspace.session.current.entry.film_id == registered[1].id
    assert read_of(registered[1]).label is None


def test_scrolling_to_another_film_ends_the_typing(window, registered):
    review = window.workspace
    press("W")
    type_text("Mine. ")
    review.viewer.scrolled.emit(1)
    Nurse(window).settle()
    press("3")
    assert read_of(registered[0]).findings_text.startswith("Mine. Cavity")
    assert (read_of(registered[1]).findings_text, read_of(registered[1]).label) == ("", Label.OTHER)


def test_similar_names_are_shown_whole_beside_their_ids(window):
    table = window.workspace.worklist.table
    assert cells(window, Column.ID) == ["TB-1", "TB-2", "TB-1"] and not table.isColumnHidden(Column.ID)
    for row, name in enumerate(cells(window, Column.NAME)):
        needed = table.fontMetrics().boundingRect(
            0, 0, table.columnWidth(Column.NAME), 0, Qt.TextFlag.TextWordWrap, name
        )
        assert name.endswith("Emmanuel") and needed.height() <= table.rowHeight(row)


def test_a_click_on_a_finding_goes_to_it(window, qtbot):
    review = window.workspace
    click_row(qtbot, review.findings.list, 0)
    view, contour = review.viewer.view, review.session.current.items[0].contour
    assert view.viewport.zoom > 1.5 and (Style.SELECTED, "Selected") in review.viewer.legend.entries
    assert view.viewport.to_widget(contour).mean(axis=0) == pytest.approx(view.viewport.size / 2, abs=2)


def test_the_earlier_film_is_a_whole_viewer_with_its_score_and_read(window, open_window, qtbot):
    Nurse(window).press("J", "J", "1", "K", "K", "E")
    open_window.settle(window)
    main, beside = window.workspace.panes.main, window.workspace.panes.beside
    assert "Score 10.0" in beside.caption.text() and "Ann: Normal" in beside.caption.text()
    assert beside.width() == pytest.approx(main.width(), abs=2) and beside.width() > 450
    press("+")
    assert beside.viewer.view.viewport.zoom == main.viewer.view.viewport.zoom > 1
    qtbot.mouseClick(beside.viewer.view, LEFT)
    press("M", "Space", "Right", "Space", "Esc")
    assert len(beside.viewer.view.measurements.items) == 1 and main.viewer.view.measurements.items == []
    press("E", "J", "J")
    open_window.settle(window)
    assert not beside.isVisible() and len(main.viewer.view.measurements.items) == 1


def test_a_second_reader_sees_nothing_until_they_answer(window, registered):
    review, reader = window.workspace, Nurse(window)
    press("N")
    type_text("Big cavity")
    reader.press("Return", "2")
    (begin,) = (one for one in review.findChildren(QAbstractButton) if one.text() == "Second reading…")
    reader.with_dialogs(begin.click, typing("Bea"))
    assert review.viewer.legend.entries == [] and review.shown_result() is None
    for tab in range(review.tabs.count()):
        review.tabs.setCurrentIndex(tab)
        assert not any(
            secret in texts_on_screen(window) for secret in ("90.0", "Ann", "avity,", "Big", "Abnormal")
        )
    review.tabs.setCurrentIndex(0)
    reader.press("1")
    assert read_of(registered[0], "Bea").blind and cells(window, Column.READS) == ["Ann: TB\nBea: Normal"]

    def settle(dialog):
        dialog.label.setCurrentIndex(list(Label).index(Label.TB))
        dialog.accept()

    reader.with_dialogs(review.notes.settle.click, settle)
    assert "Settled by Bea" in review.notes.reads.text() and not review.notes.settle.isVisible()


def test_a_score_that_was_only_in_the_list_counts_as_seen(window, registered):
    Nurse(window).press("B", "K", "1")
    assert read_of(registered[1]).label is Label.NORMAL and not read_of(registered[1]).blind


def test_hiding_identity(window):
    press("N")
    type_text("Mr Madeupson coughs")
    press("Return", "E", "Ctrl+H")
    for tab in (0, 1):
        window.workspace.tabs.setCurrentIndex(tab)
        assert not any(secret in texts_on_screen(window) for secret in ("Madeupson", "TB-1", "2026", "2024"))


def test_full_screen_shows_the_film_alone(window):
    review = window.workspace
    press("F11")
    assert window.isFullScreen() and not review.worklist.isVisible() and not review.tabs.isVisible()
    assert "TB-1" in review.panes.main.caption.text()
    press("Esc")
    assert not window.isFullScreen() and review.worklist.isVisible() and review.tabs.isVisible()


def test_a_dropped_film_shows_before_its_result(open_window, png):
    window, data = open_window("review"), QMimeData()
    view, states = window.workspace.viewer.view, []
    window.workspace.session.changed.connect(
        lambda: states.append((view.film is not None, view.pose is not None))
    )
    data.setUrls([QUrl.fromLocalFile(str(png))])
    window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    )
    open_window.settle(window)
    assert (True, False) in states and window.workspace.header.verdict.text().startswith("Abnormal")


def test_it_fits_a_small_laptop_in_a_wordy_language(open_window, registered, monkeypatch):
    def longer(self, text):
        return text + "".join(np.resize(list(" more"), round(0.35 * len(text))))

    monkeypatch.setattr(language.gettext.NullTranslations, "gettext", longer)
    window = open_window("review")
    for key in ("T", "T", "T", "T", "E"):
        press(key)
        open_window.settle(window)
        assert window.minimumSizeHint().width() <= 1366 and window.minimumSizeHint().height() <= 700
        assert window.workspace.viewer.view.height() > 400
