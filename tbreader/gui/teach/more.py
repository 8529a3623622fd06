"""What lies behind "More" on the population's page: the rule, the subscores, and the cavity FROC."""

from functools import partial

from PySide6.QtWidgets import QWidget

from tbreader.app.teach.population import RULE_TITLES, PopulationLab, ShippedFroc
from tbreader.common.language import tr
from tbreader.engine.scoring.population import NAMES
from tbreader.engine.subscores.names import MEANINGS
from tbreader.gui import theme
from tbreader.gui.explain.chart import Chart
from tbreader.gui.explain.plot import Curve, Plot
from tbreader.gui.widgets import choice, column, label, panel, scrolling, tick

FROC_SPAN = (0.0, 1.0)  # false marks a film
SHENS_FALSE_MARKS = 0.24  # where the dot starts


class FrocView(QWidget):
    """Always of the shipped films, since few clinics have outlined cavities."""

    def __init__(self) -> None:
        super().__init__()
        self._froc = ShippedFroc.load()
        self.chart, self.reading = Chart(least_lines=9), label(role="muted")
        self.chart.dragged.connect(self._point_at)
        self.setLayout(column(self.chart, self.reading, grow=self.chart))
        self._point_at(SHENS_FALSE_MARKS)

    def _point_at(self, false_marks: float) -> None:
        curve = self._froc.curve
        at, shown = curve.last_within(false_marks), curve.false <= FROC_SPAN[1]
        self.chart.show_plot(
            Plot(
                title=tr("Cavities found (FROC)"),
                span=FROC_SPAN,
                curves=[Curve(curve.false[shown], curve.found[shown], theme.ABNORMAL, filled=False)],
                marks={x: f"{x:g}" for x in (0, 0.5, 1)},
                axis=tr("False marks a TB film"),
                percent=True,
                dot=(curve.false[at], curve.found[at]),
            )
        )
        reading = tr(
            "{found:.0%} of {cavities} clear cavities, at {false:.2f} false marks a film ({films} TB films)."
        )
        self.reading.setText(
            reading.format(
                found=curve.found[at],
                cavities=self._froc.cavities,
                false=curve.false[at],
                films=self._froc.films,
            )
        )


class More(QWidget):
    """A subscore that the chosen rule does not use is greyed."""

    def __init__(self, lab: PopulationLab) -> None:
        super().__init__()
        self._lab = lab
        rules = [(tr(title), rule) for rule, title in RULE_TITLES.items()]
        self.rule = choice(rules, lambda: lab.use_rule(self.rule.currentData()))
        self.rule.setMinimumWidth(1)
        self.ticks = {name: tick(tr(MEANINGS[name]), partial(lab.keep, name)) for name in NAMES}
        self.froc = FrocView()
        boxes = column(*self.ticks.values(), None)
        boxes.setSpacing(1)
        area = scrolling(panel(boxes))
        heading = label(tr("How the subscores are combined"), "heading")
        layout = column(heading, self.rule, area, self.froc, margin=6)
        layout.setStretchFactor(area, 3)
        layout.setStretchFactor(self.froc, 1)
        self.setLayout(layout)
        lab.changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        for name, box in self.ticks.items():
            box.setEnabled(name in self._lab.usable)
            box.setChecked(name in self._lab.usable and name in self._lab.kept)
