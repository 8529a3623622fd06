"""Teaching on a population: the shipped scores or the trainer's own films, under any rule."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from tbreader.common.arrays import Array
from tbreader.common.errors import InputError
from tbreader.engine.cavities.tally import Froc
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.combination import RULES, Combination
from tbreader.engine.scoring.population import NAMES, Population
from tbreader.engine.subscores.registry import MEANINGS
from tbreader.gui import theme
from tbreader.gui.panels.chart import Chart, Curve, Plot
from tbreader.gui.panels.operating_point import TEXT_SIZE, OperatingPoint
from tbreader.gui.session import Session
from tbreader.gui.widgets import button, choice, column, file_to_open, folder_to_open, label, panel, row
from tbreader.gui.wording import from_engine
from tbreader.gui.workers import Job
from tbreader.research.labels.index import labelled_films
from tbreader.research.labels.outlines import FINDINGS_FILE

FROC_SPAN = (0.0, 1.0)
MOST_MISSES = 200


def _rescored(films: Population, clinical: Combination, rule: str, names: list[str]) -> Array:
    """Without a rule, the clinical combination, with each left-out subscore held at a normal film's."""
    if not names:
        raise InputError("Keep at least one subscore.")
    if rule:
        from tbreader.engine.scoring.fitting import cross_validated  # scikit-learn is slow to import

        return cross_validated(rule, names, films)
    kept = [name in names for name in clinical.names]
    return np.round(clinical.scores(np.where(kept, films.columns(clinical.names), clinical.normal)), 1)


class PopulationPanel(QWidget):
    opened = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._scoring: Job | None = None
        self._loading: Job | None = None
        self._missed: list[int] = []
        stored = dict(default_models().arrays("froc"))
        self._froc_counts, self._froc = stored.pop("counts"), Froc(**stored)
        self.point, self.froc = OperatingPoint(session.profile.threshold), Chart(TEXT_SIZE, 200)
        self.source, self.misses, self.subscores = label(role="muted"), QListWidget(), QListWidget()
        self.rule = choice(
            [(self.tr("Clinical combination"), ""), *((rule, rule) for rule in RULES)], self._rescore
        )
        for name in NAMES:
            QListWidgetItem(from_engine(MEANINGS[name]), self.subscores).setCheckState(Qt.CheckState.Checked)
        sources = row(
            button(self.tr("Shipped"), self._use_shipped),
            button(self.tr("Labels…"), self._pick_table),
            button(self.tr("Folder…"), self._pick_folder),
        )
        side = column(
            label(self.tr("Films"), "heading"),
            sources,
            self.source,
            label(self.tr("Combination"), "heading"),
            self.rule,
            self.subscores,
        )
        self.point.charts.addWidget(self.froc)
        self.point.figures.addLayout(column(label(self.tr("Missed cases"), "heading"), self.misses))
        self.misses.setMaximumHeight(170)
        self.setLayout(row(panel(side, 235), self.point, margin=8))
        self.subscores.itemChanged.connect(lambda: self._rescore())
        self.point.moved.connect(self._list_misses)
        self.misses.itemClicked.connect(self._open_miss)
        self.froc.dragged.connect(self._show_froc)
        session.changed.connect(self._list_misses)
        self._show_froc(0.3)
        self._use_shipped()

    def _show_froc(self, false: float) -> None:
        froc, at = self._froc, self._froc.last_within(false)
        shown = froc.false <= FROC_SPAN[1]
        title = self.tr("Cavity FROC: {0:.0%} of {1} at {2:.2f} false").format(
            froc.found[at], self._froc_counts[0], froc.false[at]
        )
        curve = Curve(froc.false[shown], froc.found[shown], theme.ABNORMAL, filled=False)
        axis = self.tr("False a film ({0} shipped films)").format(self._froc_counts[1])
        self.froc.show_plot(
            Plot(
                title,
                FROC_SPAN,
                [curve],
                {x: f"{x:g}" for x in (0, 0.5, 1)},
                dot=(froc.false[at], froc.found[at]),
                axis=axis,
            )
        )

    def _use(self, films: Population, paths: list[Path], description: str) -> None:
        if self._loading:
            self._loading.cancel()
        self._films, self._paths = films, paths
        self.source.setText(description)
        self.point.show_scores(films.scores(self._session.profile.combination), films.labels)
        self._rescore()

    def _use_shipped(self) -> None:
        films = Population.shipped(default_models())
        self._use(
            films,
            [],
            self.tr("{0} public training films, scored by networks that never saw them.").format(
                len(films.labels)
            ),
        )

    def _pick_table(self) -> None:
        if path := file_to_open(self, self.tr("Choose a table of labelled films"), "*.csv *.tsv *.txt"):
            self.load(path)

    def _pick_folder(self) -> None:
        if path := folder_to_open(self, self.tr("Choose a folder of films whose names end _0 or _1")):
            self.load(path)

    def load(self, path: Path) -> None:
        profile = self._session.profile

        def count(done: int, total: int) -> None:
            self.source.setText(self.tr("Scoring film {0} of {1}…").format(done, total))

        def work(job: Job) -> tuple[Population, list[Path], str]:
            from tbreader.research.site_films import score_site

            site = score_site(
                labelled_films(path.absolute()), profile, "tb", lambda *counts: job.tell(count, *counts)
            )
            if not site.population.has_both_classes:
                raise InputError(self.tr("There must be readable films both with and without TB."))
            description = self.tr("{0} of your films; {1} could not be read.").format(
                len(site.tested), len(site.refusals)
            )
            return site.population, [case.path for case, _ in site.tested], description

        if self._loading:
            self._loading.cancel()
        self._loading = self._session.workers.start(work, lambda loaded: self._use(*loaded), self._failed)
        if (findings := path.parent / FINDINGS_FILE).is_file():
            self._session.use_findings(findings)

    def _failed(self, reason: str) -> None:
        self._use_shipped()
        self._session.warned.emit(reason)

    def _rescore(self) -> None:
        names = [
            name
            for line, name in enumerate(NAMES)
            if self.subscores.item(line).checkState() == Qt.CheckState.Checked
        ]
        films, clinical, rule = self._films, self._session.profile.combination, self.rule.currentData()
        if self._scoring:
            self._scoring.cancel()
        self.point.setEnabled(False)

        def done(scores: Array) -> None:
            self.point.setEnabled(True)
            self.point.show_scores(scores, films.labels)

        self._scoring = self._session.workers.start(
            lambda job: _rescored(films, clinical, rule, names), done, self._session.warned.emit
        )

    def _list_misses(self) -> None:
        scores, named = self.point.scores, self._paths and not self._session.preferences.hide_identity
        missed = np.flatnonzero(self.point.labels & (scores < self.point.threshold))
        self._missed = missed[np.argsort(scores[missed])][:MOST_MISSES].tolist()
        self.misses.clear()
        self.misses.addItems(
            [f"{scores[i]:.1f}   {self._paths[i].name if named else f'#{i + 1}'}" for i in self._missed]
        )

    def _open_miss(self, item: QListWidgetItem) -> None:
        if not self._paths:
            return self._session.warned.emit(
                self.tr("The shipped table holds numbers only. Load your own films to open the missed ones.")
            )
        self._session.open([self._paths[self._missed[self.misses.row(item)]]])
        return self.opened.emit()
