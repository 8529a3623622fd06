"""What the register holds on the film at the desk, read in one go."""

from dataclasses import dataclass

from tbreader.app.loading import Source
from tbreader.register.case import Case, Person
from tbreader.register.matching import contradict
from tbreader.register.records import FilmRecord
from tbreader.register.register import Register
from tbreader.register.summary import FilmSummary
from tbreader.register.verdicts import Step

NEED_ANOTHER_PICTURE = (Step.RETAKE, Step.OTHER_PICTURE)


@dataclass(frozen=True)
class Visit:
    """A case, its picture's file, and the people who may be this same person."""

    case: Case
    source: Source | None  # None if the register has the film's records but not its file
    match: Person | None = None  # their ID, name and birth date partly agree
    retaken: Person | None = None  # they were sent for a retake, which this film may be
    upcoming: Source | None = None  # the picture of whoever is next


def read_visit(register: Register, film_id: str, today: list[FilmSummary]) -> Visit | None:
    """None once the film is deleted. `today` is the queue."""
    case = register.film(film_id)
    if case is None:
        return None
    matches = register.people.possible_matches(case.person.id)
    poor_films = (register.film(row.id) for row in today if row.step in NEED_ANOTHER_PICTURE)
    retaken = (poor.person for poor in poor_films if poor and _may_be_retake(case, poor))
    upcoming = (_source(register, row) for row in today if row.waiting and row.id != film_id)
    return Visit(
        case,
        _source(register, case.film),
        next(iter(matches), None),
        next(retaken, None),
        next(upcoming, None),
    )


def _source(register: Register, film: FilmRecord | FilmSummary) -> Source | None:
    path = register.films.path(film)
    return Source(path) if path else None


def _may_be_retake(case: Case, poor: Case) -> bool:
    film = case.film
    is_new_person = film.waiting and len(case.person.films) == 1 and film.arrived > poor.film.arrived
    is_retake_due = poor.person.latest.id == poor.film.id
    were_told_apart = poor.film.id in film.apart_from or film.id in poor.film.apart_from
    return (
        is_new_person and is_retake_due and not were_told_apart and not contradict(case.details, poor.details)
    )
