"""Scores a site's labelled films, for calibration and for teaching."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from tbreader.common.batch import run_batch
from tbreader.common.errors import InputError
from tbreader.engine.scoring.calibration import Calibration, calibrate, check_request
from tbreader.engine.scoring.population import Population
from tbreader.engine.scoring.profiles import Profile, check_new_name
from tbreader.reports.results import SCORED, result_of
from tbreader.research.labels.index import Case, Reference, labelled_films

Counter = Callable[[int, int], None]  # gets the films done and their total; may raise to cancel


@dataclass(frozen=True)
class SiteFilms:
    tested: list[tuple[Case, dict[str, float]]]  # with their subscores
    untested_scores: list[float]
    refusals: list[tuple[Case, str]]
    reference: Reference

    @property
    def population(self) -> Population:
        cases = [case for case, _ in self.tested]
        subscores = [values for _, values in self.tested]
        return Population.of(
            subscores, [case.label(self.reference) for case in cases], [case.patient for case in cases]
        )


def score_site(cases: list[Case], profile: Profile, reference: Reference, counter: Counter) -> SiteFilms:
    films = SiteFilms([], [], [], reference)
    results = run_batch(partial(result_of, profile=profile), (case.path for case in cases))
    for done, (case, result) in enumerate(zip(cases, results, strict=True), 1):
        if result["status"] != SCORED:
            films.refusals.append((case, result["reason"]))
        elif case.label(reference) is None:
            films.untested_scores.append(result["score"])
        else:
            films.tested.append((case, result["subscores"]))
        counter(done, len(cases))
    return films


def calibrate_site(
    labels: Path,
    name: str,
    present: Profile,
    sensitivity: float,
    reference: Reference,
    rule: str,
    counter: Counter,
) -> Calibration:
    """Whatever can be refused without scoring a film is refused first. Nothing is saved."""
    check_new_name(name)
    cases = labelled_films(labels, reference)
    results = [case.label(reference) for case in cases]
    check_request(results.count(True), results.count(False), sensitivity)
    films = score_site(cases, present, reference, counter)
    left_out = [f"Left out {case.path.name}: {reason}" for case, reason in films.refusals[:5]]
    if films.refusals:
        left_out.insert(0, f"{len(films.refusals)} of {len(cases)} films could not be scored.")
    try:
        calibration = calibrate(
            name, present, films.population, np.array(films.untested_scores), sensitivity, rule
        )
    except InputError as error:
        raise InputError("\n".join([str(error), *left_out])) from error
    calibration.notes.extend(left_out)
    return calibration
