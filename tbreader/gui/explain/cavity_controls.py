"""The settings behind the cavity curves: our prior, or Shen's five parameters and his stages."""

import math
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from tbreader.app.explain.cavities import CavityLab
from tbreader.app.explain.cavity_words import PARAMETER_TITLES, STAGE_TITLES
from tbreader.common.language import tr
from tbreader.gui.explain.sliders import TitledSlider
from tbreader.gui.widgets import choice, column, label, panel

PERCENT_RANGE = (5, 95)
EAGERNESS_STEP = 0.1  # log odds
EAGERNESS_STEPS = 50  # to either side


class PriorSlider(TitledSlider):
    """Scales how likely a cavity is thought to be, before any ring is measured."""

    def __init__(self, lab: CavityLab) -> None:
        super().__init__(
            -EAGERNESS_STEPS, EAGERNESS_STEPS, lambda steps: lab.set_eagerness(steps * EAGERNESS_STEP)
        )
        self._lab = lab

    def refresh(self) -> None:
        """Follows the lab."""
        eagerness = self._lab.settings.eagerness
        factor = float(f"{math.exp(eagerness):.2g}")
        title = tr("How strongly a cavity is expected (prior): \N{MULTIPLICATION SIGN} {factor:g}")
        self.show_value(round(eagerness / EAGERNESS_STEP), title.format(factor=factor))


class ShenControls(QWidget):
    """The curves follow a slider at once. The search runs again when the slider is let go."""

    def __init__(self, lab: CavityLab) -> None:
        super().__init__()
        self._lab = lab
        stages = [(tr(title), stage) for stage, title in STAGE_TITLES.items()]
        self.stage = choice(stages, lambda: lab.set_stage(self.stage.currentData()))
        self.stage.setMinimumWidth(1)
        self.sliders = {
            name: TitledSlider(*PERCENT_RANGE, partial(self._slide, name)) for name in PARAMETER_TITLES
        }
        for slider in self.sliders.values():
            slider.handle.sliderReleased.connect(lab.search_again)
        self._parts = [
            panel(column(label(tr("Stage of the search to show")), self.stage)),
            *self.sliders.values(),
        ]
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(2)

    def arrange(self, columns: int) -> None:
        """Lays the controls out in so many columns."""
        for index, part in enumerate(self._parts):
            self._grid.removeWidget(part)
            self._grid.addWidget(part, *divmod(index, columns))

    def refresh(self) -> None:
        """Follows the lab."""
        self.stage.setCurrentIndex(self.stage.findData(self._lab.stage))
        for name, slider in self.sliders.items():
            value = getattr(self._lab.settings.parameters, name)
            slider.show_value(round(100 * value), tr(PARAMETER_TITLES[name]).format(value=value))

    def _slide(self, name: str, percent: int) -> None:
        self._lab.set_parameter(name, percent / 100)
        if not self.sliders[name].handle.isSliderDown():
            self._lab.search_again()
