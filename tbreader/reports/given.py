"""A name and age that come with a command. They count for its report, and are not stored."""

from msgspec.structs import replace

from tbreader.common.ages import OLDEST_YEARS, UnreadableAge, parse_age
from tbreader.films.film import Identity
from tbreader.register.case import Case
from tbreader.register.facts import youngest
from tbreader.register.records import Details

GivenAge = float | str | None  # years, or any text that `parse_age` reads


def check_age(age: GivenAge) -> None:
    """Raises UnreadableAge for what can be no one's age."""
    if isinstance(age, str):
        parse_age(age)
    elif age is not None and not 0 <= age <= OLDEST_YEARS:
        raise UnreadableAge(str(age))


def given(header: Identity, age: GivenAge, name: str = "") -> Details:
    """A birth date or year gives the age on the day when the film was taken."""
    try:
        years = parse_age(age, header.taken) if isinstance(age, str) else age
    except UnreadableAge:  # born after that day
        return Details(name=name.strip(), age_unreadable=True)
    return Details(name=name.strip(), age=years)


def with_given(case: Case, details: Details) -> Case:
    """The case as if these had been typed. An age can only add caution to the one that is stored."""
    stored = case.film.typed
    typed = replace(
        stored,
        name=details.name or stored.name,
        age=youngest(stored.age, details.age),
        age_unreadable=details.age_unreadable or (stored.age_unreadable and details.age is None),
    )
    confirmed = case.film.identity_confirmed and typed.name == stored.name
    return case.with_film(replace(case.film, typed=typed, identity_confirmed=confirmed))
