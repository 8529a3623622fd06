"""Whose film an opened file is, before it has been registered."""

from dataclasses import replace

from tbreader.app.review.entries import Entry
from tbreader.engine.assessment import Assessment
from tbreader.register.case import Case, Person, unregistered_case
from tbreader.register.matching import contradict, id_key
from tbreader.register.records import Details


def is_same_person(one: Entry, other: Entry) -> bool:
    """By the register where it holds both films, else by patient ID, birth date and name."""
    if one.summary and other.summary:
        return one.summary.person == other.summary.person
    if one.who.born is None or one.who.born != other.who.born:  # the quick test, for a long list
        return False
    return _agree(_details(one), _details(other))


def foreseen_case(entry: Entry, assessment: Assessment | None) -> Case:
    """The film among the records of the person it is of, so that they bear on its answer. Nothing is stored.

    Raises RegisterError.
    """
    case = unregistered_case(entry.header, assessment, file_name=entry.file_name)
    details = _details(entry)
    if not id_key(details.patient_id):
        return case
    people = entry.register.people.with_patient_id(details.patient_id)
    possible = [person for person in people if not contradict(details, person.details)]
    if len(possible) == 1 and _agree(details, possible[0].details):
        films = sorted((*possible[0].films, case.film), key=lambda film: (film.day, film.arrived))
        return Case(case.film, replace(possible[0], films=tuple(films)))
    return Case(case.film, replace(case.person, doubtful_match=any(map(_gives_concern, possible))))


def _gives_concern(person: Person) -> bool:
    answer = person.case(person.latest.id).answer
    return answer.needs_test or answer.test == "positive"


def _details(entry: Entry) -> Details:
    return Details(entry.who.patient_id, entry.who.name, born=entry.who.born)


def _agree(one: Details, other: Details) -> bool:
    has_both = bool(id_key(one.patient_id) and id_key(other.patient_id) and one.born and other.born)
    return has_both and not contradict(one, other)
