import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage

from tbreader.app.viewing.drawing import Drawing, Style
from tbreader.app.viewing.pose import Pose
from tbreader.engine.analysis import analyse
from tbreader.films.film import Film
from tbreader.gui.application import application
from tbreader.gui.film.viewer import FilmViewer

Button, Key = Qt.MouseButton, Qt.Key
MIDDLE = np.s_[150:400, 250:550]


@pytest.fixture
def viewer(qtbot, chest, evidence):
    application()
    made = FilmViewer()
    qtbot.addWidget(made)
    made.resize(800, 600)
    made.show_film(Film(chest), Pose.of(evidence))
    made.show()
    made.activateWindow()
    qtbot.waitUntil(made.isActiveWindow)
    return made


def drag(qtbot, view, start, end, button=Button.LeftButton):
    qtbot.mousePress(view, button, pos=QPoint(*start))
    qtbot.mouseMove(view, QPoint(*end))
    qtbot.mouseRelease(view, button, pos=QPoint(*end))


def greys(view):
    image = view.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)[..., 1].astype(int)


def test_mouse_habits(viewer, qtbot):
    view = viewer.view
    before, centre = greys(view), view.widget_point((300, 320))
    drag(qtbot, view, (400, 200), (400, 260))
    assert greys(view)[MIDDLE].mean() < before[MIDDLE].mean() - 10
    drag(qtbot, view, (400, 200), (460, 200), Button.MiddleButton)
    assert view.widget_point((300, 320)).x() == pytest.approx(centre.x() + 60)
    drag(qtbot, view, (400, 300), (400, 100), Button.RightButton)
    assert view.viewport.zoom > 3
    qtbot.keyClicks(view, "ri")
    assert np.abs(255 - greys(view) - before)[MIDDLE].max() <= 1
    qtbot.keyClicks(view, "r")
    assert np.array_equal(greys(view), before)


def test_only_clicks_on_the_film_are_reported(viewer, qtbot):
    clicks = []
    viewer.clicked.connect(clicks.append)
    qtbot.mouseClick(viewer.view, Button.LeftButton, pos=QPoint(5, 5))
    qtbot.mouseClick(viewer.view, Button.LeftButton, pos=viewer.view.widget_point((100, 200)).toPoint())
    assert len(clicks) == 1 and clicks[0] == pytest.approx([100, 200], abs=1)


def test_rulers_stay_and_can_be_moved_and_deleted(viewer, qtbot):
    view, kept = viewer.view, viewer.view.measurements
    qtbot.keyClick(view, Key.Key_M)
    drag(qtbot, view, (300, 100), (400, 100))
    drag(qtbot, view, (300, 300), (500, 300))
    qtbot.keyClick(view, Key.Key_Escape)
    short, long = (measure.value(view.pose) for measure in kept.items)
    assert long == pytest.approx(2 * short)
    levels = view.greys.levels
    drag(qtbot, view, (400, 100), (500, 100))
    assert kept.items[0].value(view.pose) == pytest.approx(long) and view.greys.levels == levels
    qtbot.keyClick(view, Key.Key_Delete)
    assert [round(view.widget_point(measure.points[0]).y()) for measure in kept.items] == [300]


def test_the_ratio_by_keyboard(viewer, qtbot):
    view = viewer.view
    qtbot.keyClick(view, Key.Key_M, Qt.KeyboardModifier.ShiftModifier)
    for steps in (0, 5, 1, 10):
        for _ in range(steps):
            qtbot.keyClick(view, Key.Key_Right)
        qtbot.keyClick(view, Key.Key_Space)
    assert [measure.words(view.pose) for measure in view.measurements.items] == ["CTR 0.50"]


def test_the_magnifier_enlarges_the_bare_film(viewer, qtbot):
    view = viewer.view
    x, y = view.rect().center().toTuple()
    before = greys(view)
    viewer.draw(Drawing({Style.TRUE: [np.array([[290.0, 310], [310, 310], [300, 330]])]}))
    qtbot.keyClick(view, Key.Key_Q)
    lens = greys(view)[y - 50 : y + 50 : 5, x - 50 : x + 50 : 5]
    assert np.abs(lens - before[y - 20 : y + 20 : 2, x - 20 : x + 20 : 2]).mean() < 2


def test_hiding_the_marks_empties_the_legend(viewer, qtbot):
    bare, drawing = greys(viewer.view), Drawing()
    drawing.select(np.array([[200.0, 200], [260, 260]]))
    viewer.draw(drawing)
    assert viewer.legend.entries == [(Style.SELECTED, "Selected")] and not np.array_equal(
        greys(viewer.view), bare
    )
    qtbot.keyClick(viewer.view, Key.Key_H)
    assert viewer.legend.entries == [] and np.array_equal(greys(viewer.view), bare)


def test_with_identity_hidden_only_the_chest_shows(viewer, qtbot, chest):
    view = viewer.view
    viewer.show_film(view.film, view.pose, chest_only=True)
    corner, lung = (view.widget_point(point).toPoint() for point in ((590, 30), (300, 400)))
    qtbot.keyClick(view, Key.Key_Q)
    qtbot.mousePress(view, Button.LeftButton, pos=corner)
    assert greys(view)[corner.y(), corner.x()] == 0 < greys(view)[lung.y(), lung.x()]
    viewer.show_film(Film(chest), None, chest_only=True, message=" ")
    assert greys(view).max() == 0


def test_a_turned_negative_is_shown_put_right(viewer, chest, models):
    plain = greys(viewer.view)
    film = Film(np.rot90(4095 - chest).copy())
    viewer.show_film(film, Pose.of(analyse(film, models)))
    assert np.abs(greys(viewer.view) - plain).mean() < 3
