"""Scores a site's labelled films, for calibration and for teaching."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from tbreader.common.batch import run_batch
from tbreader.engine.scoring.population import Population
from tbreader.engine.scoring.profile_files import Reference
from tbreader.engine.scoring.profiles import Profile
from tbreader.reports.results import SCORED, result_of
from tbreader.research.labels.index import Case

Counter = Callable[[int, int], None]  # gets the films done and their total; may raise to cancel


@dataclass(frozen=True)
class TestedFilm:
    patient: str
    positive: bool
    subscores: dict[str, float]
    flagged: bool  # when the person was screened, as far as that is known


@dataclass(frozen=True)
class SiteFilms:
    """What a site's films showed, beside their results."""

    tested: list[TestedFilm] = field(default_factory=list)
    untested_flagged: list[bool] = field(default_factory=list)  # for each film without a result
    refusals: list[tuple[Case, str]] = field(default_factory=list)

    @property
    def population(self) -> Population:
        """The tested films."""
        return Population.of(
            [film.subscores for film in self.tested],
            [film.positive for film in self.tested],
            [film.patient for film in self.tested],
        )


def score_site(cases: list[Case], profile: Profile, reference: Reference, counter: Counter) -> SiteFilms:
    """Analyses every film, on all cores."""
    films = SiteFilms()
    results = run_batch(partial(result_of, profile=profile), (case.path for case in cases))
    for done, (case, result) in enumerate(zip(cases, results, strict=True), 1):
        positive = case.label(reference)
        if result["status"] != SCORED:
            films.refusals.append((case, result["reason"]))
        elif positive is None:
            films.untested_flagged.append(result["flagged"])
        else:
            films.tested.append(TestedFilm(case.patient, positive, result["subscores"], result["flagged"]))
        counter(done, len(cases))
    return films
