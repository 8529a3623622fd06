"""The AUC of every subscore and combination rule: ours, and Hogeweg's as published."""

from dataclasses import dataclass

import numpy as np

from tbreader.common.arrays import Array
from tbreader.engine.networks import Models
from tbreader.engine.scoring.combination import RULES
from tbreader.engine.scoring.fitting import fit_combination
from tbreader.engine.scoring.population import NAMES, Population
from tbreader.engine.scoring.profiles import Profile
from tbreader.engine.scoring.roc import auc, auc_difference
from tbreader.engine.subscores.names import HOGEWEG_NAMES
from tbreader.research.evaluation.markdown import NOTHING, table
from tbreader.research.evaluation.outcomes import Outcome
from tbreader.research.labels.index import Reference

COMBINED = "the score"


@dataclass(frozen=True)
class Ranked:
    """One site's scored and labelled films, with every way of ranking them."""

    outcomes: list[Outcome]
    labels: Array
    ours: dict[str, Array]
    published: dict[str, Array]


def _rankings(films: Population, training: Population, names: tuple[str, ...]) -> dict[str, Array]:
    rankings = dict(zip(names, films.columns(names).T, strict=True))
    for rule in RULES:
        rankings[f"{rule} rule"] = fit_combination(rule, names, training).scores(films.columns(names))
    return rankings


def _as_population(rows: list[dict[str, float]], labels: Array) -> Population:
    """The subscores that the paper lacks stay 0, and are not used."""
    return Population.of([dict.fromkeys(NAMES, 0.0) | row for row in rows], labels.tolist(), [""] * len(rows))


def rank(outcomes: list[Outcome], reference: Reference, models: Models) -> Ranked:
    """The rules are fitted on the shipped out-of-fold subscores."""
    kept = [
        outcome for outcome in outcomes if not outcome.refusal and outcome.case.label(reference) is not None
    ]
    labels = np.array([outcome.case.label(reference) for outcome in kept], bool)
    ours = _as_population([outcome.assessment.subscores for outcome in kept], labels)
    published = _as_population([outcome.published_subscores for outcome in kept], labels)
    stored = models.arrays("published_population")
    rows = [dict(zip(HOGEWEG_NAMES, row, strict=True)) for row in stored["subscores"]]
    scores = np.array([outcome.score for outcome in kept])
    return Ranked(
        kept,
        labels,
        {COMBINED: scores} | _rankings(ours, Population.shipped(models), NAMES),
        _rankings(published, _as_population(rows, stored["labels"]), HOGEWEG_NAMES),
    )


def _gains(site: str, ranked: Ranked) -> list[tuple[object, ...]]:
    best = max(ranked.published, key=lambda name: auc(ranked.published[name], ranked.labels))
    rivals = {
        f"the best as published ({best})": ranked.published[best],
        "the reader": np.array([outcome.case.reader_score for outcome in ranked.outcomes], float),
    }
    rows: list[tuple[object, ...]] = []
    for name, rival in rivals.items():
        known = ~np.isnan(rival)
        if len(set(ranked.labels[known])) == 2:
            gain = auc_difference(ranked.ours[COMBINED][known], rival[known], ranked.labels[known])
            rows.append((site, name, gain, gain.n))
    return rows


def ranking_tables(sites: dict[str, Ranked]) -> str:
    header = ["Ranked by"]
    columns = []
    for site, ranked in sites.items():
        header += [f"{site}, ours", f"{site}, as published"]
        for rankings in (ranked.ours, ranked.published):
            columns.append({name: f"{auc(scores, ranked.labels):.3f}" for name, scores in rankings.items()})
    names = columns[0] if columns else {}
    rows = [(name, *(column.get(name, NOTHING) for column in columns)) for name in names]
    gains = [row for site, ranked in sites.items() for row in _gains(site, ranked)]
    return table("AUC of every subscore and rule", header, rows) + table(
        "The score's AUC minus another's", ("Films", "Against", "Difference", "n"), gains
    )


def explanation_table(outcomes: list[Outcome], profile: Profile) -> str:
    """Whether the breakdown holds: a film's only lesion is all that keeps it flagged."""
    falls_below = []
    for outcome in outcomes:
        assessment = outcome.assessment
        if assessment.flagged and len(assessment.findings) == 1:
            without = profile.combination.explain(assessment.subscores).without
            falls_below.append(min(without.values()) < profile.threshold)
    rows = [(len(falls_below), sum(falls_below))] if falls_below else []
    return table("Flagged films with one finding", ("n", "Below the threshold without its subscore"), rows)
