import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from writing import write_dicom

from tbreader.app.demo import demo_path
from tbreader.gui.film.styles import Style
from tbreader.gui.panels.breakdown import ROWS

Button = Qt.MouseButton


def drag(qtbot, widget, button, start, end):
    qtbot.mousePress(widget, button, pos=QPoint(*start))
    qtbot.mouseMove(widget, QPoint(*end))
    qtbot.mouseRelease(widget, button, pos=QPoint(*end))


def greys(view):
    image = view.grab().toImage().convertToFormat(view.grab().toImage().Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)[..., 1].astype(int)


def test_a_dropped_film_shows_before_its_result(open_window, qtbot, png):
    window, data = open_window("review"), QMimeData()
    states = []
    window.session.changed.connect(lambda: states.append(window.workspace.viewer.view.opened))
    data.setUrls([QUrl.fromLocalFile(str(png))])
    window.dropEvent(
        QDropEvent(
            QPointF(), Qt.DropAction.CopyAction, data, Button.LeftButton, Qt.KeyboardModifier.NoModifier
        )
    )
    open_window.settle(window)
    assert any(state.film and not state.evidence for state in states)
    assert window.workspace.answer.verdict.text() == "Abnormal"


def test_a_late_result_never_lands_on_another_film(open_window, qtbot, films):
    window = open_window("review")
    session = window.session
    session.open([films])
    qtbot.waitUntil(lambda: session.current is not None)
    session.select(session.entries[2])
    open_window.settle(window)
    assert window.workspace.answer.verdict.text() == "Cannot read"
    assert window.workspace.viewer.legend.styles == [] and session.entries[0].summary.score


def test_cancel_resume_and_close_mid_analysis(open_window, qtbot):
    window = open_window("review")
    session = window.session
    session.open_demo()
    window.status.cancel.click()
    qtbot.wait(1500)
    assert window.workspace.answer.verdict.text() == "Stopped: no result"
    window.status.cancel.click()
    qtbot.waitUntil(lambda: session.opened(session.current).film is not None, timeout=30_000)
    assert window.close()
    qtbot.wait(200)
    assert session.entries[-1].summary is None


def test_mouse_habits(open_window, qtbot):
    window = open_window("review", demo_path())
    viewer = window.workspace.viewer
    view, surface = viewer.view, viewer.view.viewport()
    assert {Style.LUNG, Style.CLAVICLE, Style.REGION} <= set(viewer.legend.styles)
    qtbot.keyClick(window, Qt.Key.Key_H)
    assert viewer.legend.styles == [] and view.heat.image is None
    before, fitted, middle = greys(view), view.box.viewRect(), np.s_[150:400, 150:450]
    drag(qtbot, surface, Button.LeftButton, (200, 200), (200, 260))
    assert greys(view)[middle].mean() < before[middle].mean() - 10
    drag(qtbot, surface, Button.MiddleButton, (200, 200), (260, 200))
    assert view.box.viewRect().left() < fitted.left() - 50
    drag(qtbot, surface, Button.RightButton, (200, 300), (200, 100))
    assert view.box.viewRect().width() < fitted.width() / 3
    qtbot.waitUntil(lambda: view._detail.image is not None)
    assert view._detail.image.dtype == np.uint16 and view._detail.picture.transform[0, 0] == 1
    qtbot.keyClick(window, Qt.Key.Key_R)
    qtbot.keyClick(window, Qt.Key.Key_I)
    qtbot.wait(100)
    assert np.abs(255 - greys(view) - before)[middle].mean() < 3
    qtbot.keyClick(window, Qt.Key.Key_R)
    assert np.abs(greys(view) - before).mean() < 1


def test_a_turned_negative_is_shown_put_right(open_window, chest, tmp_path):
    plain = open_window("triage", write_dicom(tmp_path / "a", chest)).workspace
    fixed = open_window("triage", write_dicom(tmp_path / "b", np.rot90(4095 - chest))).workspace
    assert "put right" in fixed.answer.notices.text()
    assert np.abs(greys(plain.viewer.view) - greys(fixed.viewer.view)).mean() < 3


def test_the_ruler_measures_millimetres(open_window, qtbot, films):
    window = open_window("review", films / "a.dcm")
    view = window.workspace.viewer.view
    qtbot.keyClick(window, Qt.Key.Key_M)
    ends = [view.widget_point(np.array(point)).toPoint().toTuple() for point in ((100, 100), (400, 500))]
    drag(qtbot, view.viewport(), Button.LeftButton, *ends)
    assert float(view.measurement().removesuffix(" mm")) == pytest.approx(300, abs=1.5)


def test_a_subscore_shows_its_evidence(open_window, qtbot, png):
    review = open_window("review", png).workspace
    for name, style in (("shape", Style.EXPECTED), ("texture_upper", Style.ZONE)):
        qtbot.mouseClick(
            review.breakdown,
            Button.LeftButton,
            pos=review.breakdown.row_box(ROWS.index(name)).center().toPoint(),
        )
        assert style in review.viewer.legend.styles
    assert (
        review.viewer.view.heat.picture
        is review.viewer.lab.opened.evidence.subscores["texture_upper"].heatmap
    )
