"""The third lesson's stage: who is found by one subscore, and by several."""

from PySide6.QtWidgets import QGridLayout, QProgressBar

from tbreader.app.state import AppState
from tbreader.app.teach.population import shipped_source
from tbreader.app.teach.signs import GROUP, Signs
from tbreader.app.teach.signs_lesson import ALARMS, HOW_MANY, WHICH, signs_lesson
from tbreader.common.language import tr
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import DEFAULT, load_profile
from tbreader.engine.subscores.names import MEANINGS
from tbreader.gui.explain.sliders import TitledSlider
from tbreader.gui.teach.crowd import CrowdView
from tbreader.gui.teach.lesson_page import LessonPage
from tbreader.gui.widgets import column, label


class SignsPage(LessonPage):
    """On the shipped films, with the subscores that make the default profile's score."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        source = shipped_source()
        signs = self.signs = Signs(source.films, load_profile(default_models(), DEFAULT).combination)
        order = signs.best_first
        self.crowd = CrowdView()
        self.which = TitledSlider(0, len(order) - 1, lambda index: signs.use([order[index]]))
        self.how_many = TitledSlider(1, len(order), lambda count: signs.use(order[:count]))
        self.alarms = TitledSlider(0, GROUP, signs.allow)
        sliders = {WHICH: self.which, HOW_MANY: self.how_many, ALARMS: self.alarms}
        stage = column(
            self.crowd,
            *sliders.values(),
            self._bar_chart(),
            label(source.description, "muted"),
            grow=self.crowd,
        )
        signs.changed.connect(self._update)
        self.present(signs_lesson(signs), stage, sliders)

    def _bar_chart(self) -> QGridLayout:
        """A bar for each subscore alone, and one for all. Those not in use are greyed."""
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(1, 1)
        groups = [(name,) for name in self.signs.best_first] + [self.signs.best_first]
        titles = [tr(MEANINGS[name]) for name in self.signs.best_first] + [tr("All together")]
        self._bars = {}
        for line, (names, title) in enumerate(zip(groups, titles, strict=True)):
            parts = (
                label(title, wrap=False),
                QProgressBar(maximum=GROUP, textVisible=False),
                label(wrap=False),
            )
            self._bars[names] = parts
            for place, part in enumerate(parts):
                grid.addWidget(part, line, place)
        return grid

    def _update(self) -> None:
        signs = self.signs
        self.crowd.show_crowd(signs.crowd)
        first = signs.in_use[0]
        title = tr("The one subscore in use: {name}").format(name=tr(MEANINGS[first]))
        self.which.show_value(signs.best_first.index(first), title)
        self.how_many.show_value(
            len(signs.in_use), tr("Subscores in use: {count}").format(count=len(signs.in_use))
        )
        title = tr("False alarms allowed: {count} of {group} healthy people")
        self.alarms.show_value(signs.alarms, title.format(count=signs.alarms, group=GROUP))
        for names, (name, bar, figure) in self._bars.items():
            found = signs.crowd_with(names, signs.alarms).found
            bar.setValue(found)
            figure.setText(tr("finds {found} of {group}").format(found=found, group=GROUP))
            for part in (name, bar, figure):
                part.setEnabled(set(names) <= set(signs.in_use))
