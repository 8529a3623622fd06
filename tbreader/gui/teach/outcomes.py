"""What a threshold comes to: its rates, the films' four groups, and a programme's tests and costs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QLabel, QWidget

from tbreader.app.teach.screening import Screening
from tbreader.common.language import tr
from tbreader.engine.scoring.programme import SCREENED
from tbreader.engine.scoring.roc import WHO_SENSITIVITY, WHO_SPECIFICITY
from tbreader.gui.teach.page import side_by_side
from tbreader.gui.widgets import button, column, label, panel, row

PERCENT_RANGE = (0.01, 90)
HIGHEST_PRICE = 10**7


class _Figures(QGridLayout):
    """A table of labels: words in its first column, and figures in the others."""

    def __init__(self, rows: int, columns: int) -> None:
        super().__init__()
        self.cells: list[list[QLabel]] = [
            [label(wrap=not place) for place in range(columns)] for _ in range(rows)
        ]
        self.setVerticalSpacing(2)
        self.setHorizontalSpacing(16)
        self.setColumnStretch(0, 1)
        for line, cells in enumerate(self.cells):
            for place, cell in enumerate(cells):
                if place:
                    cell.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                self.addWidget(cell, line, place)

    def fill(self, *rows: tuple[object, ...]) -> None:
        for cells, values in zip(self.cells, rows, strict=True):
            for cell, value in zip(cells, values, strict=True):
                cell.setText(str(value))


def _figure(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


class Outcomes(QWidget):
    """It assumes that everyone who is flagged gets a perfect test."""

    def __init__(self, screening: Screening) -> None:
        super().__init__()
        self._screening = screening
        self.reset = button("", screening.reset_threshold)
        self.who = label(role="heading")
        self.rates, self.groups, self.plan = _Figures(2, 2), _Figures(3, 3), _Figures(5, 2)
        self.prevalence = QDoubleSpinBox(suffix=" %")
        self.prevalence.setRange(*PERCENT_RANGE)
        self.prevalence.setValue(100 * screening.prevalence)
        self.price = QDoubleSpinBox(maximum=HIGHEST_PRICE, value=screening.price)
        self.prevalence.valueChanged.connect(lambda percent: screening.set_prevalence(percent / 100))
        self.price.valueChanged.connect(screening.set_price)
        asked = [
            (label(tr("People with TB (prevalence)")), self.prevalence),
            (label(tr("Price of one test")), self.price),
        ]
        films = column(self.who, self.rates, self.groups, self.reset, None, margin=8)
        people = column(
            label(tr("Screening {count:,} people").format(count=SCREENED), "heading"),
            *(row(title, box, grow=title) for title, box in asked),
            self.plan,
            None,
            margin=8,
        )
        self.setLayout(side_by_side((panel(films), 1), (panel(people), 1)))
        screening.changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        screening = self._screening
        counts, plan = screening.counts, screening.programme
        meets = counts.sensitivity >= WHO_SENSITIVITY and counts.specificity >= WHO_SPECIFICITY
        self.who.setText(tr("Meets WHO's minimum") if meets else tr("Below WHO's minimum"))
        self.reset.setText(tr("Back to the default, {threshold:g}").format(threshold=screening.default))
        self.reset.setEnabled(screening.threshold != screening.default)
        self.rates.fill(
            (tr("TB found (sensitivity)"), f"{counts.sensitivity:.1%}"),
            (tr("Healthy not flagged (specificity)"), f"{counts.specificity:.1%}"),
        )
        self.groups.fill(
            ("", tr("TB"), tr("No TB")),
            (tr("Films flagged"), counts.found, counts.false_alarms),
            (tr("Films not flagged"), counts.missed, counts.cleared),
        )
        self.plan.fill(
            (tr("Tests needed"), _figure(plan.tests, ",.0f")),
            (tr("Cases missed"), _figure(plan.missed, ",.0f")),
            (tr("Flagged who have TB (PPV)"), _figure(plan.positive_predictive_value, ".1%")),
            (tr("Not flagged who have none (NPV)"), _figure(plan.negative_predictive_value, ".2%")),
            (tr("Cost for each case found"), _figure(plan.cost_per_case, ",.2f")),
        )
