"""The second lesson's stage: one lung, and its two pairs of curves."""

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent

from tbreader.app.explain.cavities import CavityLab
from tbreader.app.explain.cavity_words import truth_words
from tbreader.app.state import AppState
from tbreader.app.tasks import Priority
from tbreader.app.teach.ring_lesson import CAVITY_NAME, LOOK_ALIKE_NAME, PRIOR, ring_lesson
from tbreader.app.teach.ring_scene import RingScene, ring_scene
from tbreader.app.teach.specimens import SIMULATED
from tbreader.app.viewing.drawing import Drawing
from tbreader.app.viewing.explaining import add_cavity_lab
from tbreader.app.viewing.pose import Pose
from tbreader.common.language import tr
from tbreader.gui.explain.bayes_chart import BayesView
from tbreader.gui.explain.cavity_controls import PriorSlider
from tbreader.gui.film.viewer import FilmViewer
from tbreader.gui.teach.lesson_page import LessonPage
from tbreader.gui.teach.page import side_by_side
from tbreader.gui.widgets import button, column, label, panel

CLOSER = 1.4  # than the viewer goes to a finding


class RingPage(LessonPage):
    """Its film is painted and analysed in the background."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.lab = CavityLab(state.tasks)
        self.scene: RingScene | None = None
        self._preparing = True
        self._notice = label(tr("Preparing the film…"), "title")
        self._notice.setParent(self)
        self._notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        state.tasks.start(lambda job: ring_scene(), self._stage, self._fail, Priority.URGENT)

    def is_busy(self) -> bool:
        return self._preparing

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._notice.resize(self.size())

    def _fail(self, reason: str) -> None:
        self._preparing = False
        self._notice.setText(reason)

    def _stage(self, scene: RingScene) -> None:
        self.scene = scene
        self._preparing = False
        self._notice.hide()
        lab = self.lab
        self._names = {scene.cavity: CAVITY_NAME, scene.look_alike: LOOK_ALIKE_NAME}
        self.viewer = FilmViewer(tools=False)
        self.viewer.bar.hide()
        self.viewer.show_film(scene.specimen.film, Pose.of(scene.specimen.evidence))
        self.charts = {limit: BayesView(lab, (scene.side, limit)) for limit in scene.losing}
        for chart in self.charts.values():
            chart.names = self._names
        self.prior, self.tally = PriorSlider(lab), label(role="heading")
        film = panel(column(self.viewer, label(tr(SIMULATED), "muted"), grow=self.viewer))
        curves = column(
            *self.charts.values(), self.prior, self.tally, button(tr("Back to the default"), lab.reset)
        )
        stage = side_by_side((film, 1), (panel(curves), 1))
        self.present(ring_lesson(lab, scene), stage, {PRIOR: self.prior})
        lab.changed.connect(self._update)
        self._update()
        QTimer.singleShot(0, self, self._zoom_in)  # once the viewer has its size

    def _zoom_in(self) -> None:
        rings = np.vstack([self.lab.contours[index].points for index in self._names])
        self.viewer.go_to(rings)
        self.viewer.view.viewport.zoom_by(CLOSER)
        self.viewer.view.viewport_changed()

    def _update(self) -> None:
        drawing = Drawing()
        add_cavity_lab(drawing, self.lab)
        for index, name in self._names.items():
            drawing.label(self.lab.contours[index].points, name)
        self.viewer.draw(drawing)
        self.tally.setText(truth_words(self.lab))
        self.prior.refresh()
        for chart in self.charts.values():
            chart.refresh()
