"""The queue, searches, to-do lists and the stream of films that statistics read."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import groupby, islice
from sqlite3 import Connection

from tbreader.register.ids import film_id_of
from tbreader.register.indexing import Todo
from tbreader.register.loading import registered_id
from tbreader.register.matching import id_key, words_of
from tbreader.register.store import Store
from tbreader.register.summary import FilmSummary, decode_summary

PAGE = 200
MOST_SEARCH_WORDS = 12
_LATEST_FILMS = "SELECT summary FROM people CROSS JOIN films ON films.id = people.latest"

__all__ = ["Lists", "Todo"]


class Lists:
    """The lists of a register. Where a list is of people, each is shown by their latest film."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def queue(self, day: date | None = None, limit: int = PAGE) -> list[FilmSummary]:
        """The waiting films, oldest first, then those done on the day. Of each, the latest `limit`."""
        newest = "SELECT summary FROM films WHERE {} ORDER BY arrived DESC LIMIT ?"
        waiting = self._listed(newest.format("waiting"), limit)
        done = self._listed(newest.format("done_on = ?"), (day or date.today()).isoformat(), limit)
        return [*reversed(waiting), *reversed(done)]

    def waiting_count(self) -> int:
        """How many films wait, however many `queue` gives."""
        with self._store.reading() as database:
            return database.execute("SELECT count(*) FROM films WHERE waiting").fetchone()[0]

    def search(self, text: str, limit: int = PAGE) -> list[FilmSummary]:
        """The people whose name, ID or phone has every word of the text in it. A whole ID comes first."""
        words = words_of(text)[:MOST_SEARCH_WORDS]
        has_words = " AND ".join(["1", *["instr(search, ?)"] * len(words)])
        found = self._listed(
            f"{_LATEST_FILMS} WHERE {has_words} ORDER BY people.arrived DESC LIMIT ?", *words, limit
        )
        exact = self._listed(f"{_LATEST_FILMS} WHERE id_key = ? LIMIT ?", id_key(text), limit)
        return list({summary.id: summary for summary in (*exact, *found)}.values())[:limit]

    def search_films(self, text: str, limit: int = PAGE) -> list[FilmSummary]:
        """Every film of the people whom `search` finds, newest first within each."""
        query = "SELECT summary FROM films WHERE person = ? ORDER BY arrived DESC"
        people = [film.person for film in self.search(text, limit)]
        with self._store.reading() as database:
            rows = (row for person_id in people for row in database.execute(query, (person_id,)))
            return [decode_summary(summary) for (summary,) in islice(rows, limit)]

    def recent(self, limit: int = PAGE, offset: int = 0) -> list[FilmSummary]:
        """Films, newest first."""
        query = "SELECT summary FROM films ORDER BY arrived DESC, id DESC LIMIT ? OFFSET ?"
        return self._listed(query, limit, offset)

    def todo(self, which: Todo, limit: int = PAGE, offset: int = 0) -> list[FilmSummary]:
        """The people on a to-do list, newest first."""
        query = f"{_LATEST_FILMS} WHERE {_condition(which)} ORDER BY people.arrived DESC LIMIT ? OFFSET ?"
        return self._listed(query, limit, offset)

    def todo_counts(self) -> dict[Todo, int]:
        """How many people each to-do list has."""
        with self._store.reading() as database:
            return {
                which: database.execute(f"SELECT count(*) FROM people WHERE {_condition(which)}").fetchone()[
                    0
                ]
                for which in Todo
            }

    def disagreements(self) -> list[FilmSummary]:
        """The films whose readers disagree, oldest first."""
        return self._listed("SELECT summary FROM films WHERE disagreement ORDER BY arrived")

    def matches(self, limit: int = PAGE) -> list[FilmSummary]:
        """The people who partly agree with someone else, and wait for a decision."""
        return self._listed(f"{_LATEST_FILMS} WHERE has_match ORDER BY people.arrived DESC LIMIT ?", limit)

    def read_films(self) -> list[FilmSummary]:
        """Every film that has a read, oldest first."""
        return self._listed("SELECT summary FROM films WHERE is_read ORDER BY arrived")

    def with_digests(self, digests: Iterable[str]) -> dict[str, FilmSummary]:
        """Those of these files that are registered, by their SHA-256."""
        with self._store.reading() as database:
            found = {digest: _summary_of(database, film_id_of(digest)) for digest in digests}
        return {digest: summary for digest, summary in found.items() if summary}

    def with_ids(self, film_ids: Iterable[str]) -> Iterator[FilmSummary]:
        """These films, in the order given, without any that have been deleted."""
        with self._store.reading() as database:
            for film_id in film_ids:
                if summary := _summary_of(database, film_id):
                    yield summary

    def films(self) -> Iterator[FilmSummary]:
        """Every film in order of arrival, in flat memory."""
        return self._streamed("SELECT summary FROM films ORDER BY arrived, id")

    def people(self) -> Iterator[tuple[FilmSummary, ...]]:
        """Each person's films, oldest first, in flat memory."""
        films = self._streamed("SELECT summary FROM films ORDER BY person")
        for _, own in groupby(films, key=lambda film: film.person):
            yield tuple(sorted(own, key=lambda film: (film.day, film.arrived, film.id)))

    def _listed(self, query: str, *values: object) -> list[FilmSummary]:
        return list(self._streamed(query, *values))

    def _streamed(self, query: str, *values: object) -> Iterator[FilmSummary]:
        with self._store.reading() as database:
            for (summary,) in database.execute(query, values):
                yield decode_summary(summary)


def _summary_of(database: Connection, film_id: str) -> FilmSummary | None:
    query = "SELECT summary FROM films WHERE id = ?"
    row = database.execute(query, (registered_id(database, film_id),)).fetchone()
    return decode_summary(row[0]) if row else None


def _condition(which: Todo) -> str:
    return "for_clinician" if which is Todo.CLINICIAN else f"todo = '{which.value}'"
