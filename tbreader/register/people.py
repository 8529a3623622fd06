"""Who people are: their details and ticks, and merging, splitting and deleting them."""

import math
from collections.abc import Iterable
from datetime import date
from typing import TypedDict, Unpack

import msgspec

from tbreader.common.ages import OLDEST_YEARS, UnreadableAge
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.register.candidates import candidates_for
from tbreader.register.case import NO_DETAILS, Case, Person
from tbreader.register.erasing import erase_traces
from tbreader.register.events import DetailsTyped, IdentityConfirmed, KeptApart, Moved, Ticked
from tbreader.register.ids import is_id, new_id
from tbreader.register.journal import Journal
from tbreader.register.loading import existing_person
from tbreader.register.matching import id_key
from tbreader.register.records import SYMPTOMS, Tick
from tbreader.register.replay import IDENTIFYING_FIELDS
from tbreader.register.store import Store


class DetailFields(TypedDict, total=False):
    patient_id: str
    name: str
    sex: str
    born: date | None
    age: float | None
    age_unreadable: bool
    phone: str


class People:
    """The people of a register. A person is a set of films, and what is typed stays with its film."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def set_details(self, film_id: str, **fields: Unpack[DetailFields]) -> Case:
        """Records typed details. Only the fields given change, and an empty one falls back on the header."""
        age = fields.get("age")
        if age is not None:
            if not (math.isfinite(age) and 0 <= age <= OLDEST_YEARS):
                raise UnreadableAge(str(age))
            fields.setdefault("age_unreadable", False)
        given = {name: value.strip() if isinstance(value, str) else value for name, value in fields.items()}
        with self._store.writing() as journal:
            case = journal.case(film_id)
            is_new_identity = any(
                given[name] != getattr(case.film.typed, name) for name in IDENTIFYING_FIELDS & given.keys()
            )
            for film in case.person.films:
                # What was typed on the person's other films gives way.
                wanted = given if film.id == case.film.id else {n: getattr(NO_DETAILS, n) for n in given}
                changed = {
                    name: value for name, value in wanted.items() if value != getattr(film.typed, name)
                }
                if is_new_identity and film.identity_confirmed:
                    changed = wanted
                if changed:
                    journal.add(film.id, msgspec.convert({"type": "details", **changed}, DetailsTyped))
            return journal.case(film_id)

    def set_tick(self, film_id: str, tick: Tick, on: bool) -> Case:
        """Records a symptom or a risk, or takes it back."""
        with self._store.writing() as journal:
            case = journal.case(film_id)
            sharing = case.episode if tick in SYMPTOMS else case.person.films
            for film in [case.film] if on else sharing:
                if (tick in film.ticks) != on:
                    journal.add(film.id, Ticked(tick, on))
            return journal.case(film_id)

    def confirm_identity(self, film_id: str) -> Case:
        """Staff have checked that the typed details are right, though the header says otherwise."""
        with self._store.writing() as journal:
            _confirm(journal, journal.case(film_id).person)
            return journal.case(film_id)

    def possible_matches(self, person_id: str) -> list[Person]:
        """Those who partly agree with this person, likeliest first, until `merge` or `keep_apart`."""
        with self._store.reading() as database:
            return [existing_person(database, other) for other in candidates_for(database, person_id)]

    def merge(self, person_id: str, other_id: str) -> Person:
        """Makes two people one, under the ID of whoever came first."""
        with self._store.writing() as journal:
            one, other = (existing_person(journal.database, wanted) for wanted in (person_id, other_id))
            journal.join(one.id, other.id)
            film_id = one.latest.id
            _confirm(journal, journal.case(film_id).person)
            return journal.case(film_id).person

    def keep_apart(self, person_id: str, other_id: str) -> None:
        """Records that two people are not the same, so that nobody is asked again."""
        with self._store.writing() as journal:
            one, other = (existing_person(journal.database, wanted) for wanted in (person_id, other_id))
            _keep_apart(journal, [film.id for film in one.films], [film.id for film in other.films])

    def split(self, film_ids: Iterable[str]) -> Person:
        """Makes some of one person's films a person of their own. What was entered on them goes too."""
        leaving = list(dict.fromkeys(film_ids))
        with self._store.writing() as journal:
            films = journal.case(leaving[0]).person.films if leaving else ()
            staying = [film.id for film in films if film.id not in leaving]
            if not staying or len(leaving) + len(staying) != len(films):
                raise InputError(tr("Choose some of one person's films, but not all of them."))
            person_id = new_id()
            for film_id in leaving:
                journal.add(film_id, Moved(person_id))
            _keep_apart(journal, leaving, staying)
            return journal.case(leaving[0]).person

    def delete(self, person_id: str) -> None:
        """Erases a person and their films: here, in the backups, and wherever a later pack is imported."""
        with self._store.writing() as journal:
            person = existing_person(journal.database, person_id)
            journal.delete([person.id, *(film.id for film in person.films)])
        erase_traces(self._store)

    def delete_all(self) -> None:
        """Clears this laptop. Other laptops keep their records, so a radiologist can tidy up safely."""
        with self._store.writing() as journal:
            subjects = journal.database.execute("SELECT DISTINCT film FROM events")
            loose = [file.name for file in self._store.film_files()]
            loose += [file.name for file in self._store.measurement_folder.glob("*") if is_id(file.name)]
            journal.delete([*(subject for (subject,) in subjects.fetchall()), *loose], local=True)
        erase_traces(self._store)

    def with_patient_id(self, patient_id: str) -> list[Person]:
        """Those with this ID, whatever its case. If nobody has it, leading zeros are ignored."""
        key = id_key(patient_id)
        if not key:
            return []
        with self._store.reading() as database:
            rows = database.execute("SELECT id FROM people WHERE id_key = ?", (key,)).fetchall()
            if not rows:
                query = "SELECT id FROM people WHERE ltrim(id_key, '0') = ?"
                rows = database.execute(query, (key.lstrip("0"),)).fetchall()
            return [existing_person(database, person_id) for (person_id,) in rows]

    def patient_ids(self) -> list[tuple[str, str]]:
        """Each person who has a patient ID, as (person, patient ID)."""
        with self._store.reading() as database:
            return database.execute("SELECT id, patient_id FROM people WHERE patient_id != ''").fetchall()


def _confirm(journal: Journal, person: Person) -> None:
    for film in person.films:
        if Case(film, person).identity_conflict:
            journal.add(film.id, IdentityConfirmed())


def _keep_apart(journal: Journal, film_ids: list[str], other_ids: list[str]) -> None:
    for film_id in film_ids:
        journal.add(film_id, KeptApart(other_ids[0]))
    for other_id in other_ids:
        journal.add(other_id, KeptApart(film_ids[0]))
