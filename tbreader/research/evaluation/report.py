"""`tbreader evaluate`: chooses the films, measures them, and yields the tables in turn."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from tqdm import tqdm

from tbreader.common.batch import run_batch
from tbreader.common.errors import InputError
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.population import Population
from tbreader.engine.scoring.profiles import Profile
from tbreader.reports.results import REFUSED, result_of
from tbreader.research.evaluation import accuracy, cavities, stress
from tbreader.research.evaluation.markdown import table
from tbreader.research.evaluation.outcomes import Labelled, Outcome, outcome_of
from tbreader.research.evaluation.stress_tables import stress_tables
from tbreader.research.labels import outlines
from tbreader.research.labels.index import Reference, labelled_films
from tbreader.research.labels.not_frontal import not_frontal_pictures

T = TypeVar("T")


def _measured(job: Callable[..., T], items: Sequence[object], profile: Profile, title: str) -> list[T]:
    return list(
        tqdm(run_batch(partial(job, profile=profile), items), title, len(items), unit="film", disable=None)
    )


def _chosen(index: Path, reference: Reference, out_of_fold: bool) -> list[Labelled]:
    """The test split, or everything if there are no splits."""
    cases = labelled_films(index, reference)
    findings = outlines.read_findings(index.parent / outlines.FINDINGS_FILE)
    clavicles = outlines.read_clavicles(index.parent / outlines.CLAVICLES_FILE)
    cavitary = {case.source for case in cases if outlines.cavity_outlines(findings.get(case.path, []))}
    chosen = [
        Labelled(case, findings.get(case.path, []), clavicles.get(case.path), case.split == "train")
        for case in cases
        if case.split != "train" or (out_of_fold and case.source in cavitary)
    ]
    if all(film.out_of_fold for film in chosen):
        raise InputError(f"Every film in {index} is in the train split. Only other films can be evaluated.")
    return chosen


def _ranking(sites: accuracy.Sites, reference: Reference, profile: Profile, plots: Path | None) -> str:
    ranked, labels, readers = {}, {}, {}
    for site, outcomes in sites.items():
        kept, films = accuracy.population(outcomes, reference)
        if films.has_both_classes:
            ranked[site] = dict(accuracy.rankings(kept, films, Population.shipped(default_models())))
            labels[site], readers[site] = films.labels, np.array([o.case.reader_score for o in kept], float)
    if plots and ranked:
        from tbreader.research.evaluation.plots import plot_gallery, plot_rocs

        plot_rocs(ranked, labels, plots / "roc.png")
        for site in ranked:
            name = re.sub(r"\W", "_", site)
            plot_gallery(
                accuracy.population(sites[site], reference)[0],
                reference,
                profile,
                plots / f"worst-{name}.png",
            )
    return accuracy.ranking_tables(ranked, labels, readers)


def _cavity_section(outcomes: list[Outcome], plots: Path | None) -> str:
    outlined = cavities.with_outlined_cavities(outcomes)
    if plots and outlined:
        from tbreader.research.evaluation.plots import plot_frocs

        plot_frocs(cavities.frocs(outlined), plots / "froc.png")
    return cavities.cavity_tables(outlined) + cavities.readings_table(outcomes)


def evaluate(
    index: Path, profile: Profile, reference: Reference, plots: Path | None, out_of_fold: bool, stressed: bool
) -> Iterator[str]:
    """Markdown, a section at a time."""
    everything = _measured(outcome_of, _chosen(index, reference, out_of_fold), profile, "Scoring")
    outcomes = [outcome for outcome in everything if not outcome.labelled.out_of_fold]
    if all(outcome.refusal for outcome in outcomes):
        raise InputError(f"No film could be scored. {outcomes[0].case.path}: {outcomes[0].refusal}")
    sites = accuracy.grouped(outcomes, lambda outcome: [outcome.case.source])
    two_class = [o for films in sites.values() if accuracy.has_both_classes(films, reference) for o in films]
    groups = accuracy.grouped(outcomes, lambda o: [f"{o.case.source} {o.case.view}".strip()])
    if len({outcome.case.source for outcome in two_class}) > 1:
        groups["sites with both classes"] = two_class

    yield (
        f"Model {profile.model}, profile {profile.name}, threshold {profile.threshold}, reference "
        f"{reference}. "
        "Brackets are bootstrap 95% intervals. A refused film counts as flagged.\n\n"
    )
    yield accuracy.screening_table("At the threshold", groups, reference)
    yield accuracy.outlines_table(sites)
    yield _ranking(sites, reference, profile, plots)
    yield accuracy.screening_table(
        "By sex and age, at sites with both classes",
        accuracy.grouped(two_class, accuracy.subgroups),
        reference,
    )
    yield accuracy.findings_table(outcomes)
    yield _cavity_section(everything, plots)
    yield accuracy.check_table(sites)
    yield table(
        "Refused films", ("File", "Reason"), [(o.case.path.name, o.refusal) for o in outcomes if o.refusal]
    )
    if others := not_frontal_pictures(index.parent, "test"):
        refusals = sum(
            result["status"] == REFUSED for result in _measured(result_of, others, profile, "Not frontal")
        )
        yield table(
            "Held-out pictures that are not frontal chests", ("n", "Refused"), [(len(others), refusals)]
        )
    if stressed:
        items = stress.stress_items(accuracy.population(two_class, reference)[0], reference)
        yield stress_tables(
            [
                trial
                for trials in _measured(stress.stress_trials, items, profile, "Stresses")
                for trial in trials
            ]
        )
