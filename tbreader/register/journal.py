"""Adds to the register's history, inside one transaction."""

import time
from collections.abc import Iterable
from datetime import datetime
from sqlite3 import Connection

from msgspec.structs import replace

from tbreader.register.candidates import twin_of
from tbreader.register.case import Case
from tbreader.register.events import Arrived, Change, Deletion, Event, Moved, Shown, encode
from tbreader.register.ids import new_id
from tbreader.register.indexing import index_films
from tbreader.register.loading import existing_case, load_history


class Journal:
    """Takes this laptop's changes and other laptops' events. `settle` brings the lists up to date."""

    def __init__(self, database: Connection, author: str) -> None:
        self.database = database
        self.erased: set[str] = set()  # the films that this transaction has deleted
        self._author = author
        self._clock: int = database.execute("SELECT clock FROM state").fetchone()[0]
        self._changed: set[str] = set()
        self._unjudged: set[str] = set()  # people to check for twins and against deletions

    def add(self, film_id: str, *changes: Change, when: datetime | None = None) -> None:
        """Records changes made here."""
        when = when or datetime.now().astimezone()
        for change in changes:
            self.receive(Event(new_id(), film_id, self._next_clock(), when, self._author, change))

    def receive(self, event: Event) -> bool:
        """Records an event from anywhere. False if it was there already, or a deletion has made it void."""
        deleted_at = self._deleted_at(event.film)
        if deleted_at is not None and event.clock <= deleted_at:
            return False
        if deleted_at is not None and not isinstance(event.change, Arrived) and not self._arrival(event.film):
            return False
        shown_to = event.change.reader if isinstance(event.change, Shown) else None
        row = (event.id, event.film, event.clock, shown_to, encode(event))
        if not self.database.execute("INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, ?)", row).rowcount:
            return False
        self._clock = max(self._clock, event.clock)
        if shown_to is None:
            self._changed.add(event.film)
        return True

    def delete(self, subjects: Iterable[str], local: bool = False) -> None:
        """Deletes films and people by their IDs: here and, unless `local`, wherever packs from here go."""
        clock, now = self._next_clock(), datetime.now().astimezone()
        for subject in subjects:
            self.receive_deletion(Deletion(subject, clock, now, self._author, local))

    def receive_deletion(self, deletion: Deletion) -> None:
        """Erases what had happened to a film or person by the time of the deletion."""
        deleted_at = self._deleted_at(deletion.subject)
        if deleted_at is not None and deletion.clock <= deleted_at:
            return
        subject, execute = deletion.subject, self.database.execute
        execute("REPLACE INTO deletions VALUES (?, ?, ?)", (subject, deletion.clock, encode(deletion)))
        self._clock = max(self._clock, deletion.clock)
        self._unjudged.add(subject)
        was_registered = self._arrival(subject) is not None
        execute("DELETE FROM events WHERE film = ? AND clock <= ?", (subject, deletion.clock))
        self._changed.add(subject)
        if self._arrival(subject):  # someone has added the film again since
            return
        execute("DELETE FROM events WHERE film = ?", (subject,))
        execute("DELETE FROM places WHERE film = ?", (subject,))
        aliases = execute("DELETE FROM aliases WHERE film = ? RETURNING alias", (subject,)).fetchall()
        for (alias,) in aliases:
            self.receive_deletion(replace(deletion, subject=alias))
        if was_registered:
            self.erased.add(subject)

    def settle(self) -> None:
        """Indexes what has changed, joins people who are one, and deletes deleted people's films."""
        while self._changed or self._unjudged:
            if self._changed:
                changed, self._changed = self._changed, set()
                self._unjudged |= index_films(self.database, changed)
                continue
            person_id = self._unjudged.pop()
            self._finish_deleting(person_id)
            if not self._changed and (twin := twin_of(self.database, person_id)):
                self.join(person_id, twin)
        if self.database.total_changes:
            self.database.execute("UPDATE state SET clock = ?, revision = revision + 1", (self._clock,))

    def case(self, film_id: str) -> Case:
        """A film as it stands after the changes so far. Raises InputError if it has been deleted."""
        self.settle()
        return existing_case(self.database, film_id)

    def join(self, one: str, other: str) -> None:
        """Makes two people one. The one who came first stays, so that every laptop chooses alike."""
        query = "SELECT id, person FROM films WHERE person IN (?, ?) ORDER BY arrived, id"
        films = self.database.execute(query, (one, other)).fetchall()
        kept = films[0][1]
        for film_id, person_id in films:
            if person_id != kept:
                self.add(film_id, Moved(kept))

    def _finish_deleting(self, person_id: str) -> None:
        """Deletes the films of a deleted person that the laptop which deleted them had not yet seen."""
        deleted_at = self._deleted_at(person_id)
        if deleted_at is None:
            return
        films = self.database.execute("SELECT id FROM films WHERE person = ?", (person_id,)).fetchall()
        for (film_id,) in films:
            arrival = self._arrival(film_id)
            if arrival and arrival.clock <= deleted_at:
                self.receive_deletion(
                    Deletion(film_id, deleted_at, datetime.now().astimezone(), self._author)
                )

    def _next_clock(self) -> int:
        self._clock = max(self._clock + 1, time.time_ns() // 1000)
        return self._clock

    def _deleted_at(self, subject: str) -> int | None:
        row = self.database.execute("SELECT clock FROM deletions WHERE subject = ?", (subject,)).fetchone()
        return row[0] if row else None

    def _arrival(self, film_id: str) -> Event | None:
        history = load_history(self.database, film_id)
        return next((event for event in history if isinstance(event.change, Arrived)), None)
