"""Taking films into the register, finding them again, and the queue."""

import os
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

import msgspec

from tbreader.common.errors import RefusedFilm
from tbreader.common.storage import private_folder, write_whole
from tbreader.engine.assessment import Assessment
from tbreader.films.reading import describe_film, film_bytes
from tbreader.register.case import Case
from tbreader.register.database import named_failures
from tbreader.register.details import header_details
from tbreader.register.events import Arrived, Assessed, Change, Moved, Queued, Shown
from tbreader.register.ids import digest_of, film_id_of
from tbreader.register.journal import Journal
from tbreader.register.loading import existing_case, load_case, registered_id
from tbreader.register.matching import contradict
from tbreader.register.recoding import MOST_WITH_ONE_UID, pixel_digest, stored_pixel_digest, whose
from tbreader.register.records import EVERY_READER, FilmRecord, Source
from tbreader.register.replay import is_provisional
from tbreader.register.store import Store
from tbreader.register.summary import FilmSummary, decode_summary

UNQUEUED_SOURCES = (Source.REVIEW, Source.MIGRATED)


class Films:
    """The films of a register."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, path: Path, source: Source, retake_of: str | None = None) -> Case | None:
        """As `add_bytes`, but a film from Review stays where it is. Raises RefusedFilm if it is absent."""
        place = path.absolute() if source is Source.REVIEW else None
        return self._add(film_bytes(path), source, path.name, retake_of, place=place)

    def add_bytes(
        self,
        content: bytes,
        source: Source,
        file_name: str = "",
        retake_of: str | None = None,
        when: datetime | None = None,
    ) -> Case | None:
        """Copies a film in and registers it, unscored. A film that is known already gives its own case.

        A retake joins that film's person, unless its header names someone else.
        None means that a watched folder still holds the film of someone who was deleted.
        """
        return self._add(content, source, file_name, retake_of, when=when)

    def find(self, content: bytes) -> Case | None:
        """The case of the film in this file, whatever the file is called. Nothing is stored."""
        arrival = _arrival(content, Source.REVIEW, "")
        with self._store.reading() as database:
            case = load_case(database, film_id_of(arrival.digest))
        if case is None:
            return self._in_other_bytes(content, arrival)
        if case.film.file_name:
            return case
        return case.with_film(msgspec.structs.replace(case.film, header=arrival.header))  # format 1 kept less

    def path(self, film: FilmRecord | FilmSummary) -> Path | None:
        """The film's file, or None while it is not at hand, or has been overwritten."""
        copy = self._store.film_file(film.id)
        if copy.is_file():
            return copy
        with self._store.reading() as database:
            row = database.execute("SELECT path FROM places WHERE film = ?", (film.id,)).fetchone()
        if row is None:
            return None
        place = Path(os.fsdecode(row[0]))
        try:
            return place if digest_of(film_bytes(place)) == film.digest else None
        except RefusedFilm:
            return None

    def record_assessment(self, film_id: str, assessment: Assessment, replace: bool = False) -> Case:
        """Keeps what the model said. The first assessment stands, unless the user asks to replace it."""

        def changes(case: Case) -> list[Change]:
            film = case.film
            if replace:
                is_news = assessment != film.assessment
            else:
                is_news = all(map(is_provisional, film.assessments)) and assessment not in film.assessments
            return [Assessed(assessment, replaces=replace)] if is_news else []

        return self._store.change_film(film_id, changes)

    def unscored(self) -> list[str]:
        """The IDs of the films that wait for an assessment, oldest first."""
        with self._store.reading() as database:
            return [
                row[0] for row in database.execute("SELECT id FROM films WHERE unscored ORDER BY arrived")
            ]

    def set_waiting(self, film_id: str, waiting: bool) -> Case:
        """Takes a film off the queue, or puts it back."""
        return self._store.change_film(
            film_id, lambda case: [] if case.film.waiting == waiting else [Queued(waiting)]
        )

    def mark_shown(self, film_ids: Iterable[str], reader: str) -> None:
        """Notes that a reader has seen the model's result on these films, registered or not."""
        reader = reader.strip()
        query = "SELECT 1 FROM events WHERE shown_to = ? AND film = ?"
        with self._store.writing() as journal:
            for given_id in film_ids:
                film_id = registered_id(journal.database, given_id)
                if not journal.database.execute(query, (reader, film_id)).fetchone():
                    journal.add(film_id, Shown(reader))

    def shown_to(self, reader: str) -> set[str]:
        """The IDs of the films whose result this reader has seen."""
        query = "SELECT film FROM events WHERE shown_to IN (?, ?)"
        with self._store.reading() as database:
            return {film_id for (film_id,) in database.execute(query, (reader.strip(), EVERY_READER))}

    def _add(
        self,
        content: bytes,
        source: Source,
        file_name: str,
        retake_of: str | None,
        place: Path | None = None,
        when: datetime | None = None,
    ) -> Case | None:
        arrival = _arrival(content, source, file_name)
        film_id = film_id_of(arrival.digest)
        twin = self._in_other_bytes(content, arrival)
        if twin is None and place is None:
            self._copy_in(film_id, content)  # before the lock is taken, since this is the slow part
        with self._store.writing() as journal:
            database = journal.database
            if twin:
                database.execute("REPLACE INTO aliases VALUES (?, ?)", (film_id, twin.film.id))
            known = load_case(database, film_id)
            was_deleted = database.execute("SELECT 1 FROM deletions WHERE subject = ?", (film_id,)).fetchone()
            if known is None and was_deleted and source in (Source.WATCHED, Source.MIGRATED):
                self._store.film_file(film_id).unlink(missing_ok=True)
                return None
            if place is None:
                self._keep_copy(known, film_id, content)
            elif known is None or known.film.id == film_id:
                database.execute("REPLACE INTO places VALUES (?, ?)", (film_id, os.fsencode(place)))
            _register(journal, known, arrival, retake_of, when)
            return journal.case(film_id)

    def _keep_copy(self, known: Case | None, film_id: str, content: bytes) -> None:
        if known is None or known.film.id == film_id:
            if not self._store.film_file(film_id).is_file():  # deleted since it was copied in
                self._copy_in(film_id, content)
        elif (original := self.path(known.film)) and original != self._store.film_file(known.film.id):
            self._copy_in(known.film.id, film_bytes(original))

    def _copy_in(self, film_id: str, content: bytes) -> None:
        copy = self._store.film_file(film_id)
        with named_failures():
            if not copy.is_file() or copy.read_bytes() != content:
                private_folder(copy.parent)
                write_whole(copy, content)

    def _in_other_bytes(self, content: bytes, arrival: Arrived) -> Case | None:
        """The same DICOM film, encoded otherwise: its UID, its patient and its pixels all agree."""
        film_id = film_id_of(arrival.digest)
        query = (
            f"SELECT summary FROM films WHERE instance = ? ORDER BY arrived DESC LIMIT {MOST_WITH_ONE_UID}"
        )
        with self._store.reading() as database:
            if database.execute("SELECT 1 FROM films WHERE id = ?", (film_id,)).fetchone():
                return None
            summaries = [decode_summary(row[0]) for row in database.execute(query, (arrival.instance,))]
            cases = [existing_case(database, summary.id) for summary in summaries]
        cases = [case for case in cases if whose(case.film.header) == whose(arrival.header)]
        pixels = pixel_digest(content) if cases else None
        for case in cases:
            path = self.path(case.film)
            if pixels and path and stored_pixel_digest(path, case.film.digest) == pixels:
                return case
        return None


def _arrival(content: bytes, source: Source, file_name: str) -> Arrived:
    digest, header = digest_of(content), describe_film(content)
    readable_name = file_name.encode(errors="replace").decode() or f"{digest[:12]}.dcm"
    return Arrived(digest, source, header.identity, readable_name, header.unit, header.instance)


def _register(
    journal: Journal, known: Case | None, arrival: Arrived, retake_of: str | None, when: datetime | None
) -> None:
    film_id = known.film.id if known else film_id_of(arrival.digest)
    if known is None or not known.film.file_name:
        journal.add(film_id, arrival, when=when)
    was_queued = known is not None and (known.film.waiting or known.film.handled is not None)
    if arrival.source not in UNQUEUED_SOURCES and not was_queued:
        journal.add(film_id, Queued(True), when=when)
    if known is None and retake_of:
        retake = journal.case(film_id)
        first = load_case(journal.database, retake_of)
        is_alone = len(retake.person.films) == 1
        if first and is_alone and not contradict(first.details, header_details(retake.film)):
            journal.add(film_id, Moved(first.person.id))
