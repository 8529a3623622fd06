"""ROC and FROC plots, and the gallery of the worst errors."""

from pathlib import Path

from matplotlib.figure import Figure

from tbreader.common.arrays import Array
from tbreader.engine.analysis import analyse
from tbreader.engine.cavities.tally import Froc
from tbreader.engine.decision import decide
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import Profile
from tbreader.engine.scoring.roc import WHO_SENSITIVITY, WHO_SPECIFICITY, auc, roc_curve
from tbreader.films.reading import read_film
from tbreader.reports.marked import marked_film
from tbreader.research.evaluation.accuracy import COMBINED
from tbreader.research.evaluation.outcomes import Outcome
from tbreader.research.labels.index import Reference

PLOTTED = (COMBINED, "network", "forest, the paper's 14", "texture", "focal", "shape", "cavity")
WORST = 4


def plot_rocs(ranked: dict[str, dict[str, Array]], labels: dict[str, Array], path: Path) -> None:
    figure = Figure((4.8 * len(ranked), 4.8), layout="constrained")
    for axes, (site, scores) in zip(
        figure.subplots(1, len(ranked), squeeze=False)[0], ranked.items(), strict=True
    ):
        for name in PLOTTED:
            label = f"{name}: {auc(scores[name], labels[site]):.3f}"
            axes.plot(
                *roc_curve(scores[name], labels[site]), label=label, linewidth=2.5 if name == COMBINED else 1
            )
        axes.fill_between(
            [0, 1 - WHO_SPECIFICITY], WHO_SENSITIVITY, 1, alpha=0.12, color="green", label="WHO minimum"
        )
        axes.set(xlabel="1 - specificity", ylabel="Sensitivity")
        axes.set_title(f"{site} (n={len(labels[site])})", parse_math=False)
        axes.legend(loc="lower right", fontsize="small")
    figure.savefig(path, dpi=90)


def plot_frocs(curves: dict[str, Froc], path: Path) -> None:
    figure = Figure((5.5, 4), layout="constrained")
    axes = figure.subplots()
    for method, curve in curves.items():
        axes.step(curve.false, curve.found, where="post", label=method)
    axes.plot(0.237, 0.8235, "k+", label="Shen 2010, on its own films")
    axes.set(xlabel="False detections a film", ylabel="Share of cavities found", xlim=(0, 2), ylim=(0, 1))
    axes.legend(loc="upper right")
    figure.savefig(path, dpi=90)


def plot_gallery(outcomes: list[Outcome], reference: Reference, profile: Profile, path: Path) -> None:
    """The lowest-scoring positives above the highest-scoring negatives."""
    ranked = sorted(outcomes, key=lambda outcome: outcome.score)
    rows = {
        "Positive": [o for o in ranked if o.case.label(reference)][:WORST],
        "Negative": [o for o in ranked[::-1] if not o.case.label(reference)][:WORST],
    }
    figure = Figure((3.6 * WORST, 7.8), layout="constrained")
    for row, (kind, worst) in enumerate(rows.items()):
        for column, outcome in enumerate(worst):
            evidence = analyse(read_film(outcome.case.path), default_models())
            axes = figure.add_subplot(2, WORST, row * WORST + column + 1)
            axes.imshow(marked_film(evidence.anatomy.picture, evidence, decide(evidence, profile, None)))
            axes.set_title(f"{kind}, score {outcome.score}\n{outcome.case.path.name}", parse_math=False)
            axes.set_axis_off()
    figure.savefig(path, dpi=90)
