"""Free exploration of a threshold on a population."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from tbreader.app.state import AppState
from tbreader.app.teach.population import PopulationLab
from tbreader.common.language import tr
from tbreader.gui.dialogs import TABLE_FILES, file_to_open, folder_to_open
from tbreader.gui.teach.more import More
from tbreader.gui.teach.outcomes import Outcomes
from tbreader.gui.teach.page import Page, side_by_side
from tbreader.gui.teach.score_charts import Hills, Roc
from tbreader.gui.widgets import button, column, label, panel, row, say

MOST_MISSES = 200  # that are listed


class PopulationPage(Page):
    """It draws a PopulationLab."""

    TEXT_SCALE = 0.85
    film_chosen = Signal(object)  # the path of a missed case
    labels_chosen = Signal(object)  # the table or folder, which may have a findings file beside it

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        lab = self.lab = PopulationLab(state)
        self.hills, self.roc, self.outcomes = (
            Hills(lab.screening),
            Roc(lab.screening),
            Outcomes(lab.screening),
        )
        self.source, self.problem = label(role="muted"), label(role="banner")
        self.misses = QListWidget()
        self.more = More(lab)
        self.more_switch = button(tr("More"), lambda: self.more.setVisible(self.more_switch.isChecked()))
        self.more_switch.setCheckable(True)
        sources = row(
            button(tr("Shipped films"), lab.use_shipped),
            button(tr("Your labels…"), self._pick_table),
            button(tr("Your folder…"), self._pick_folder),
            None,
            self.more_switch,
        )
        misses = panel(column(label(tr("Missed cases"), "heading"), self.misses, margin=8))
        results = column()
        results.addLayout(side_by_side((self.hills, 3), (self.roc, 2)), 1)
        results.addLayout(side_by_side((self.outcomes, 4), (misses, 1)), 1)
        self.results = panel(results)
        main = column(sources, self.source, self.problem, self.results, margin=6, grow=self.results)
        self.setLayout(side_by_side((panel(main), 3), (self.more, 1)))
        self.more.hide()

        self.misses.itemClicked.connect(self._open_miss)
        self.misses.itemActivated.connect(self._open_miss)
        lab.changed.connect(self._update)
        lab.screening.changed.connect(self._list_misses)
        state.preferences_changed.connect(self._list_misses)
        self._update()
        self._list_misses()

    def is_busy(self) -> bool:
        return self.lab.busy

    def load(self, path: Path) -> None:
        """Scores the trainer's labelled films."""
        self.lab.load(path)
        self.labels_chosen.emit(path)

    def _pick_table(self) -> None:
        if path := file_to_open(self, tr("Choose a table of labelled films"), TABLE_FILES):
            self.load(path)

    def _pick_folder(self) -> None:
        if path := folder_to_open(self, tr("Choose a folder of films whose names end _0 or _1")):
            self.load(path)

    def _update(self) -> None:
        lab = self.lab
        self.source.setText(lab.progress or lab.source.description)
        say(self.problem, lab.problem)
        self.results.setEnabled(not (lab.busy or lab.problem))

    def _list_misses(self) -> None:
        screening, paths = self.lab.screening, self.lab.source.paths
        named = paths and not self.state.preferences.hide_identity
        self.misses.clear()
        for film in screening.missed_rows[:MOST_MISSES]:
            name = paths[film].name if named else tr("Film {number}").format(number=film + 1)
            self.misses.addItem(f"{screening.scores[film]:.1f}   {name}")

    def _open_miss(self, item: QListWidgetItem) -> None:
        if paths := self.lab.source.paths:
            self.film_chosen.emit(paths[self.lab.screening.missed_rows[self.misses.row(item)]])
        else:
            self.state.told.emit(
                tr("The shipped table holds numbers only. Load your own films to open them.")
            )
