"""Each lung's Bayes curves, whose thresholds decide which rings are cavities."""

from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QWidget

from tbreader.app.explain.cavities import CavityLab
from tbreader.app.explain.cavity_words import CHART_TITLES, RULE_TITLES, selection_words, tally_words
from tbreader.common.arrays import SIDES
from tbreader.common.language import tr
from tbreader.gui.explain.bayes_chart import BayesView
from tbreader.gui.explain.cavity_controls import PriorSlider, ShenControls
from tbreader.gui.widgets import button, choice, column, label, panel, row, scrolling

TWO_COLUMNS_FROM = 32  # the panel's width, in lines of text
EXPLANATION_LINES = 6  # of one column, kept free, so that the charts do not move under a drag


class CavityPanel(QWidget):
    """It draws a CavityLab. Whoever embeds it draws the lab's contours on the film."""

    def __init__(self, lab: CavityLab) -> None:
        super().__init__()
        self._lab = lab
        methods = [(tr("Ours (network and Bayes)"), False), (tr("As published (Shen)"), True)]
        self.method = choice(methods, lambda: lab.use_published(self.method.currentData()))
        rules = [(tr(title), rule) for rule, title in RULE_TITLES.items()]
        self.rule = choice(rules, lambda: lab.set_rule(self.rule.currentData()))
        self.reset = button(tr("Reset"), lab.reset_settings)
        self.charts = {key: BayesView(lab, key) for key in CHART_TITLES}
        self.prior, self.shen = PriorSlider(lab), ShenControls(lab)
        self.tally, self.why = label(), label(role="muted")

        self._choices = row()
        for title, box in ((tr("Method"), self.method), (tr("Rule"), self.rule)):
            box.setMinimumWidth(1)
            self._choices.addLayout(row(label(title, wrap=False), box, grow=box), 1)
        self._grid = QGridLayout()
        self._grid.setSpacing(2)
        self._columns = 0
        self._arrange(1)
        heading = row(self.tally, self.reset, grow=self.tally)
        self._content = panel(column(self._grid, self.prior, self.shen, grow=self._grid))
        self._scrolling = scrolling(self._content)
        self.setLayout(
            column(self._choices, heading, self._scrolling, self.why, margin=5, grow=self._scrolling)
        )
        lab.changed.connect(self._update)

    def showEvent(self, event: QShowEvent) -> None:
        self._update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        line = self.fontMetrics().height()
        self._arrange(2 if self.width() >= TWO_COLUMNS_FROM * line else 1)
        self.why.setMinimumHeight(EXPLANATION_LINES * line // self._columns)

    def _arrange(self, columns: int) -> None:
        """With two columns, each lung's charts lie on the side where the film shows that lung."""
        if columns == self._columns:
            return
        self._columns = columns
        directions = QBoxLayout.Direction
        self._choices.setDirection(directions.TopToBottom if columns == 1 else directions.LeftToRight)
        self.shen.arrange(columns)
        per_lung = len(self.charts) // len(SIDES)
        for index, chart in enumerate(self.charts.values()):
            measure, lung = divmod(index, len(SIDES))
            self._grid.removeWidget(chart)
            if columns == 1:
                self._grid.addWidget(chart, lung * per_lung + measure, 0)
            else:
                self._grid.addWidget(chart, measure, lung)

    def _update(self) -> None:
        if not self.isVisible():
            return
        lab = self._lab
        self.setEnabled(lab.evidence is not None)
        self.method.setCurrentIndex(self.method.findData(lab.published))
        self.rule.setCurrentIndex(self.rule.findData(lab.settings.rule))
        self.tally.setText(tally_words(lab))
        self.why.setText(selection_words(lab) if lab.charts else "")
        self._content.setVisible(lab.evidence is not None)
        self.prior.setVisible(not lab.published)
        self.shen.setVisible(lab.published)
        self.prior.refresh()
        self.shen.refresh()
        for chart in self.charts.values():
            chart.refresh()
