"""Shen's Table II and FROC, for our method and the published one."""

from tbreader.engine.cavities.settings import RULES
from tbreader.engine.cavities.tally import Froc
from tbreader.engine.networks import Models
from tbreader.research.evaluation.markdown import mean_cell, table
from tbreader.research.evaluation.outcomes import OURS, PUBLISHED, SWEEP, Outcome

METHODS = (OURS, PUBLISHED)
OUT_OF_FOLD = "ours, out of fold"
FALSE_RATES = (0.05, 0.1, 0.24, 0.5, 1.0)
DEFAULT_CUT_OFF = 0.5  # the confidence from which our method accepts


def frocs(outcomes: list[Outcome]) -> dict[str, Froc]:
    """Empty if no film was searched for cavities."""
    searched = [outcome for outcome in outcomes if outcome.cavities]
    if not any(outcome.labelled.cavities for outcome in searched):
        return {}
    return {method: Froc.of([film.cavities[method, SWEEP] for film in searched]) for method in METHODS}


def _operating_point(curve: Froc, place: int, counts: list[int]) -> list[str]:
    cavities, tb_films, normal_films = counts
    return [
        f"{curve.found[place]:.2f} ({curve.found[place] * cavities:.0f} of {cavities})",
        f"{curve.false[place]:.3f}, n={tb_films}",
        f"{curve.false_on_normal[place]:.3f}, n={normal_films}",
    ]


def _table_two_row(outcomes: list[Outcome], method: str, rule: str) -> list[str]:
    films = [outcome.cavities[method, rule] for outcome in outcomes if outcome.cavities]
    normal_films = sum(film.normal for film in films)
    counts = [sum(len(film.cavities) for film in films), len(films) - normal_films, normal_films]
    return [method, rule, *_operating_point(Froc.of(films), -1, counts)]


def cavity_tables(outcomes: list[Outcome], models: Models, out_of_fold: bool) -> str:
    curves = frocs(outcomes)
    rows = [_table_two_row(outcomes, method, rule) for method in curves for rule in RULES]
    dice = {OURS: [score for outcome in outcomes for score in outcome.contour_dice]}
    if out_of_fold:
        stored = models.arrays("froc")
        curve = curves[OUT_OF_FOLD] = Froc.out_of_fold(models)
        counts = [*stored["counts"].tolist(), int(stored["normal_films"])]
        rows.append([OUT_OF_FOLD, "hybrid", *_operating_point(curve, curve.at(DEFAULT_CUT_OFF), counts)])
        dice[OUT_OF_FOLD] = stored["dice"].tolist()
    found = [
        (method, *(f"{curve.found[curve.last_within(rate)]:.2f}" for rate in FALSE_RATES))
        for method, curve in curves.items()
    ]
    header = ("Method", "Rule", "Clear cavities found", "False marks a TB film", "Marks a normal film")
    contours = [(method, mean_cell(scores)) for method, scores in dice.items() if scores]
    return (
        table("Cavities at the default thresholds", header, rows)
        + table("Share of clear cavities found", ("False marks a TB film", *map(str, FALSE_RATES)), found)
        + table("Contours against the labelled inner edges", ("Method", "Dice"), contours)
    )
