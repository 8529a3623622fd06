"""A person's films and test results, newest first."""

from dataclasses import dataclass
from datetime import date

from tbreader.app.review.catalogue import Catalogue
from tbreader.app.review.entries import Entry
from tbreader.app.review.open_film import OpenFilm
from tbreader.register.care import Care
from tbreader.register.case import Person
from tbreader.register.matching import contradict, id_key
from tbreader.register.records import Details


@dataclass(frozen=True)
class Moment:
    """A film, or a sample, result, treatment or referral."""

    day: date | None
    what: Entry | Care


def details_of(entry: Entry) -> Details:
    """The patient ID, name and birth date."""
    return Details(entry.who.patient_id, entry.who.name, born=entry.who.born)


def is_same_person(one: Entry, other: Entry) -> bool:
    """By the register where it holds both films, else by patient ID, birth date and name."""
    if one.summary and other.summary:
        return one.summary.person == other.summary.person
    if one.who.born is None or one.who.born != other.who.born:  # the quick test, of 10,000 rows
        return False
    return _agree(details_of(one), details_of(other))


def timeline_of(film: OpenFilm, catalogue: Catalogue) -> list[Moment]:
    """From the register and from the opened files. Test results are withheld from a blind reader.

    Raises RegisterError.
    """
    entry = film.entry
    films = {entry.digest: entry}
    for other in catalogue.opened:
        if other.digest and is_same_person(entry, other):
            films.setdefault(other.digest, other)
    person = _person_of(film)
    if person:
        digests = [record.digest for record in person.films if record.digest not in films]
        for digest, summary in entry.register.lists.with_digests(digests).items():
            films[digest] = catalogue.registered(summary)
    moments = [Moment(other.day, other) for other in films.values()]
    if person and not film.hidden:
        moments += [Moment(record.day, record) for record in person.care]
    return sorted(moments, key=_order, reverse=True)


def earlier_film(entry: Entry, timeline: list[Moment]) -> Entry | None:
    """The film before this one."""
    films = [moment.what for moment in timeline if isinstance(moment.what, Entry) and moment.day]
    earlier = films[films.index(entry) + 1 :] if entry in films else []
    return earlier[0] if earlier else None


def _order(moment: Moment) -> tuple[date, bool, float]:
    """Within a day, the films come in the order that they arrived, and then the care."""
    if not isinstance(moment.what, Entry):
        return moment.day or date.min, True, 0
    summary = moment.what.summary
    return moment.day or date.min, False, summary.arrived.timestamp() if summary else moment.what.number


def _agree(one: Details, other: Details) -> bool:
    has_both = bool(id_key(one.patient_id) and id_key(other.patient_id) and one.born and other.born)
    return has_both and not contradict(one, other)


def _person_of(film: OpenFilm) -> Person | None:
    if film.case:
        return film.case.person
    details = details_of(film.entry)
    if not details.patient_id or details.born is None:
        return None
    people = film.entry.register.people.with_patient_id(details.patient_id)
    matches = [person for person in people if _agree(details, person.details)]
    return matches[0] if len(matches) == 1 else None
