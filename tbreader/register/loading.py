"""Reads films and people out of the register's history."""

from sqlite3 import Connection

from tbreader.common.codes import RegisterCode
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.register.case import Case, Person
from tbreader.register.database import RegisterError
from tbreader.register.events import Event, decode_event
from tbreader.register.records import FilmRecord
from tbreader.register.replay import replay


def load_history(database: Connection, film_id: str) -> list[Event]:
    """A film's events, in the order that they apply."""
    rows = database.execute("SELECT body FROM events WHERE film = ? ORDER BY clock, id", (film_id,))
    return [decode_event(body) for (body,) in rows]


def load_films(database: Connection, person_id: str) -> tuple[FilmRecord, ...]:
    """A person's films, oldest first."""
    films = []
    for (film_id,) in database.execute("SELECT id FROM films WHERE person = ?", (person_id,)).fetchall():
        film = replay(load_history(database, film_id))
        if film is None:
            raise RegisterError(RegisterCode.DAMAGED())
        films.append(film)
    return tuple(sorted(films, key=lambda film: (film.day, film.arrived, film.id)))


def load_person(database: Connection, person_id: str) -> Person | None:
    """None if there is no such person."""
    row = database.execute(
        "SELECT has_match, doubtful_match FROM people WHERE id = ?", (person_id,)
    ).fetchone()
    if row is None:
        return None
    return Person(person_id, load_films(database, person_id), bool(row[0]), bool(row[1]))


def registered_id(database: Connection, film_id: str) -> str:
    """The ID that a film is registered under. It differs for a film that first came in other bytes."""
    row = database.execute("SELECT film FROM aliases WHERE alias = ?", (film_id,)).fetchone()
    is_own = database.execute("SELECT 1 FROM films WHERE id = ?", (film_id,)).fetchone()
    return row[0] if row and not is_own else film_id


def load_case(database: Connection, film_id: str) -> Case | None:
    """None if there is no such film."""
    film_id = registered_id(database, film_id)
    row = database.execute("SELECT person FROM films WHERE id = ?", (film_id,)).fetchone()
    return existing_person(database, row[0]).case(film_id) if row else None


def existing_person(database: Connection, person_id: str) -> Person:
    """Raises InputError if another window has merged or deleted them."""
    person = load_person(database, person_id)
    if person is None:
        raise InputError(tr("This person has been merged with another, or deleted. Look them up again."))
    return person


def existing_case(database: Connection, film_id: str) -> Case:
    """Raises InputError if another window has deleted the film."""
    case = load_case(database, film_id)
    if case is None:
        raise InputError(tr("This film is not in the register. It may have been deleted."))
    return case
