"""WHO's screening cascade. It counts people, not films."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.register.summary import FilmSummary
from tbreader.register.verdicts import Verdict

# WHO's reporting groups, by the age at which each starts.
AGE_GROUPS = {0: "0-4", 5: "5-14", 15: "15-24", 25: "25-34", 35: "35-44", 45: "45-54", 55: "55-64", 65: "65+"}
SEXES = ("F", "M")
UNKNOWN = "unknown"  # an age group, and a sex
_FIRST_AGES = tuple(AGE_GROUPS)


@dataclass(frozen=True)
class Period:
    """From `start` to `end`, both included. None leaves that side open."""

    start: date | None = None
    end: date | None = None

    def __post_init__(self) -> None:
        if self.start and self.end and self.start > self.end:
            raise InputError(tr("The first date is after the last one."))

    def __contains__(self, day: date) -> bool:
        return (self.start or date.min) <= day <= (self.end or date.max)


class Journey(NamedTuple):
    """How far one person went."""

    age_group: str
    sex: str
    flagged: bool  # for a test: by the model, a reader, symptoms or a risk
    undecided: bool  # neither flagged nor cleared, as after a poor picture
    tested: bool  # has a valid result
    confirmed: bool
    treated: bool


@dataclass(frozen=True)
class Cascade:
    """Numbers of people. Someone who was tested or treated without being flagged counts too."""

    screened: int
    flagged: int
    tested: int
    confirmed: int
    treated: int
    undecided: int
    flagged_not_tested: int
    confirmed_not_flagged: int
    confirmed_not_treated: int

    @property
    def number_needed_to_screen(self) -> float | None:
        """People screened for each confirmed case. None without a case."""
        return round(self.screened / self.confirmed, 1) if self.confirmed else None


def _is_nobodys(film: FilmSummary) -> bool:
    """A refused file with nothing entered on it, such as a stray document, shows no person."""
    is_known = film.name or film.patient_id or film.at_risk or film.test or film.treated_on
    return film.verdict == Verdict.UNREADABLE and not is_known


def journey_of(all_films: Sequence[FilmSummary], period: Period) -> Journey | None:
    """From one person's films, oldest first. None without a film in the period.

    A result or treatment counts whenever it came, unless it follows from a film outside the period.
    """
    films = [film for film in all_films if film.day in period]
    if all(map(_is_nobodys, films)):
        return None
    has_earlier = all_films[0].day < films[0].day
    later = next((film for film in all_films if film.day > films[-1].day), None)
    flagged = any(film.at_risk or (film.needs_test and film.verdict == Verdict.ABNORMAL) for film in films)

    def follows_these_films(day: date | None) -> bool:
        if day is None or (has_earlier and day < films[0].day):
            return False
        return flagged or later is None or day < later.day

    results = {film.test for film in films if film.test and follows_these_films(film.tested_on)}
    age = next((film.age for film in films if film.age is not None), None)
    return Journey(
        age_group=UNKNOWN if age is None else AGE_GROUPS[_FIRST_AGES[bisect_right(_FIRST_AGES, age) - 1]],
        sex=films[-1].sex if films[-1].sex in SEXES else UNKNOWN,
        flagged=flagged,
        undecided=not flagged and not results and films[-1].verdict != Verdict.NO_SIGNS,
        tested=bool(results),
        confirmed="positive" in results,
        treated=any(follows_these_films(film.treated_on) for film in films),
    )


def cascade_of(journeys: Counter[Journey], age_group: str | None = None, sex: str | None = None) -> Cascade:
    """For everyone, or for one age group, one sex or both."""
    chosen = [
        (journey, people)
        for journey, people in journeys.items()
        if age_group in (None, journey.age_group) and sex in (None, journey.sex)
    ]
    return Cascade(
        screened=sum(people for _, people in chosen),
        flagged=sum(people for journey, people in chosen if journey.flagged),
        tested=sum(people for journey, people in chosen if journey.tested),
        confirmed=sum(people for journey, people in chosen if journey.confirmed),
        treated=sum(people for journey, people in chosen if journey.treated),
        undecided=sum(people for journey, people in chosen if journey.undecided),
        flagged_not_tested=sum(
            people for journey, people in chosen if journey.flagged and not journey.tested
        ),
        confirmed_not_flagged=sum(
            people for journey, people in chosen if journey.confirmed and not journey.flagged
        ),
        confirmed_not_treated=sum(
            people for journey, people in chosen if journey.confirmed and not journey.treated
        ),
    )
