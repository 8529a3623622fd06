"""Carries films and records between laptops. Packs can be imported again, and in any order."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple, TypeVar

import msgspec

from tbreader.common.errors import InputError, RefusedFilm
from tbreader.common.language import tr
from tbreader.common.storage import private_folder, sync_folder, write_whole
from tbreader.films.reading import film_bytes
from tbreader.register.container import (
    ContainerReader,
    ContainerWriter,
    damaged_pack,
    read_container,
    write_container,
)
from tbreader.register.database import named_failures
from tbreader.register.erasing import erase_traces
from tbreader.register.events import Arrived, Assessed, Deletion, Event, decode_deletion
from tbreader.register.ids import digest_of, film_id_of
from tbreader.register.register import Register
from tbreader.register.summary import FilmSummary

KIND = "register"
DELETIONS, EVENTS, FILMS = "deletions/", "events/", "films/"
LINES_A_MEMBER = 2000
LAST_CLOCK = 2**58  # past the year 9999, yet far enough below the limit that later clocks still fit
Record = TypeVar("Record", Event, Deletion)


class PackCounts(NamedTuple):
    films: int  # exported, or new to this laptop
    events: int
    deleted: int = 0  # films that the import deleted here
    missing: int = 0  # films whose records were exported, but whose file was not at hand


def export_pack(
    register: Register, path: Path, passphrase: str | None = None, people: Iterable[str] | None = None
) -> PackCounts:
    """Writes everyone, or the people with these IDs, and which films and people have been deleted."""
    if register.store.folder.resolve() in path.resolve().parents:
        raise InputError(tr("Save the pack outside tbreader's data folder."))
    chosen = None if people is None else set(people)
    films = missing = 0
    with write_container(path, KIND, passphrase) as pack:
        with register.store.reading() as database:
            deletions = (body for (body,) in database.execute("SELECT body FROM deletions"))
            shared = [body for body in deletions if not decode_deletion(body).local]
        _add_lines(pack, DELETIONS, iter(shared))
        events = _add_lines(pack, EVENTS, _event_lines(register, chosen))
        for film in register.lists.films():
            if chosen is not None and film.person not in chosen:
                continue
            films += 1
            content = _content(register, film)
            if content is None:
                missing += 1
            else:
                pack.add(FILMS + film.id, content)
    return PackCounts(films, events, missing=missing)


def films_deleted_by(register: Register, path: Path, passphrase: str | None = None) -> int:
    """How many of this laptop's films were deleted where the pack came from. It changes nothing."""
    query = """SELECT films.id FROM films WHERE (films.id = :subject OR person = :subject)
        AND NOT EXISTS (SELECT 1 FROM deletions WHERE subject = :subject AND clock >= :clock)"""
    with read_container(path, KIND, passphrase) as pack, register.store.reading() as database:
        films: set[tuple[str]] = set()
        for deletion in _records(pack, DELETIONS, Deletion):
            films.update(database.execute(query, {"subject": deletion.subject, "clock": deletion.clock}))
    return len(films)


def import_pack(register: Register, path: Path, passphrase: str | None = None) -> PackCounts:
    """Takes in all of a pack or, if any of it is damaged, nothing."""
    store = register.store
    with read_container(path, KIND, passphrase) as pack, store.scratch_folder() as scratch:
        _unpack_films(pack, register, scratch)
        with store.writing() as journal:
            films_before = _count_films(journal.database)
            events = sum(journal.receive(_checked(event)) for event in _records(pack, EVENTS, Event))
            # Deletions come last, so that a film deleted and then added again keeps its later events.
            for deletion in _records(pack, DELETIONS, Deletion):
                journal.receive_deletion(deletion)
            journal.settle()
            _move_in(scratch, register, journal.database)
            deleted = len(journal.erased)
            films = _count_films(journal.database) - films_before + deleted
    if deleted:
        erase_traces(store)
    return PackCounts(films, events, deleted)


def _event_lines(register: Register, people: set[str] | None) -> Iterator[bytes]:
    with register.store.reading() as database:
        for film_id, person_id in database.execute("SELECT id, person FROM films ORDER BY arrived, id"):
            if people is None or person_id in people:
                history = database.execute(
                    "SELECT body FROM events WHERE film = ? ORDER BY clock", (film_id,)
                )
                yield from (body for (body,) in history)


def _add_lines(pack: ContainerWriter, prefix: str, lines: Iterator[bytes]) -> int:
    count = 0
    while batch := list(islice(lines, LINES_A_MEMBER)):
        pack.add(f"{prefix}{count}", b"\n".join(batch))
        count += len(batch)
    return count


def _content(register: Register, film: FilmSummary) -> bytes | None:
    path = register.films.path(film)
    try:
        content = film_bytes(path) if path else None
    except RefusedFilm:
        return None
    return content if content is not None and digest_of(content) == film.digest else None


def _records(pack: ContainerReader, prefix: str, kind: type[Record]) -> Iterator[Record]:
    decoder = msgspec.json.Decoder(kind)
    for name in pack.names:
        if name.startswith(prefix):
            try:
                records = decoder.decode_lines(pack.read(name))
            except (ValueError, msgspec.DecodeError) as error:
                raise damaged_pack() from error
            if any(record.clock > LAST_CLOCK for record in records):
                raise damaged_pack()
            yield from records


def _checked(event: Event) -> Event:
    """A film's ID must be its own, and every message must be one that can be put into words."""
    change = event.change
    if isinstance(change, Arrived) and event.film != film_id_of(change.digest):
        raise damaged_pack()
    if isinstance(change, Assessed):
        said = change.assessment
        try:
            for message in filter(None, (said.refusal, *said.doubts, *said.notices, *said.corrections)):
                message.words()
        except (KeyError, ValueError) as error:
            raise InputError(tr("This pack was written by a newer tbreader. Upgrade this one.")) from error
    return event


def _unpack_films(pack: ContainerReader, register: Register, scratch: Path) -> None:
    for name in pack.names:
        if name.startswith(FILMS):
            content = pack.read(name)
            film_id = film_id_of(digest_of(content))
            if name != FILMS + film_id:
                raise damaged_pack()
            if not register.store.film_file(film_id).is_file():
                with named_failures():
                    write_whole(scratch / film_id, content)


def _move_in(scratch: Path, register: Register, database: Connection) -> None:
    """Only the films that are registered, so that a deleted one stays out."""
    folders = set()
    for file in scratch.iterdir():
        if database.execute("SELECT 1 FROM films WHERE id = ?", (file.name,)).fetchone():
            copy = register.store.film_file(file.name)
            folders.add(private_folder(copy.parent))
            os.replace(file, copy)
    for folder in folders:
        sync_folder(folder)


def _count_films(database: Connection) -> int:
    return database.execute("SELECT count(*) FROM films").fetchone()[0]
