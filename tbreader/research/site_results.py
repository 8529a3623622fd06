"""A site's films and test results, from its own register: one film for each adult."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

from tbreader.common.ages import ADULT_YEARS
from tbreader.common.language import tr
from tbreader.engine.scoring.calibration_needs import Tally
from tbreader.engine.scoring.profiles import Profile
from tbreader.register.details import EPISODE
from tbreader.register.register import Register
from tbreader.register.summary import FilmSummary
from tbreader.research.labels.index import Case
from tbreader.research.site_films import Counter, SiteFilms, TestedFilm, score_site


@dataclass(frozen=True)
class SiteResults:
    """Children are left out, since no threshold clears them."""

    tested: list[FilmSummary]
    untested_flagged: list[bool]

    def tally(self, present: Profile) -> Tally:
        """How many results there are, without analysing any film again."""
        positives = sum(film.test == "positive" for film in self.tested)
        unflagged = sum(not _is_flagged(film, present) for film in self.tested)
        return Tally(positives, len(self.tested) - positives, unflagged)


def site_results(register: Register) -> SiteResults:
    """Reads the whole register once."""
    results = SiteResults([], [])
    for films in register.lists.people() if register.exists() else []:
        usable = [film for film in films if film.score is not None and not _is_child(film)]
        tested = [film for film in usable if film.test and _time_to_test(film) <= EPISODE]
        if tested:
            results.tested.append(_film_for_result(tested))
        elif usable:
            results.untested_flagged.append(bool(usable[-1].flagged))
    return results


def films_of_results(
    register: Register, results: SiteResults, present: Profile, counter: Counter
) -> SiteFilms:
    """Films that other models scored are analysed again. What the register said of them stays."""
    films = SiteFilms(untested_flagged=results.untested_flagged)
    outdated: list[Case] = []
    for film in results.tested:
        positive = film.test == "positive"
        if film.model == present.model and film.subscores:
            films.tested.append(TestedFilm(film.person, positive, film.subscores, bool(film.flagged)))
        elif path := register.films.path(film):
            outdated.append(Case(path, tb=positive, patient=film.person))
        else:
            films.refusals.append((Case(Path(film.file_name)), tr("Its file is not on this computer.")))
    analysed = score_site(outdated, present, "tb", counter)
    flagged_then = {film.person: bool(film.flagged) for film in results.tested}
    films.tested.extend(replace(film, flagged=flagged_then[film.patient]) for film in analysed.tested)
    films.refusals.extend(analysed.refusals)
    return films


def _is_child(film: FilmSummary) -> bool:
    return film.age is not None and film.age < ADULT_YEARS


def _is_flagged(film: FilmSummary, present: Profile) -> bool:
    """When it was screened, or under the present threshold."""
    return bool(film.flagged) or (film.model == present.model and (film.score or 0) >= present.threshold)


def _time_to_test(film: FilmSummary) -> timedelta:
    """Zero for a film without a date of its own."""
    return abs(film.tested_on - film.day) if film.taken and film.tested_on else timedelta()


def _film_for_result(films: Sequence[FilmSummary]) -> FilmSummary:
    """A positive result before a negative one, a good picture before a poor one, then the nearest."""
    return min(films, key=lambda film: (film.test != "positive", film.doubted, _time_to_test(film)))
