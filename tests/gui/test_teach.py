import shutil

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from tbreader.gui.film.styles import Style
from tbreader.gui.panels.calibration_dialog import CalibrationDialog
from tbreader.gui.panels.network_dialog import NetworkDialog

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def window(open_window):
    window = open_window("teach")
    window.session.open_demo()
    window.session.step(1)
    open_window.settle(window)
    return window


def test_thresholds_really_decide_and_leave_the_score_alone(window, qtbot):
    teach, before = window.workspace, window.session.decision().score
    lab = teach.viewer.lab
    assert "TP 1" in teach.cavities.counts.text()
    true = next(i for i, contour in enumerate(lab.contours) if contour.style is Style.TRUE)
    chart = teach.cavities.confidence
    tick = next(tick for tick in chart.plot.ticks if tick.index == true)
    qtbot.mouseClick(chart, LEFT, pos=chart.position(tick.x).toPoint() - QPoint(0, 2))
    assert lab.selected is not None and "GICOV" in teach.cavities.why.text()
    lab.select(true)
    chart = teach.cavities.charts[lab.contours[true].judgement.candidate.side, "circularity"]
    assert [tick.index for tick in chart.plot.ticks if tick.selected] == [true]
    qtbot.mouseClick(chart, LEFT, pos=chart.position(0, 0.8).toPoint() - QPoint(3, 0))
    assert "TP 0" in teach.cavities.counts.text() and "not round enough" in teach.cavities.why.text()
    assert Style.MISSED in teach.viewer.legend.styles and window.session.decision().score == before
    window.switch("review")
    assert window.workspace.viewer.lab.settings == lab.clinical


def test_a_slider_moves_the_curves_at_once_and_the_seeds_on_release(window, qtbot):
    lab, slider = window.workspace.viewer.lab, window.workspace.sliders["r_v"]
    search, gamma = lab.search, lab.limits["left", "gicov"]
    slider.setSliderDown(True)
    slider.setValue(90)
    assert lab.limits["left", "gicov"] > gamma and lab.search is search
    slider.setSliderDown(False)
    qtbot.waitUntil(lambda: lab.search is not search, timeout=20_000)
    assert not np.array_equal(lab.search.thresholded, search.thresholded)


def test_the_quiz_hides_then_reveals(window, qtbot):
    teach = window.workspace
    view = teach.viewer.view
    teach.quiz.switch.click()
    assert teach.viewer.legend.styles == []
    qtbot.mouseClick(
        view.viewport(), LEFT, pos=view.widget_point(view.opened.true_cavities[0].mean(0)).toPoint()
    )
    teach.quiz.reveal.click()
    assert teach.quiz.text.text() == "You marked 1 of 1 simulated cavities, and 0 other places."


def test_population(open_window, qtbot, png, tmp_path):
    window = open_window("teach")
    window.workspace.setCurrentIndex(1)
    panel, clinical = window.workspace.population, window.session.profile.threshold
    point = panel.point
    qtbot.waitUntil(point.isEnabled)
    qtbot.mouseClick(point.histograms, LEFT, pos=point.histograms.position(0, 0.5).toPoint() - QPoint(3, 0))
    assert "Sensitivity 100.0%, specificity 0.0%" in point.rates.text()
    scores = point.scores
    panel.rule.setCurrentText("lda")
    panel.subscores.item(0).setCheckState(Qt.CheckState.Unchecked)
    qtbot.waitUntil(lambda: point.scores is not scores, timeout=30_000)
    panel.rule.setCurrentIndex(0)
    for name in ("a_0.png", "b_1.png"):
        shutil.copy(png, tmp_path / name)
    panel.load(tmp_path)
    qtbot.waitUntil(lambda: len(point.scores) == 2 and point.isEnabled(), timeout=30_000)
    point.set_threshold(100)
    qtbot.mouseClick(panel.misses.viewport(), LEFT, pos=QPoint(10, 5))
    open_window.settle(window)
    assert window.session.current.path.name == "b_1.png" and window.session.profile.threshold == clinical


def test_the_dialogs_explain_a_refusal(open_window, qtbot, tmp_path):
    window = open_window("teach")
    (tmp_path / "l.csv").write_text("file,tb\na.png,1\n")
    calibration = CalibrationDialog(window, window.session)
    calibration.labels.setText(str(tmp_path / "l.csv"))
    calibration.name.setText("clinic")
    calibration.start.click()
    qtbot.waitUntil(lambda: "at least 30" in calibration.output.toPlainText())
    assert not calibration.save.isEnabled()
    network = NetworkDialog(window, window.session)
    network.receiving.setChecked(True)
    network.accept()
    assert "at least one sender" in network.problem.text() and not window.session.preferences.receiving
