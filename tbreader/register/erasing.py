"""Takes deleted people out of everything beside the register's tables."""

import shutil
from pathlib import Path

from tbreader.common.codes import RegisterCode
from tbreader.register.database import RegisterError, connect, named_failures, transaction
from tbreader.register.events import decode_deletion
from tbreader.register.journal import Journal
from tbreader.register.store import Store


def erase_traces(store: Store) -> None:
    """Removes deleted films' files, their records in the backups, and old files that may hold them."""
    finish_erasing(store)
    with named_failures():
        if store.aside_folder.exists():
            shutil.rmtree(store.aside_folder)
    _empty_log(store.path)


def finish_erasing(store: Store) -> None:
    """The part of `erase_traces` that is repeated daily, in case a power cut broke it off."""
    with store.writing() as journal:  # the lock keeps a film from being added again meanwhile
        gone = "SELECT subject FROM deletions WHERE subject NOT IN (SELECT id FROM films)"
        for (subject,) in journal.database.execute(gone):
            store.film_file(subject).unlink(missing_ok=True)
            (store.measurement_folder / subject).unlink(missing_ok=True)
        deletions = {body for (body,) in journal.database.execute("SELECT body FROM deletions")}
    if deletions:
        for backup in store.backup_files():
            _delete_in(backup, deletions)


def _delete_in(backup: Path, deletions: set[bytes]) -> None:
    try:
        with transaction(backup, writing=True) as database:
            journal = Journal(database, author="")
            known = {body for (body,) in database.execute("SELECT body FROM deletions")}
            for body in deletions - known:
                journal.receive_deletion(decode_deletion(body))
            journal.settle()
    except RegisterError as error:
        if not error.message.matches(RegisterCode.DAMAGED):
            raise
        with named_failures():
            backup.unlink()  # it cannot be restored, and it still holds the person


def _empty_log(path: Path) -> None:
    """SQLite's log keeps old pages until it is emptied."""
    with connect(path) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
