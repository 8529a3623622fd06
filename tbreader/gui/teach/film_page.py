"""Free exploration of one film: its cavity curves, its subscores, and a self-test."""

from functools import partial

from PySide6.QtWidgets import QTabWidget

from tbreader.app.state import AppState
from tbreader.app.teach.shelf import Shelf
from tbreader.app.viewing.drawing import Drawing, Style
from tbreader.app.viewing.explaining import add_cavity_lab, add_subscore
from tbreader.app.viewing.pose import Pose
from tbreader.common.language import tr
from tbreader.engine.assessing import assess
from tbreader.gui.dialogs import file_to_open, files_to_open
from tbreader.gui.explain.breakdown_panel import BreakdownPanel
from tbreader.gui.explain.cavity_panel import CavityPanel
from tbreader.gui.film.viewer import FilmViewer
from tbreader.gui.teach.page import Page, side_by_side
from tbreader.gui.widgets import action, button, choice, column, label, panel, row, say, tick
from tbreader.reports.words import score_words


class FilmPage(Page):
    """It draws a Shelf."""

    TEXT_SCALE = 0.8

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        shelf = self.shelf = Shelf(state)
        self.viewer = FilmViewer(tools=False)
        self.films = choice([], lambda: shelf.open(self.films.currentIndex()))
        self.films.setMinimumWidth(1)
        self.caption, self.summary = label(role="banner"), label()
        self.testing = tick(tr("Test yourself"), shelf.set_testing)
        self.reveal = button(tr("Reveal"), shelf.reveal)
        self.cavities, self.breakdown = CavityPanel(shelf.lab), BreakdownPanel(shelf.breakdown)
        self.panels = QTabWidget()
        self.panels.addTab(self.cavities, tr("Cavity curves"))
        self.panels.addTab(self.breakdown, tr("Subscores"))
        choosing = row(
            self.films,
            button(tr("Open films…"), self._pick_films),
            button(tr("True outlines…"), self._pick_findings),
            grow=self.films,
        )
        testing = row(self.summary, self.testing, self.reveal, grow=self.summary)
        film = column(self.caption, self.viewer, grow=self.viewer)
        side = column(choosing, testing, self.panels, margin=6, grow=self.panels)
        self.setLayout(side_by_side((panel(film), 1), (panel(side), 1)))

        action(self, tr("Next film"), partial(shelf.step, 1), "PgDown")
        action(self, tr("Previous film"), partial(shelf.step, -1), "PgUp")
        self.viewer.clicked.connect(shelf.click)
        self.viewer.scrolled.connect(shelf.step)
        self.panels.currentChanged.connect(lambda: self._draw())
        shelf.lab.changed.connect(self._draw)
        shelf.breakdown.changed.connect(self._draw)
        shelf.changed.connect(self._update)
        shelf.open(0)

    def is_busy(self) -> bool:
        return self.shelf.loading or self.shelf.lab.searching or self.shelf.breakdown.measuring

    def _pick_films(self) -> None:
        if paths := files_to_open(self, tr("Choose films")):
            self.shelf.add(paths)

    def _pick_findings(self) -> None:
        if path := file_to_open(self, tr("Choose a findings file"), "*.jsonl"):
            self.shelf.use_findings(path)

    def _update(self) -> None:
        shelf, specimen = self.shelf, self.shelf.specimen
        self.films.clear()
        self.films.addItems([shelf.title(index) for index in range(len(shelf.items))])
        self.films.setCurrentIndex(shelf.index)
        message = tr("Opening…") if shelf.loading else ""
        hidden = self.state.preferences.hide_identity
        self.viewer.show_film(specimen.film, Pose.of(specimen.evidence), hidden, message)
        say(self.caption, shelf.caption)
        self.testing.setChecked(shelf.marks is not None)
        self.reveal.setVisible(shelf.asking)
        self.summary.setText(self._summary())
        self._draw()

    def _summary(self) -> str:
        shelf, evidence = self.shelf, self.shelf.specimen.evidence
        if evidence is None:
            return shelf.specimen.refusal
        if shelf.asking:
            return tr("Click each lesion that you see.")
        if (comparison := shelf.comparison) is None:
            return score_words(assess(evidence, self.state.profile))
        if shelf.truth:
            result = tr("Lesions marked: {found} of {all}. Stray marks: {stray}.")
        else:
            result = tr(
                "The model's regions marked: {found} of {all}. Other marks: {stray}. The model can be wrong."
            )
        found = len(comparison.found)
        return result.format(found=found, all=found + len(comparison.missed), stray=len(comparison.stray))

    def _draw(self) -> None:
        shelf = self.shelf
        if comparison := shelf.comparison:
            self.viewer.draw(comparison.drawing())
            return
        drawing = Drawing()
        if shelf.specimen.evidence:
            drawing.add(Style.LUNG, shelf.specimen.evidence.anatomy.lungs.values())
        if self.panels.currentWidget() is self.cavities:
            add_cavity_lab(drawing, shelf.lab)
        elif shown := shelf.breakdown.shown:
            add_subscore(drawing, shown)
        self.viewer.draw(drawing)
