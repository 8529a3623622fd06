"""A person's films and test results, newest first."""

from dataclasses import dataclass
from datetime import date

from tbreader.app.review.catalogue import Catalogue
from tbreader.app.review.entries import Entry
from tbreader.app.review.open_film import OpenFilm
from tbreader.app.review.people import is_same_person
from tbreader.register.care import Care


@dataclass(frozen=True)
class Moment:
    """A film, or a sample, result, treatment or referral."""

    day: date | None
    what: Entry | Care


def timeline_of(film: OpenFilm, catalogue: Catalogue) -> list[Moment]:
    """From the register and from the opened files. Test results are withheld from a blind reader.

    Raises RegisterError.
    """
    entry = film.entry
    films = {entry.digest: entry}
    for other in catalogue.opened:
        if other.digest and is_same_person(entry, other):
            films.setdefault(other.digest, other)
    person = film.context.person
    digests = [record.digest for record in person.films if record.id and record.digest not in films]
    for digest, summary in entry.register.lists.with_digests(digests).items():
        films[digest] = catalogue.registered(summary)
    moments = [Moment(other.day, other) for other in films.values()]
    if not film.hidden:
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
