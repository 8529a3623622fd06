"""A population's scores as two hills, and as a ROC curve. Dragging either moves the threshold."""

import numpy as np

from tbreader.app.teach.screening import SCORE_RANGE, Screening
from tbreader.common.language import tr
from tbreader.engine.scoring.roc import WHO_SENSITIVITY, WHO_SPECIFICITY, auc, roc_curve
from tbreader.gui import theme
from tbreader.gui.explain.chart import Chart
from tbreader.gui.explain.plot import Curve, Plot

EDGES = np.linspace(*SCORE_RANGE, 41)
TALLEST = 0.95


class Hills(Chart):
    """Heights are square roots, so that the few films between the hills can be seen."""

    def __init__(self, screening: Screening) -> None:
        super().__init__(least_lines=7)
        self._screening = screening
        self.dragged.connect(screening.set_threshold)
        screening.changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        screening = self._screening
        groups = (screening.scores[~screening.labels], screening.scores[screening.labels])
        bars = np.sqrt([np.histogram(scores, EDGES)[0] / len(scores) for scores in groups])
        steps = np.repeat(EDGES, 2)[1:-1]
        curves = [
            Curve(steps, np.repeat(TALLEST * heights / bars.max(), 2), colour)
            for heights, colour in zip(bars, (theme.NORMAL, theme.ABNORMAL), strict=True)
        ]
        title = tr("Flagged from a score of {threshold:g} (threshold)")
        self.show_plot(
            Plot(
                title=title.format(threshold=screening.threshold),
                span=SCORE_RANGE,
                curves=curves,
                marks={score: str(score) for score in range(0, 101, 25)},
                axis=tr("TB score. Blue: films without TB. Orange: films with TB."),
                threshold=screening.threshold,
                default=screening.default,
            )
        )


class Roc(Chart):
    """The green box is WHO's minimum for triage."""

    def __init__(self, screening: Screening) -> None:
        super().__init__(least_lines=7)
        self._screening = screening
        self._curve = Curve(np.zeros(0), np.zeros(0), theme.ABNORMAL)
        self._title = ""
        self._scores: object = None
        self.dragged.connect(screening.set_false_alarms)
        screening.changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        scores, labels = self._screening.scores, self._screening.labels
        if scores is not self._scores:
            self._scores = scores
            self._curve = Curve(*roc_curve(scores, labels), theme.ABNORMAL, filled=False)
            self._title = tr("TB found (ROC curve, area {area:.3f})").format(area=auc(scores, labels))
        counts = self._screening.counts
        self.show_plot(
            Plot(
                title=self._title,
                curves=[self._curve],
                marks={share: f"{share:.0%}" for share in (0, 1 - WHO_SPECIFICITY, 1)},
                axis=tr("Healthy people flagged. Green: WHO's minimum."),
                percent=True,
                dot=(1 - counts.specificity, counts.sensitivity),
                target=(1 - WHO_SPECIFICITY, WHO_SENSITIVITY),
            )
        )
