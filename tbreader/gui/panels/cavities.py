"""Each lung's Bayes curves, whose thresholds decide which contours are cavities."""

from dataclasses import replace
from functools import partial

import numpy as np
import scipy
from PySide6.QtWidgets import QGridLayout, QWidget

from tbreader.common.arrays import SIDES, Side
from tbreader.engine.cavities.decision import CLAVICULAR_SLACK
from tbreader.engine.cavities.settings import CavitySettings, Limit
from tbreader.engine.decision import timika
from tbreader.engine.networks import default_models
from tbreader.gui import theme
from tbreader.gui.film.styles import Style
from tbreader.gui.film.viewer import Viewer
from tbreader.gui.panels.chart import Chart, Curve, Plot, Tick
from tbreader.gui.widgets import button, choice, column, label, row
from tbreader.gui.wording import WORDS

LIMITS: tuple[Limit, ...] = ("gicov", "clavicular_gicov", "circularity")
GICOV_SPAN = (0.0, 12.0)
CONFIDENCE_SPAN = (-10.0, 4.0)  # logits


class CavityPanel(QWidget):
    def __init__(self, viewer: Viewer) -> None:
        super().__init__()
        self._viewer, self._lab = viewer, viewer.lab
        self.method = choice([(self.tr("Default"), False), (self.tr("As published"), True)], self.reset)
        rules = [
            (self.tr("Hybrid"), "hybrid"),
            (self.tr("GICOV"), "gicov"),
            (self.tr("Circularity"), "circularity"),
        ]
        self.rule = choice(
            rules, lambda: self._lab.adjust(replace(self._lab.settings, rule=self.rule.currentData()))
        )
        stages = (
            self.tr("Film"),
            self.tr("Enhanced"),
            self.tr("Clustered"),
            self.tr("Thresholded"),
            self.tr("Circles"),
            self.tr("Snakes"),
        )
        self.stage = choice(
            zip(stages, ("", "enhanced", "clustered", "thresholded", "circles", "snakes"), strict=True),
            self._choose_stage,
        )
        for box, hint in (
            (self.method, self.tr("Method")),
            (self.rule, self.tr("Rule")),
            (self.stage, self.tr("Stage")),
        ):
            box.setToolTip(hint)
            box.setMinimumWidth(70)
        self.charts = {(side, limit): Chart() for limit in LIMITS for side in SIDES}
        self.confidence = Chart()
        grid = QGridLayout()
        grid.setSpacing(0)
        for place, (key, chart) in enumerate(self.charts.items()):
            grid.addWidget(chart, *divmod(place, 2))
            chart.dragged.connect(partial(self._drag, key))
        grid.addWidget(self.confidence, len(LIMITS), 0, 1, 2)
        for chart in (*self.charts.values(), self.confidence):
            chart.picked.connect(self._lab.select)
        self.confidence.dragged.connect(
            lambda x: self._lab.adjust(replace(self._lab.settings, confidence=float(scipy.special.expit(x))))
        )
        self.counts, self.why = label(), label(role="muted")
        self.why.setMinimumHeight(3 * self.why.fontMetrics().height())
        controls = row(self.method, self.rule, self.stage, button(self.tr("Reset"), self.reset))
        self.setLayout(column(controls, self.counts, grid, self.why, margin=4, grow=grid))
        self._lab.changed.connect(self._update)

    def reset(self) -> None:
        self._lab.adjust(CavitySettings() if self.method.currentData() else self._lab.clinical)
        self._lab.search_again()

    def _drag(self, key: tuple[Side, Limit], value: float) -> None:
        self._lab.adjust(replace(self._lab.settings, dragged={**self._lab.settings.dragged, key: value}))

    def _choose_stage(self) -> None:
        self._viewer.layers.stage = self.stage.currentData()
        self._viewer.redraw()

    def _update(self) -> None:
        lab, settings = self._lab, self._lab.settings
        self.method.setCurrentIndex(int(settings.published))
        self.rule.setCurrentIndex(self.rule.findData(settings.rule))
        for key, chart in self.charts.items():
            chart.show_plot(self._bayes_plot(*key) if lab.search else Plot())
        self.confidence.show_plot(
            self._confidence_plot() if lab.search and not settings.published else Plot()
        )
        self.counts.setText(self._counts())
        judged = None if lab.selected is None else lab.contours[lab.selected].judgement
        hint = self.tr(
            "Orange is cavity, blue is not. Drag a threshold, or click a tick or contour. The TB "
            "score does not change."
        )
        self.why.setText(WORDS.judgement(judged, settings.confidence) if judged else hint)

    def _counts(self) -> str:
        lab, evidence = self._lab, self._lab.opened.evidence
        if evidence is None:
            return ""
        styles = [contour.style for contour in lab.contours if contour.judgement]
        true, false, unreviewed = (
            styles.count(style) for style in (Style.TRUE, Style.FALSE, Style.UNREVIEWED)
        )
        parts = [self.tr("{0} of {1} accepted").format(true + false + unreviewed, len(styles))]
        if lab.has_reference or true or false:
            parts.append(
                self.tr("TP {0}, FP {1}, missed {2}").format(
                    true, false, len(lab.missed) + styles.count(Style.MISSED)
                )
            )
        parts.append(self.tr("Timika estimate {0:.0f}").format(timika(evidence, bool(true + unreviewed))))
        return " · ".join(parts)

    def _ticks(self, side: Side | None, limit: Limit | None) -> list[Tick]:
        ticks = []
        for index, contour in enumerate(self._lab.contours):
            if not contour.judgement or side not in (None, contour.judgement.candidate.side):
                continue
            candidate, third = contour.judgement.candidate, contour.judgement.phase == 3
            values = {
                None: float(scipy.special.logit(candidate.confidence)),
                "gicov": candidate.gicov if candidate.in_phase_two else None,
                "clavicular_gicov": candidate.gicov if candidate.in_phase_three else None,
                # Phase III allows three times as much, so its ticks are drawn at a third.
                "circularity": candidate.circularity / (CLAVICULAR_SLACK if third else 1),
            }
            if (value := values[limit]) is not None:
                ticks.append(Tick(value, contour.style.colour, index, index == self._lab.selected))
        return ticks

    def _bayes_plot(self, side: Side, limit: Limit) -> Plot:
        mixture, threshold = self._lab.curves[side, limit], self._lab.limits[side, limit]
        span = (0.0, float(f"{2.6 * mixture.means.max():.1g}")) if limit == "circularity" else GICOV_SPAN
        x = np.linspace(*span, 100)
        densities = np.exp(mixture.log_curves(x))
        heights = 0.92 * densities / max(densities.max(), 1e-300)
        name = {
            "gicov": self.tr("GICOV > {0:.2f}"),
            "clavicular_gicov": self.tr("clavicular > {0:.2f}"),
            "circularity": self.tr("circularity < {0:.2f}"),
        }
        return Plot(
            f"{WORDS.lung(side)}: {name[limit].format(threshold)}",
            span,
            [Curve(x, heights[1], theme.NORMAL), Curve(x, heights[0], theme.ABNORMAL)],
            {mark: f"{mark:g}" for mark in (span[0], span[1] / 2, span[1])},
            threshold,
            self._ticks(side, limit),
        )

    def _confidence_plot(self) -> Plot:
        least, x = self._lab.settings.confidence or 1e-9, np.linspace(*CONFIDENCE_SPAN, 100)
        classes = zip(
            default_models().fitted("cavities")["curves"], (theme.ABNORMAL, theme.NORMAL), strict=True
        )
        return Plot(
            self.tr("Both lungs: confidence ≥ {0:.3f}").format(least),
            CONFIDENCE_SPAN,
            [
                Curve(x, 0.92 * np.exp(-(((x - mean) / deviation) ** 2) / 2), colour)
                for (mean, deviation), colour in classes
            ],
            {float(scipy.special.logit(mark)): f"{mark:g}" for mark in (0.001, 0.01, 0.1, 0.5, 0.9)},
            float(scipy.special.logit(least)),
            self._ticks(None, None),
        )
