"""A lesson's page: its stage on the left, and its guide on the right."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QWidget

from tbreader.app.teach.lesson import Lesson
from tbreader.gui.teach.guide import Guide
from tbreader.gui.teach.page import Page, side_by_side
from tbreader.gui.widgets import panel

STAGE_SHARE, GUIDE_SHARE = 63, 37  # of the width


class LessonPage(Page):
    """It shows only the slider that the present step speaks of."""

    ended = Signal()

    def present(self, lesson: Lesson, stage: QLayout, sliders: Mapping[str, QWidget]) -> None:
        """Lays the page out, once. `sliders` are the stage's, by the names that the steps give them."""
        self.lesson = lesson
        self.guide = Guide(lesson)
        self.guide.ended.connect(self.ended)
        self.sliders = sliders
        stage.setContentsMargins(8, 6, 8, 6)
        self.setLayout(side_by_side((panel(stage), STAGE_SHARE), (self.guide, GUIDE_SHARE)))
        lesson.changed.connect(self._show_slider)
        self._show_slider()

    def _show_slider(self) -> None:
        for name, slider in self.sliders.items():
            slider.setVisible(name == self.lesson.step.control)
