"""One lung's curves for one measure, with a tick for each ring."""

import math
from functools import partial

from tbreader.app.explain.cavities import CavityLab, ChartKey
from tbreader.app.explain.cavity_words import CHART_TITLES, figure
from tbreader.app.explain.outcomes import Outcome
from tbreader.app.viewing.explaining import OUTCOME_STYLES
from tbreader.common.language import tr
from tbreader.gui import theme
from tbreader.gui.explain.chart import Chart
from tbreader.gui.explain.plot import Curve, Plot, Tick

CURVE_HEIGHT = 0.92
MOST_MARKS = 5


def _even_marks(low: float, high: float) -> list[float]:
    return [float(f"{x:.2g}") for x in (low, (low + high) / 2, high)]


def _decades(low: float, high: float) -> list[float]:
    powers = range(math.ceil(math.log10(low)), math.floor(math.log10(high)) + 1)
    return [10.0**power for power in powers[:: 1 + len(powers) // (MOST_MARKS + 1)]]


class BayesView(Chart):
    """Dragging its line moves the lab's threshold, and clicking a tick selects that ring."""

    def __init__(self, lab: CavityLab, key: ChartKey) -> None:
        super().__init__(least_lines=5)
        self.names: dict[int, str] = {}  # of the rings that a lesson speaks of
        self._lab = lab
        self._key = key
        self.dragged.connect(partial(lab.drag, key))
        self.picked.connect(lab.select)

    def refresh(self) -> None:
        """Follows the lab, and hides itself where the method has no such chart."""
        lab = self._lab
        chart = lab.charts.get(self._key)
        self.setVisible(chart is not None)
        if chart is None:
            self.show_plot(Plot())
            return
        scale = CURVE_HEIGHT / max(chart.cavity.max(), chart.other.max())
        low, high = float(chart.x[0]), float(chart.x[-1])
        self.show_plot(
            Plot(
                title=tr(CHART_TITLES[self._key]).format(threshold=figure(chart.threshold)),
                span=(low, high),
                curves=[
                    Curve(chart.x, chart.other * scale, theme.NORMAL),
                    Curve(chart.x, chart.cavity * scale, theme.ABNORMAL),
                ],
                logarithmic=not lab.published,
                marks={x: f"{x:g}" for x in (_even_marks if lab.published else _decades)(low, high)},
                note="" if chart.ticks else tr("No ring to test here"),
                threshold=chart.threshold,
                accepts_above=chart.accepts_above,
                default=lab.default_threshold(self._key),
                ticks=[self._tick(tick.index, tick.position) for tick in chart.ticks],
            )
        )

    def _tick(self, index: int, position: float) -> Tick:
        contour = self._lab.contours[index]
        return Tick(
            position,
            theme.MUTED if contour.is_set_aside else OUTCOME_STYLES[contour.outcome].colour,
            index,
            strong=contour.outcome is not Outcome.REJECTED,
            selected=index == self._lab.selected,
            name=self.names.get(index, ""),
        )
