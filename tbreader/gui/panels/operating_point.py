"""A threshold on a population's scores: histograms, ROC curve, confusion table and costs."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QLabel, QWidget

from tbreader.common.arrays import Array
from tbreader.engine.scoring.programme import SCREENED, programme
from tbreader.engine.scoring.roc import WHO_SENSITIVITY, WHO_SPECIFICITY, Confusion, auc, roc_curve
from tbreader.gui import theme
from tbreader.gui.panels.chart import Align, Chart, Curve, Plot
from tbreader.gui.widgets import column, label, row

EDGES = np.linspace(0, 100, 41)
TEXT_SIZE = 13


def _table(rows: int, columns: int) -> tuple[QGridLayout, list[QLabel]]:
    grid, cells = QGridLayout(), [label(role="large", wrap=False) for _ in range(rows * columns)]
    for place, cell in enumerate(cells):
        grid.addWidget(
            cell, *divmod(place, columns), Align.AlignRight if place % columns else Align.AlignLeft
        )
    grid.setHorizontalSpacing(22)
    return grid, cells


class OperatingPoint(QWidget):
    moved = Signal()

    def __init__(self, threshold: float) -> None:
        super().__init__()
        self.threshold = threshold
        self.scores, self.labels = np.array([0.0, 1.0]), np.array([False, True])
        self.histograms, self.roc = Chart(TEXT_SIZE, 200), Chart(TEXT_SIZE, 200)
        self.prevalence = QDoubleSpinBox(minimum=0.01, maximum=90, value=2, suffix=" %")
        self.price = QDoubleSpinBox(minimum=0, maximum=10**7, value=10)
        self.rates = label(role="heading", wrap=False)
        (confusion, self._cells), (outcomes, self._outcomes) = _table(3, 3), _table(5, 2)
        inputs = row(
            label(self.tr("Prevalence"), wrap=False),
            self.prevalence,
            label(self.tr("Test price"), wrap=False),
            self.price,
            None,
        )
        self.charts = row(self.histograms, self.roc)
        title = label(self.tr("Screening {0:,} people").format(SCREENED), "heading")
        self.figures = row(column(self.rates, confusion, None), column(title, inputs, outcomes))
        self.figures.setSpacing(40)
        self.setLayout(column(self.charts, self.figures, grow=self.charts))
        self.histograms.dragged.connect(self.set_threshold)
        self.roc.dragged.connect(
            lambda false: self.set_threshold(float(np.quantile(self.scores[~self.labels], 1 - false)))
        )
        for box in (self.prevalence, self.price):
            box.valueChanged.connect(lambda: self._update())

    def show_scores(self, scores: Array, labels: Array) -> None:
        self.scores, self.labels = scores, labels
        self._update()

    def set_threshold(self, threshold: float) -> None:
        self.threshold = round(threshold, 1)
        self._update()

    def _update(self) -> None:
        counts = Confusion.of(self.scores >= self.threshold, self.labels)
        self._update_charts(counts)
        meets = counts.sensitivity >= WHO_SENSITIVITY and counts.specificity >= WHO_SPECIFICITY
        rates = self.tr("Sensitivity {0:.1%}, specificity {1:.1%}").format(
            counts.sensitivity, counts.specificity
        )
        self.rates.setText(
            f"{rates}\n" + (self.tr("Meets the WHO minimum") if meets else self.tr("Below the WHO minimum"))
        )
        confusion = (
            "",
            self.tr("TB"),
            self.tr("No TB"),
            self.tr("Flagged"),
            counts.found,
            counts.false_alarms,
            self.tr("Not flagged"),
            counts.missed,
            counts.cleared,
        )
        plan = programme(counts, self.prevalence.value() / 100, self.price.value())
        outcomes = {
            self.tr("Tests needed"): (plan.tests, ",.0f"),
            self.tr("Cases missed"): (plan.missed, ",.0f"),
            self.tr("Flagged who have TB (PPV)"): (plan.positive_predictive_value, ".1%"),
            self.tr("Cleared who have none (NPV)"): (plan.negative_predictive_value, ".2%"),
            self.tr("Cost per case found"): (plan.cost_per_case, ",.2f"),
        }
        texts = [
            text
            for name, (value, form) in outcomes.items()
            for text in (name, "-" if value is None else format(value, form))
        ]
        for cell, content in zip(self._cells + self._outcomes, (*confusion, *texts), strict=True):
            cell.setText(str(content))
        self.moved.emit()

    def _update_charts(self, counts: Confusion) -> None:
        bars = np.array([np.histogram(self.scores[self.labels == tb], EDGES)[0] for tb in (False, True)])
        curves = [
            Curve(np.repeat(EDGES, 2)[1:-1], np.repeat(0.95 * heights / bars.max(), 2), colour)
            for heights, colour in zip(bars, (theme.NORMAL, theme.ABNORMAL), strict=True)
        ]
        title = self.tr("Threshold {0} (blue: no TB; orange: TB)").format(self.threshold)
        self.histograms.show_plot(
            Plot(
                title,
                (0, 100),
                curves,
                {x: str(x) for x in range(0, 101, 25)},
                self.threshold,
                axis=self.tr("TB score"),
            )
        )
        self.roc.show_plot(
            Plot(
                self.tr("ROC, AUC {0:.3f} (green: WHO 90% / 70%)").format(auc(self.scores, self.labels)),
                curves=[Curve(*roc_curve(self.scores, self.labels), theme.ABNORMAL, filled=False)],
                marks={x: f"{1 - x:.0%}" for x in (0, 0.3, 0.5, 1)},
                dot=(1 - counts.specificity, counts.sensitivity),
                target=(1 - WHO_SPECIFICITY, WHO_SENSITIVITY),
                axis=self.tr("Specificity"),
            )
        )
