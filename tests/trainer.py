"""A trainer's hands on Teach, for the tests, the benchmark and the manual's pictures."""

from nurse import wait_until
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tbreader.app.teach.case_set import as_points

LEFT = Qt.MouseButton.LeftButton


def turn_to(window, kind):
    """The page, once it is ready."""
    page = window.workspace.turn_to(kind)
    wait_until(lambda: not window.workspace.is_busy())
    QTest.qWait(20)
    return page


def click(widget, point=None):
    QTest.mouseClick(widget, LEFT, pos=point.toPoint() if point else widget.rect().center())


def trace(widget, points):
    """Moves the mouse through the points with its button down."""
    QTest.mousePress(widget, LEFT, pos=points[0].toPoint())
    for point in points[1:]:
        QTest.mouseMove(widget, point.toPoint())
    QTest.mouseRelease(widget, LEFT, pos=points[-1].toPoint())


def drag(chart, to):
    """Takes the chart's line by its top, and lets it go at this value."""
    trace(chart, [chart.position(value, 0.95) for value in (chart.plot.threshold, to)])


def click_film(viewer, point):
    click(viewer.view, viewer.view.widget_point(point))


def sit_quiz(page, trainee, overlooks=lambda case: False, call=None):
    """Marks every lesion and calls every case rightly, except those that are overlooked, which get `call`."""
    page.trainee.setText(trainee)
    click(page.start)
    while page.quiz.sitting:
        case = page.quiz.sitting.attempt.case
        if not overlooks(case):
            for lesion in as_points(case.lesions):
                click_film(page.sitting.viewer, lesion.mean(axis=0))
        click(page.sitting.calls[call if overlooks(case) else case.answer])
        click(page.sitting.next)
