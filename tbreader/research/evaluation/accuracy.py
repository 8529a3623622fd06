"""Tables of how well films are scored and outlined."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from tbreader.common.ages import ADULT_YEARS
from tbreader.engine.scoring.roc import auc_estimate
from tbreader.research.evaluation.markdown import NOTHING, mean_cell, table
from tbreader.research.evaluation.outcomes import Outcome
from tbreader.research.labels.index import Reference

Groups = dict[str, list[Outcome]]
AGE_BANDS = ((0, ADULT_YEARS), (ADULT_YEARS, 35), (35, 55), (55, 150))
FEWEST_FOR_A_FINDING = 3


def grouped(outcomes: list[Outcome], keys: Callable[[Outcome], list[str]]) -> Groups:
    groups = defaultdict(list)
    for outcome in outcomes:
        for key in keys(outcome):
            groups[key].append(outcome)
    return dict(sorted(groups.items()))


def has_both_classes(outcomes: list[Outcome], reference: Reference) -> bool:
    return {outcome.case.label(reference) for outcome in outcomes} >= {True, False}


def screening_table(title: str, groups: Groups, reference: Reference) -> str:
    """A refused film counts as flagged, since it too goes to a clinician."""
    rows = []
    for name, outcomes in groups.items():
        tested = [outcome for outcome in outcomes if outcome.case.label(reference) is not None]
        labels = np.array([outcome.case.label(reference) for outcome in tested], bool)
        scores = np.array([outcome.score for outcome in tested])
        flagged = np.array([outcome.flagged for outcome in tested], bool)
        area = auc_estimate(scores, labels) if has_both_classes(tested, reference) else NOTHING
        rows.append(
            (name, area, mean_cell(flagged[labels].tolist()), mean_cell((~flagged[~labels]).tolist()))
        )
    return table(title, ("Films", "AUC", "Sensitivity", "Specificity"), rows)


def subgroups(outcome: Outcome) -> list[str]:
    case = outcome.case
    keys = [f"sex {case.sex}"] if case.sex in ("F", "M") else []
    for low, high in AGE_BANDS:
        if case.age is not None and low <= case.age < high:
            keys.append(f"age {low:02} to {high - 1}")
    return keys


def _lesion_keys(outcome: Outcome) -> list[str]:
    labels = {lesion.label for lesion in outcome.labelled.findings}
    return [f"{outcome.case.source}: {label}" for label in labels]


def lesions_table(outcomes: list[Outcome]) -> str:
    rows = [
        (name, mean_cell([outcome.flagged for outcome in group]))
        for name, group in grouped(outcomes, _lesion_keys).items()
        if len(group) >= FEWEST_FOR_A_FINDING
    ]
    return table("Films with each labelled lesion", ("Lesion", "Flagged"), rows)


def outlines_table(sites: Groups) -> str:
    names = sorted({name for outcomes in sites.values() for outcome in outcomes for name in outcome.measures})
    rows = []
    for site, films in sites.items():
        columns = [[film.measures[name] for film in films if name in film.measures] for name in names]
        if any(columns):
            rows.append((site, *map(mean_cell, columns)))
    return table("Outlines", ("Films", *names), rows)
