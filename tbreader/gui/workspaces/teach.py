"""A trainer with a projector. Nothing here changes the clinical settings."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout, QTabWidget, QWidget

from tbreader.gui.film.styles import Style
from tbreader.gui.film.viewer import Viewer
from tbreader.gui.panels.cavities import CavityPanel
from tbreader.gui.panels.population import PopulationPanel
from tbreader.gui.panels.quiz import Quiz
from tbreader.gui.session import Session
from tbreader.gui.widgets import action, button, column, label, panel, row, slider

PANEL_WIDTH = 560


class Teach(QTabWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.viewer = Viewer(session, keeps_settings=True)
        self.viewer.layers.shown.add(Style.CANDIDATE)
        self.viewer.layers.shown.discard(Style.REGION)
        self.viewer.choose_heatmap("")
        self.cavities, self.quiz = CavityPanel(self.viewer), Quiz(session, self.viewer)
        self._title = label(role="heading")
        films = row(
            self._title,
            button(self.tr("Previous"), partial(session.step, -1)),
            button(self.tr("Next"), partial(session.step, 1)),
            button(self.tr("Teaching cases"), self._teaching_cases),
            grow=self._title,
        )
        side = column(films, self._sliders(), self.cavities, self.quiz, margin=7, grow=self.cavities)
        self.addTab(panel(row(self.viewer, panel(side, PANEL_WIDTH))), self.tr("One film"))
        self.population = PopulationPanel(session)
        self.addTab(self.population, self.tr("Population"))
        action(self, self.tr("Next film"), partial(session.step, 1), "PgDown")
        action(self, self.tr("Previous film"), partial(session.step, -1), "PgUp")
        self.population.opened.connect(lambda: self.setCurrentIndex(0))
        self.viewer.lab.changed.connect(self._update_sliders)
        self.quiz.changed.connect(self.refresh)

    def _sliders(self) -> QWidget:
        meanings = {
            "r_v": self.tr("share of a cavity's rim on an edge"),
            "p_v": self.tr("prior chance of an edge"),
            "r_m": self.tr("share allowed off the circle"),
            "p_m": self.tr("prior chance of being off the circle"),
            "c_m": self.tr("confidence in the longest radius"),
        }
        grid, self.sliders, self._values = QGridLayout(), {}, {}
        grid.setContentsMargins(4, 0, 4, 0)
        grid.setVerticalSpacing(2)
        for line, (name, meaning) in enumerate(meanings.items()):
            handle = self.sliders[name] = slider(5, 95)
            handle.valueChanged.connect(partial(self._slide, name))
            handle.sliderReleased.connect(self.viewer.lab.search_again)
            self._values[name] = label(wrap=False)
            self._values[name].setFixedWidth(70)
            for place, widget in enumerate((self._values[name], label(meaning, "muted", wrap=False), handle)):
                grid.addWidget(widget, line, place)
        grid.setColumnStretch(2, 1)
        return panel(grid)

    def _slide(self, name: str, percent: int) -> None:
        """New parameters give new curves, so thresholds return to where those cross."""
        lab = self.viewer.lab
        if percent != round(100 * getattr(lab.settings.parameters, name)):
            parameters = replace(lab.settings.parameters, **{name: percent / 100})
            lab.adjust(replace(lab.settings, parameters=parameters, dragged={}))
            if not self.sliders[name].isSliderDown():
                lab.search_again()

    def _update_sliders(self) -> None:
        for name, handle in self.sliders.items():
            value = getattr(self.viewer.lab.settings.parameters, name)
            handle.setValue(round(100 * value))
            self._values[name].setText(f"{name} {value:.0%}")

    def _teaching_cases(self) -> None:
        self._session.open_demo()
        self._session.step(1)

    def refresh(self) -> None:
        session, entry = self._session, self._session.current
        session.order = session.entries
        self._title.setText(entry.title(session.preferences.hide_identity) if entry else "")
        self.quiz.refresh()
        self.viewer.refresh(concealed=self.quiz.is_asking)
