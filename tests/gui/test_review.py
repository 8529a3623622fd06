import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QLineEdit

from tbreader.gui import exports
from tbreader.gui.film.styles import Style
from tbreader.gui.panels.worklist import SCORE
from tbreader.records.reads import Label
from tbreader.research.labels.index import read_index

Key = Qt.Key


def press(qtbot, window, *keys):
    for key in keys:
        qtbot.keyClick(window.focusWidget() or window, key)


def exported(qtbot, monkeypatch, window, save, path):
    monkeypatch.setattr(exports, "file_to_save", lambda *_: path)
    with qtbot.waitSignal(window.exports.finished, timeout=20_000):
        save()
    return path


def cells(window):
    model = window.workspace.worklist.model
    return [
        [model.data(model.index(r, c)) for c in range(model.columnCount())] for r in range(model.rowCount())
    ]


def test_a_whole_read_by_keyboard(open_window, qtbot, films, monkeypatch, tmp_path):
    window = open_window("review", films)
    session, review = window.session, window.workspace
    scores = [float(row[SCORE]) for row in cells(window)[:2]]
    assert scores == sorted(scores, reverse=True) and cells(window)[2][SCORE] == "none"
    first = session.order[0]
    session.select(first)
    assert Style.TRUE not in review.viewer.legend.styles
    press(qtbot, window, Key.Key_BracketRight, Key.Key_Y)
    assert Style.TRUE in review.viewer.legend.styles
    press(
        qtbot,
        window,
        Key.Key_X,
        Key.Key_O,
        Key.Key_Space,
        Key.Key_Right,
        Key.Key_Space,
        Key.Key_Down,
        Key.Key_Space,
        Key.Key_Return,
    )
    assert {Style.FALSE, Style.MISSED} <= set(review.viewer.legend.styles) and session.current is first
    press(qtbot, window, Key.Key_N)
    qtbot.keyClicks(review.note, "j1 here")
    press(qtbot, window, Key.Key_Return, Key.Key_2, Key.Key_1)
    assert [entry.read.label for entry in session.order] == [Label.TB, Label.NORMAL, None]
    qtbot.keyClick(window, Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert session.current is session.order[1] and session.current.read.label is None

    again = open_window("review", first.path).session.current.read
    assert (again.label, again.note, len(again.rejected), len(again.missed), again.blind) == (
        Label.TB,
        "j1 here",
        1,
        1,
        False,
    )
    (case,) = read_index(
        exported(qtbot, monkeypatch, window, window.exports.save_labels, tmp_path / "labels.csv")
    )
    assert (case.path, case.tb, case.abnormal) == (first.path, True, True)


def test_blind_reading_shows_nothing_until_the_answer(open_window, qtbot, films):
    window = open_window("review")
    press(qtbot, window, Key.Key_B)
    window.session.open([films])
    open_window.settle(window)
    review, entry = window.workspace, window.session.current
    assert review.answer.verdict.text() == "Hidden until you answer" and review.answer.gauge.decision is None
    assert review.viewer.legend.styles == [] and [row[SCORE] for row in cells(window)] == ["", "", "none"]
    press(qtbot, window, Key.Key_2)
    assert entry.read.blind and review.answer.verdict.text() == "Abnormal"
    press(qtbot, window, Key.Key_3)
    assert not entry.read.blind
    press(qtbot, window, Key.Key_B, Key.Key_B, Key.Key_J, Key.Key_1)  # the list showed its score
    assert window.session.current.read.label and not window.session.current.read.blind


def test_the_earlier_film_zooms_with_the_present_one(open_window, qtbot, films):
    window = open_window("review", films)
    review = window.workspace
    press(qtbot, window, Key.Key_E)
    qtbot.waitUntil(lambda: review.comparison.view.opened.film is not None, timeout=20_000)
    assert window.session.beside.path.name == "b.dcm"
    review.viewer.view.zoom(3)
    assert np.allclose(
        review.viewer.view.box.viewRange()[0], review.comparison.view.box.viewRange()[0], atol=3
    )
    window.session.select(window.session.beside)
    assert not review.comparison.isVisible() and not review.comparison.earlier.isEnabled()


def test_hiding_identity(open_window, qtbot, films, monkeypatch, tmp_path):
    window = open_window("review", films)
    window.hide_identity.trigger()
    shown = [
        widget.text()
        for kind in (QLabel, QLineEdit)
        for widget in window.findChildren(kind)
        if widget.isVisible()
    ]
    table = exported(qtbot, monkeypatch, window, window.exports.save_list, tmp_path / "list.csv").read_text()
    for secret in ("Secret", "a.dcm", "ID 77"):
        assert secret not in str([shown, cells(window), table])
    view = window.workspace.viewer.view
    corner, lung = (
        view.grab().toImage().pixelColor(view.widget_point(np.array(p)).toPoint())
        for p in ((590, 30), (300, 400))
    )
    assert corner.value() == 0 < lung.value()


def test_unsaved_reads_are_shown_and_records_can_be_deleted(open_window, qtbot, png):
    window = open_window("review", png)
    records, key = window.session.records, window.session.current.key
    path, records.path = records.path, png / "not a folder"
    press(qtbot, window, Key.Key_2)
    assert window.unsaved.isVisible()
    records.path = path
    press(qtbot, window, Key.Key_3)
    assert not window.unsaved.isVisible()
    window.session.delete_records(everything=False)
    assert window.session.entries == [] and key.encode() not in path.read_bytes()
