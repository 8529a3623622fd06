"""The first lesson's stage: 1,000 people, the threshold, and the bill."""

from tbreader.app.state import AppState
from tbreader.app.teach.population import shipped_source
from tbreader.app.teach.screening import CROWD, Screening
from tbreader.app.teach.threshold_lesson import PREVALENCE, PRICE, threshold_lesson
from tbreader.common.language import tr
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import DEFAULT, load_profile
from tbreader.gui.explain.sliders import TitledSlider
from tbreader.gui.teach.crowd import CrowdView
from tbreader.gui.teach.lesson_page import LessonPage
from tbreader.gui.teach.score_charts import Hills
from tbreader.gui.widgets import button, column, label, row

HIGHEST_PRICE = 50
MOST_WITH_TB = 100  # of the crowd


class ThresholdPage(LessonPage):
    """On the shipped films under the default profile, so that every clinic gets the same lesson."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        films, profile = shipped_source().films, load_profile(default_models(), DEFAULT)
        screening = Screening(films.scores(profile.combination), films.labels, profile.threshold)
        self.screening = screening
        self.crowd, self.hills = CrowdView(), Hills(screening)
        self.bill = label(role="heading")
        self.price = TitledSlider(1, HIGHEST_PRICE, screening.set_price)
        self.prevalence = TitledSlider(1, MOST_WITH_TB, lambda cases: screening.set_prevalence(cases / CROWD))
        self.reset = button(tr("Back to the default"), screening.reset_threshold)
        stage = column(self.crowd, row(self.bill, self.reset, grow=self.bill), self.price, self.prevalence)
        stage.setStretchFactor(self.crowd, 5)
        stage.addWidget(self.hills, 2)
        source = tr("From {count} public films. Expect more mistakes on your own clinic's.")
        stage.addWidget(label(source.format(count=len(films.labels)), "muted"))
        screening.changed.connect(self._update)
        self.present(threshold_lesson(screening), stage, {PRICE: self.price, PREVALENCE: self.prevalence})

    def _update(self) -> None:
        screening, crowd = self.screening, self.screening.crowd
        self.crowd.show_crowd(crowd)
        cost = crowd.tests * screening.price
        bill = tr("Tests: {tests}. Bill: {cost:,.0f}. For each case found: {each}.")
        each = f"{cost / crowd.found:,.0f}" if crowd.found else "-"
        self.bill.setText(bill.format(tests=crowd.tests, cost=cost, each=each))
        self.reset.setEnabled(screening.threshold != screening.default)
        self.price.show_value(
            round(screening.price), tr("Price of one test: {price:g}").format(price=screening.price)
        )
        with_tb = crowd.found + crowd.missed
        title = tr("People with TB (prevalence): {count} of {crowd:,}")
        self.prevalence.show_value(with_tb, title.format(count=with_tb, crowd=CROWD))
