"""ROC and FROC plots, and the gallery of the worst errors."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from tbreader.engine.cavities.tally import Froc
from tbreader.engine.networks import default_models
from tbreader.engine.quality.check import checked_picture
from tbreader.engine.scoring.roc import WHO_SENSITIVITY, WHO_SPECIFICITY, auc, roc_curve
from tbreader.films.reading import read_film
from tbreader.research.evaluation.ranking import COMBINED, Ranked

PUBLISHED_CURVES = ("forest rule", "texture", "shape")
SHEN_POINT = (0.237, 0.8235)
WORST = 4
DOTS_AN_INCH = 90


def plot_rocs(sites: dict[str, Ranked], path: Path) -> None:
    figure = Figure((4.8 * len(sites), 4.8), layout="constrained")
    panels = figure.subplots(1, len(sites), squeeze=False)[0]
    for axes, (site, ranked) in zip(panels, sites.items(), strict=True):
        curves = {COMBINED: ranked.ours[COMBINED]}
        curves |= {f"{name}, as published": ranked.published[name] for name in PUBLISHED_CURVES}
        for name, scores in curves.items():
            label = f"{name}: {auc(scores, ranked.labels):.3f}"
            axes.plot(
                *roc_curve(scores, ranked.labels), label=label, linewidth=2.5 if name == COMBINED else 1
            )
        axes.fill_between([0, 1 - WHO_SPECIFICITY], WHO_SENSITIVITY, 1, alpha=0.12, label="WHO minimum")
        axes.set(xlabel="1 - specificity", ylabel="Sensitivity")
        axes.set_title(f"{site} (n={len(ranked.labels)})", parse_math=False)
        axes.legend(loc="lower right", fontsize="small")
    figure.savefig(path, dpi=DOTS_AN_INCH)


def plot_frocs(curves: dict[str, Froc], path: Path) -> None:
    figure = Figure((5.5, 4), layout="constrained")
    axes = figure.subplots()
    for method, curve in curves.items():
        axes.step(curve.false, curve.found, where="post", label=method)
    axes.plot(*SHEN_POINT, "k+", label="Shen 2010, on its own films")
    axes.set(
        xlabel="False marks a TB film", ylabel="Share of clear cavities found", xlim=(0, 1.2), ylim=(0, 1)
    )
    axes.legend(loc="center right")
    figure.savefig(path, dpi=DOTS_AN_INCH)


def plot_gallery(ranked: Ranked, path: Path) -> None:
    """The lowest-scoring positives above the highest-scoring negatives."""
    rising = np.argsort(ranked.ours[COMBINED])
    rows = {"Positive": rising[ranked.labels[rising]], "Negative": rising[~ranked.labels[rising]][::-1]}
    figure = Figure((3.6 * WORST, 7.8), layout="constrained")
    for row, (kind, numbers) in enumerate(rows.items()):
        for column, number in enumerate(numbers[:WORST]):
            outcome = ranked.outcomes[number]
            picture = checked_picture(read_film(outcome.case.path), default_models()).picture
            axes = figure.add_subplot(len(rows), WORST, row * WORST + column + 1)
            axes.imshow(picture.pixels, cmap="gray")
            for finding in outcome.assessment.findings:
                axes.fill(*picture.from_file(np.array(finding.contour)).T, fill=False, color="orange")
            axes.set_title(f"{kind}, score {outcome.score}\n{outcome.case.path.name}", parse_math=False)
            axes.set_axis_off()
    figure.savefig(path, dpi=DOTS_AN_INCH)
