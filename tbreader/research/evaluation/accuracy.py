"""Tables of how well films are scored, outlined and ranked."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from tbreader.common.arrays import Array
from tbreader.common.errors import InputError
from tbreader.engine.decision import ADULT_AGE
from tbreader.engine.scoring.combination import RULES
from tbreader.engine.scoring.fitting import cross_validated, fit_combination
from tbreader.engine.scoring.population import NAMES, Population
from tbreader.engine.scoring.roc import auc, auc_difference, auc_estimate
from tbreader.engine.subscores.registry import HOGEWEG_NAMES
from tbreader.research.evaluation.markdown import NOTHING, mean_cell, table
from tbreader.research.evaluation.outcomes import Outcome
from tbreader.research.labels.index import Reference

Sites = dict[str, list[Outcome]]
AGE_BANDS = ((0, ADULT_AGE), (ADULT_AGE, 35), (35, 55), (55, 150))
FEWEST_FOR_A_FINDING = 3
COMBINED = "shipped combination"
READER = "reader"


def grouped(outcomes: list[Outcome], keys: Callable[[Outcome], list[str]]) -> Sites:
    groups = defaultdict(list)
    for outcome in outcomes:
        for key in keys(outcome):
            groups[key].append(outcome)
    return dict(sorted(groups.items()))


def has_both_classes(outcomes: list[Outcome], reference: Reference) -> bool:
    return {outcome.case.label(reference) for outcome in outcomes} >= {True, False}


def population(outcomes: list[Outcome], reference: Reference) -> tuple[list[Outcome], Population]:
    """The scored films that have this label."""
    kept = [o for o in outcomes if not o.refusal and o.case.label(reference) is not None]
    labels = [o.case.label(reference) for o in kept]
    return kept, Population.of([o.subscores for o in kept], labels, [o.case.patient for o in kept])


def screening_table(title: str, groups: Sites, reference: Reference) -> str:
    """A refused film counts as flagged, since it too goes to a clinician."""
    rows = []
    for name, outcomes in groups.items():
        tested = [o for o in outcomes if o.case.label(reference) is not None]
        labels = np.array([o.case.label(reference) for o in tested], bool)
        area = (
            auc_estimate(np.array([o.score for o in tested]), labels)
            if has_both_classes(tested, reference)
            else NOTHING
        )
        sensitivity = mean_cell([o.flagged for o in tested if o.case.label(reference)])
        specificity = mean_cell([not o.flagged for o in tested if not o.case.label(reference)])
        rows.append((name, area, sensitivity, specificity))
    return table(title, ("Films", "AUC", "Sensitivity", "Specificity"), rows)


def subgroups(outcome: Outcome) -> list[str]:
    case = outcome.case
    keys = [f"sex {case.sex}"] if case.sex in ("F", "M") else []
    return keys + [
        f"age {low:02} to {high - 1}"
        for low, high in AGE_BANDS
        if case.age is not None and low <= case.age < high
    ]


def findings_table(outcomes: list[Outcome]) -> str:
    groups = grouped(
        outcomes, lambda o: [f"{o.case.source}: {label}" for label in {f.label for f in o.labelled.findings}]
    )
    rows = [
        (name, mean_cell([o.flagged for o in group]))
        for name, group in groups.items()
        if len(group) >= FEWEST_FOR_A_FINDING
    ]
    return table("Films with each finding", ("Finding", "Flagged"), rows)


def outlines_table(sites: Sites) -> str:
    names = sorted({name for outcomes in sites.values() for o in outcomes for name in o.measures})
    rows = [
        (site, *(mean_cell([o.measures[n] for o in films if n in o.measures]) for n in names))
        for site, films in sites.items()
    ]
    return table("Outlines", ("Films", *names), rows if names else [])


def check_table(sites: Sites) -> str:
    rows = [
        (
            site,
            len(films),
            sum(bool(o.refusal) for o in films),
            sum(o.corrected for o in films),
            sum(o.doubted for o in films),
        )
        for site, films in sites.items()
    ]
    return table("Picture check", ("Films", "n", "Refused", "Corrected", "With a notice"), rows)


def rankings(kept: list[Outcome], films: Population, training: Population) -> Iterator[tuple[str, Array]]:
    """Every way of ranking a site's films, by name."""
    yield COMBINED, np.array([outcome.score for outcome in kept])
    yield from zip(NAMES, films.subscores.T, strict=True)
    for inputs, names in ((f"all {len(NAMES)}", NAMES), ("the paper's 14", HOGEWEG_NAMES)):
        for rule in RULES:
            yield f"{rule}, {inputs}", fit_combination(rule, names, training).scores(films.columns(names))
        for rule in ("lda", "forest"):
            try:
                yield f"{rule}, {inputs}, refitted at the site", cross_validated(rule, names, films)
            except InputError:
                continue


def ranking_tables(
    ranked: dict[str, dict[str, Array]], labels: dict[str, Array], readers: dict[str, Array]
) -> str:
    """`readers` has each site's reader scores, NaN where there is none."""
    names = dict.fromkeys(name for scores in ranked.values() for name in scores)
    rows = [
        (name, *(auc_estimate(s[name], labels[site]) if name in s else NOTHING for site, s in ranked.items()))
        for name in names
    ]
    comparisons = []
    for site, scores in ranked.items():
        best = max(NAMES, key=lambda name: auc(scores[name], labels[site]))
        rivals = {f"best subscore ({best})": scores[best], READER: readers[site]}
        rivals |= {name: values for name, values in scores.items() if "refitted" in name and "all" in name}
        for name, rival in rivals.items():
            known = ~np.isnan(rival)
            if len(set(labels[site][known])) == 2:
                gain = auc_difference(scores[COMBINED][known], rival[known], labels[site][known])
                comparisons.append((site, name, gain, gain.n))
    return table("AUC of every subscore and rule", ("Ranked by", *ranked), rows) + table(
        "The shipped combination's AUC minus another's", ("Films", "Against", "Difference", "n"), comparisons
    )
