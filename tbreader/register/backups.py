"""The daily backup of the register, and restoring it. Films are not copied: they never change."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from tbreader.common.codes import RegisterCode
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.common.storage import PARTIAL_SUFFIX, private_folder, sync_folder
from tbreader.register.database import RegisterError, connect, create_tables, named_failures, transaction
from tbreader.register.erasing import finish_erasing
from tbreader.register.events import DetailsTyped, decode_deletion, decode_event
from tbreader.register.journal import Journal
from tbreader.register.migration import OLD_RECORDS, set_aside
from tbreader.register.records import Source
from tbreader.register.register import Register
from tbreader.register.store import Store

BACKUPS_KEPT = 7
STALE_SECONDS = 24 * 3600  # a partial file this old was left by a power cut
SALVAGE_ROWS = 50
FRESH_SECONDS = 15 * 60  # a backup this new is not made again, whatever has changed


class Backup(NamedTuple):
    day: date
    path: Path


def list_backups(register: Register) -> list[Backup]:
    """Newest first. It works when the register itself does not."""
    return [Backup(date.fromisoformat(path.stem), path) for path in register.store.backup_files()]


def back_up_daily(register: Register, today: date | None = None) -> Backup:
    """Makes today's backup, or brings it up to date. A damaged register raises, and displaces no backup."""
    store, day = register.store, today or date.today()
    target = store.backup_folder / f"{day.isoformat()}.sqlite"
    if _is_fresh(target, register):
        return Backup(day, target)
    finish_erasing(store)
    with store.scratch_folder() as scratch, named_failures():
        copy = scratch / target.name
        _copy_checked(store.path, copy)
        private_folder(store.backup_folder)
        os.replace(copy, target)
        sync_folder(store.backup_folder)
        others = [path for path in store.backup_files() if path != target]
        for old in others[BACKUPS_KEPT - 1 :]:
            old.unlink(missing_ok=True)
        _remove_leftovers(store)
    finish_erasing(store)  # someone may have been deleted while the copy was made
    return Backup(day, target)


def restore(register: Register, backup: Backup | None) -> None:
    """Puts a backup, or with None an empty register, in place of the present file, which is set aside.

    Whatever can still be read of the present file is kept. A film that is on disk but in neither joins
    the queue again. What was typed lately may be lost, so no recent film is cleared without an age.
    """
    store = register.store
    with store.scratch_folder() as scratch, named_failures():
        restored = scratch / store.path.name
        if backup:
            _copy_backup(backup, restored)
        else:
            restored.touch(0o600)
            create_tables(restored)
        _salvage(store, restored)
        set_aside(store.path, store)
        os.replace(restored, store.path)
        sync_folder(store.folder)
    try:
        register.revision()
    except RegisterError as error:
        if not error.message.matches(RegisterCode.DAMAGED):
            raise
        with named_failures():
            set_aside(store.folder / OLD_RECORDS, store)  # the only other file that opening reads
    finish_erasing(store)
    recent = _films_since(register, backup.day) if backup else []
    _ask_for_ages(register, recent + _register_loose_films(register))


def _is_fresh(backup: Path, register: Register) -> bool:
    if not backup.exists():
        return False
    if 0 <= time.time() - backup.stat().st_mtime < FRESH_SECONDS:
        return True
    try:
        with transaction(backup, writing=False) as database:
            (backed_up,) = database.execute("SELECT revision FROM state").fetchone()
    except RegisterError:
        return False
    return bool(backed_up == register.revision())


def _copy_checked(source: Path, copy: Path) -> None:
    copy.touch(0o600)
    with transaction(source, writing=False) as database, connect(copy) as target:
        database.backup(target)
        if target.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise RegisterError(RegisterCode.DAMAGED())


def _copy_backup(backup: Backup, copy: Path) -> None:
    try:
        _copy_checked(backup.path, copy)
    except RegisterError as error:
        if error.message.matches(RegisterCode.DAMAGED):
            raise InputError(tr("This backup is damaged too. Choose an earlier one.")) from error
        raise


def _salvage(store: Store, restored: Path) -> None:
    with transaction(restored, writing=True) as database:
        journal = Journal(database, store.author)
        for body in _readable_rows(store.path, "deletions"):
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                journal.receive_deletion(decode_deletion(body))
        for body in _readable_rows(store.path, "events"):
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                journal.receive(decode_event(body))
        journal.settle()
        database.execute("UPDATE state SET revision = ?", (time.time_ns(),))  # so that every window notices


def _readable_rows(path: Path, table: str) -> Iterator[bytes]:
    """Steps over the damaged pages of a table. A file that is only locked, or newer, raises."""
    if not path.exists():
        return
    try:
        with transaction(path, writing=True) as database:
            (last,) = database.execute(f"SELECT coalesce(max(rowid), 0) FROM {table}").fetchone()
            for first in range(0, min(last, path.stat().st_size) + 1, SALVAGE_ROWS):
                query = f"SELECT body FROM {table} WHERE rowid >= ? AND rowid < ?"
                with suppress(sqlite3.DatabaseError):
                    rows = database.execute(query, (first, first + SALVAGE_ROWS))
                    yield from (body for (body,) in rows if isinstance(body, bytes))
    except RegisterError as error:
        if not error.message.matches(RegisterCode.DAMAGED):
            raise


def _films_since(register: Register, day: date) -> list[str]:
    """The films that came on or after a day."""
    midnight = datetime(day.year, day.month, day.day).timestamp()
    with register.store.reading() as database:
        return [row[0] for row in database.execute("SELECT id FROM films WHERE arrived >= ?", (midnight,))]


def _register_loose_films(register: Register) -> list[str]:
    with register.store.reading() as database:
        registered = {film_id for (film_id,) in database.execute("SELECT id FROM films")}
    film_ids = []
    for file in register.store.film_files():
        if file.name in registered:
            continue
        with named_failures():
            content, arrived = file.read_bytes(), datetime.fromtimestamp(file.stat().st_mtime).astimezone()
        if case := register.films.add_bytes(content, Source.TRIAGE, when=arrived):
            film_ids.append(case.film.id)
    return film_ids


def _ask_for_ages(register: Register, film_ids: list[str]) -> None:
    ageless = [film.id for film in register.lists.with_ids(film_ids) if film.age is None]
    with register.store.writing() as journal:
        for film_id in ageless:
            journal.add(film_id, DetailsTyped(age_unreadable=True))


def _remove_leftovers(store: Store) -> None:
    pattern = f".*{PARTIAL_SUFFIX}"
    for path in (*store.folder.glob(pattern), *store.film_folder.glob(f"??/{pattern}")):
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > STALE_SECONDS:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
