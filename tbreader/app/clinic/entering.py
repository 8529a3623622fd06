"""What staff enter about the person at the desk. Each function stores only what it changes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Unpack

from tbreader.app.clinic.desk import Desk
from tbreader.common.ages import UnreadableAge, parse_age
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.register.care import Care
from tbreader.register.case import Case, Person
from tbreader.register.people import DetailFields
from tbreader.register.records import Tick
from tbreader.register.register import Register
from tbreader.reports import words


@dataclass(frozen=True)
class Question:
    """Something about whose film this is, which only staff can settle."""

    text: str
    answers: dict[str, Callable[[], object]]  # by the title of their buttons


def type_details(desk: Desk, **details: Unpack[DetailFields]) -> None:
    """Any of `patient_id`, `name`, `sex` and `phone`. An empty one gives way to the film's own."""
    if desk.film_id:
        desk.edit(partial(desk.register.people.set_details, desk.film_id, **details))


def type_age(desk: Desk, text: str) -> None:
    """An age that cannot be understood is stored as a doubt."""
    if desk.visit is None:
        return
    film = desk.visit.case.film
    try:
        age, unreadable = parse_age(text, film.day), False
    except UnreadableAge:
        age, unreadable = None, True
    desk.edit(partial(desk.register.people.set_details, film.id, age=age, age_unreadable=unreadable))


def set_tick(desk: Desk, tick: Tick, on: bool) -> None:
    """A symptom or a risk."""
    if desk.film_id:
        desk.edit(partial(desk.register.people.set_tick, desk.film_id, tick, on))


def _person_of(register: Register, film_id: str) -> str:
    """Asked at the last moment, since a merge in any window can change a person's id."""
    case = register.film(film_id)
    if case is None:
        raise InputError(tr("This person has been deleted."))
    return case.person.id


def add_care(desk: Desk, case: Case, record: Care) -> None:
    """A sample, result, treatment or referral."""
    register = desk.register
    desk.edit(lambda: register.care.add(_person_of(register, case.film.id), record))


def remove_care(desk: Desk, case: Case, record: Care) -> None:
    """One that was entered by mistake."""
    register = desk.register
    desk.edit(lambda: register.care.remove(_person_of(register, case.film.id), record))


def merge(desk: Desk, case: Case, other_film_id: str) -> None:
    """The two films are of one person."""
    register = desk.register
    desk.edit(
        lambda: register.people.merge(_person_of(register, other_film_id), _person_of(register, case.film.id))
    )


def keep_apart(desk: Desk, case: Case, other_film_id: str) -> None:
    """The two films are of different people, which is not asked again."""
    register = desk.register
    desk.edit(
        lambda: register.people.keep_apart(
            _person_of(register, case.film.id), _person_of(register, other_film_id)
        )
    )


def split_off(desk: Desk, film_id: str) -> None:
    """This film is someone else's."""
    desk.edit(partial(desk.register.people.split, [film_id]))


def delete_person(desk: Desk, case: Case) -> None:
    """With their films, and for good."""
    desk.edit(partial(desk.register.people.delete, case.person.id))


def question(desk: Desk) -> Question | None:
    """The most pressing thing to ask about the film at the desk."""
    if desk.visit is None:
        return None
    case = desk.visit.case
    if case.identity_conflict:
        answers: dict[str, Callable[[], object]] = {
            tr("What was typed is right"): partial(
                desk.edit, partial(desk.register.people.confirm_identity, case.film.id)
            ),
            tr("Use the film's details"): partial(type_details, desk, name="", patient_id=""),
        }
        return Question(case.identity_conflict.words(), answers)
    if desk.visit.match:
        return _same_person(desk, case, desk.visit.match, tr("Is this the same person as {person}?"))
    if desk.visit.retaken:
        return _same_person(desk, case, desk.visit.retaken, tr("Is this the retake for {person}?"))
    return None


def _same_person(desk: Desk, case: Case, other: Person, text: str) -> Question:
    answers: dict[str, Callable[[], object]] = {
        tr("Yes, the same person"): partial(merge, desk, case, other.latest.id),
        tr("No, someone else"): partial(keep_apart, desk, case, other.latest.id),
    }
    return Question(text.format(person=_described(other)), answers)


def _described(person: Person) -> str:
    details = person.details
    born = tr("born {date}").format(date=words.date_words(details.born)) if details.born else ""
    return words.joined(
        details.name or tr("Name not given"),
        tr("ID {patient_id}").format(patient_id=details.patient_id) if details.patient_id else "",
        born or words.age_words(details.age),
        tr("last film {time}").format(time=words.time_words(person.latest.arrived)),
    )
