"""Recording samples, test results, treatment and referrals."""

from collections.abc import Iterable
from datetime import timedelta

from tbreader.register.care import Care
from tbreader.register.case import RESULT_STAYS_GOOD, Person
from tbreader.register.events import CareAdded, CareRemoved
from tbreader.register.loading import existing_person
from tbreader.register.records import FilmRecord
from tbreader.register.store import Store


class FollowUp:
    """The care recorded in a register."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, person_id: str, record: Care) -> bool:
        """False if the person has this record already."""
        return bool(self.add_all([(person_id, record)]))

    def add_all(self, records: Iterable[tuple[str, Care]]) -> int:
        """Adds (person, record) pairs, all or none. Returns how many were new."""
        added = 0
        with self._store.writing() as journal:
            for person_id, record in records:
                person = existing_person(journal.database, person_id)
                if record not in person.care:
                    journal.add(_film_for(record, person).id, CareAdded(record))
                    added += 1
        return added

    def remove(self, person_id: str, record: Care) -> None:
        """Takes back a record that was entered by mistake."""
        with self._store.writing() as journal:
            for film in existing_person(journal.database, person_id).films:
                if record in film.care:
                    journal.add(film.id, CareRemoved(record))


def _film_for(record: Care, person: Person) -> FilmRecord:
    """The film that led to the record: the last one before it, or else the first."""
    earlier = [film for film in person.films if film.day <= record.day]
    soon_after = [film for film in person.films if timedelta(0) < film.day - record.day <= RESULT_STAYS_GOOD]
    if earlier and (not soon_after or record.day - earlier[-1].day <= RESULT_STAYS_GOOD):
        return earlier[-1]
    return soon_after[0] if soon_after else person.films[0]
