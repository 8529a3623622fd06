"""`tbreader evaluate`: chooses the films, measures them, and yields the tables in turn."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from tbreader.common.batch import run_batch
from tbreader.common.errors import InputError
from tbreader.engine.cavities.tally import Froc
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import Profile
from tbreader.research.evaluation import accuracy, cavities, ranking, stress
from tbreader.research.evaluation.markdown import table
from tbreader.research.evaluation.named_findings import finding_tables
from tbreader.research.evaluation.outcomes import Labelled, Outcome, outcome_of
from tbreader.research.evaluation.quality import quality_tables
from tbreader.research.evaluation.stress_tables import stress_tables
from tbreader.research.labels import outlines
from tbreader.research.labels.index import Case, Reference, labelled_films
from tbreader.research.labels.not_frontal import not_frontal_pictures

T = TypeVar("T")


def _measured(job: Callable[..., T], items: Sequence[object], profile: Profile, title: str) -> list[T]:
    results = run_batch(partial(job, profile=profile), items)
    return list(tqdm(results, title, len(items), unit="film", disable=None))


def _chosen(index: Path, reference: Reference) -> list[Labelled]:
    """The test split, or everything if there are no splits."""
    cases = [case for case in labelled_films(index, reference) if case.split != "train"]
    if not cases:
        raise InputError(f"Every film in {index} is in the train split. Only other films can be evaluated.")
    findings = outlines.read_findings(index.parent / outlines.FINDINGS_FILE)
    clavicles = outlines.read_clavicles(index.parent / outlines.CLAVICLES_FILE)
    searched = outlines.read_cavities(index.parent / outlines.CAVITIES_FILE)
    with_positives = {case.source for case in cases if case.label(reference)}
    two_class = with_positives & {case.source for case in cases if case.label(reference) is False}
    searched_sources = {case.source for case in cases if case.path in searched}
    chosen = []
    for case in cases:
        lesions = findings.get(case.path, [])
        known_cavities = searched.get(case.path)
        if not searched and lesions:  # then the findings file is the only reference for cavities
            known_cavities = [
                outlines.LabelledCavity(area, True) for area in outlines.cavity_outlines(lesions)
            ]
        if case.abnormal is False and (case.source in searched_sources or not searched):
            known_cavities = []
        chosen.append(
            Labelled(case, lesions, clavicles.get(case.path), known_cavities, case.source in two_class)
        )
    return chosen


def _plot(folder: Path, sites: dict[str, ranking.Ranked], outcomes: list[Outcome]) -> None:
    try:
        from tbreader.research.evaluation.plots import plot_frocs, plot_gallery, plot_rocs
    except ModuleNotFoundError as error:
        raise InputError(f"--plots needs {error.name}, which is not installed.") from error
    if sites:
        plot_rocs(sites, folder / "roc.png")
    for site, ranked in sites.items():
        name = re.sub(r"\W", "_", site)
        plot_gallery(ranked, folder / f"worst-{name}.png")
    if curves := cavities.frocs(outcomes):
        curves[cavities.OUT_OF_FOLD] = Froc.out_of_fold(default_models())
        plot_frocs(curves, folder / "froc.png")


def _screening_tables(outcomes: list[Outcome], two_class: list[Outcome], reference: Reference) -> str:
    groups = accuracy.grouped(outcomes, lambda film: [f"{film.case.source} {film.case.view}".strip()])
    if len({outcome.case.source for outcome in two_class}) > 1:
        groups["sites with both classes"] = two_class
    tables = accuracy.screening_table("At the threshold", groups, reference)
    if reference == "tb":
        others = [film for film in outcomes if film.case.abnormal and film.case.tb is None]
        sources = {film.case.source for film in others}
        sites = accuracy.grouped(
            outcomes, lambda film: [film.case.source] if film.case.source in sources else []
        )
        tables += accuracy.screening_table("Against any lung abnormality", sites, "abnormal")
    subgroups = accuracy.grouped(two_class, accuracy.subgroups)
    return tables + accuracy.screening_table(
        "By sex and age, at sites with both classes", subgroups, reference
    )


def _refusal_tables(index: Path, outcomes: list[Outcome], profile: Profile) -> str:
    refusals = [(outcome.case.path.name, outcome.refusal) for outcome in outcomes if outcome.refusal]
    pictures = [
        Labelled(Case(path), [], None, None, False) for path in not_frontal_pictures(index.parent, "test")
    ]
    refused = sum(
        bool(outcome.refusal) for outcome in _measured(outcome_of, pictures, profile, "Not frontal")
    )
    counts = [(len(pictures), refused)] if pictures else []
    return table("Refused films", ("File", "Reason"), refusals) + table(
        "Held-out pictures that are not frontal chests", ("n", "Refused"), counts
    )


def evaluate(
    index: Path, profile: Profile, reference: Reference, plots: Path | None, out_of_fold: bool, stressed: bool
) -> Iterator[str]:
    """Markdown, a section at a time."""
    models = default_models()
    outcomes = _measured(outcome_of, _chosen(index, reference), profile, "Scoring")
    scored = [outcome for outcome in outcomes if not outcome.refusal]
    if not scored:
        raise InputError(f"No film could be scored. {outcomes[0].case.path}: {outcomes[0].refusal}")
    sites = accuracy.grouped(scored, lambda outcome: [outcome.case.source])
    two_class = [outcome for outcome in outcomes if outcome.labelled.as_published]
    ranked = {
        site: ranking.rank(films, reference, models)
        for site, films in sites.items()
        if accuracy.has_both_classes(films, reference)
    }
    yield (
        f"Model {profile.model}, profile {profile.name}, threshold {profile.threshold}, "
        f"reference {reference}. Brackets are bootstrap 95% intervals. A refused film counts as flagged.\n\n"
    )
    yield _screening_tables(outcomes, two_class, reference)
    yield accuracy.lesions_table(outcomes)
    yield accuracy.outlines_table(sites)
    yield ranking.ranking_tables(ranked)
    yield ranking.explanation_table(scored, profile)
    yield cavities.cavity_tables(scored, models, out_of_fold)
    yield finding_tables(sites)
    yield _refusal_tables(index, outcomes, profile)
    if plots:
        _plot(plots, ranked, scored)
    if stressed:
        films = [outcome for site in ranked.values() for outcome in site.outcomes]
        trials = _measured(stress.stress_trials, stress.stress_items(films, reference), profile, "Stresses")
        yield stress_tables([trial for of_film in trials for trial in of_film])
        yield quality_tables([outcome.case for outcome in outcomes], profile)
