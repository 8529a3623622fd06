"""The register's place in the data folder, and the transactions that every part of it uses."""

import os
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection

from tbreader.common.codes import RegisterCode
from tbreader.common.storage import PARTIAL_SUFFIX, private_folder, sync_folder
from tbreader.register.case import Case
from tbreader.register.database import RegisterError, connect, create_tables, named_failures, transaction
from tbreader.register.events import Change
from tbreader.register.ids import is_id
from tbreader.register.journal import Journal


class Store:
    """Opens the register on first use. `upgrade` is then called once, to take in what older versions left."""

    def __init__(self, folder: Path, author: str, upgrade: Callable[[], None]) -> None:
        self.folder = folder
        self.author = author
        self.path = folder / "register.sqlite"
        self.film_folder = folder / "films"
        self.measurement_folder = folder / "measurements"  # a file a film, named by its ID
        self.backup_folder = folder / "backups"
        self.aside_folder = self.backup_folder / "set-aside"  # damaged registers, and format 1 once migrated
        self._upgrade = upgrade
        self._opening = threading.RLock()
        self._is_upgraded = False

    def film_file(self, film_id: str) -> Path:
        """Where the register's own copy of a film belongs."""
        return self.film_folder / film_id[:2] / film_id

    def was_in_use(self) -> bool:
        """Whether there is, or was, a register here."""
        return self.film_folder.exists() or self.backup_folder.exists()

    def film_files(self) -> list[Path]:
        """Every copy that is on disk, registered or not."""
        return [file for file in self.film_folder.glob("??/*") if is_id(file.name)]

    def backup_files(self) -> list[Path]:
        """The daily backups, newest first."""
        return sorted(self.backup_folder.glob("????-??-??.sqlite"), reverse=True)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A view of the register at one moment."""
        self._open()
        with transaction(self.path, writing=False) as database:
            yield database

    @contextmanager
    def writing(self) -> Iterator[Journal]:
        """One transaction, which is on disk when the block ends."""
        self._open()
        with transaction(self.path, writing=True) as database:
            journal = Journal(database, self.author)
            yield journal
            journal.settle()

    def change_film(self, film_id: str, changes_for: Callable[[Case], list[Change]]) -> Case:
        """Adds the changes that the film calls for as it stands now, and returns it as it then is."""
        with self.writing() as journal:
            case = journal.case(film_id)
            journal.add(case.film.id, *changes_for(case))
            return journal.case(film_id)

    @contextmanager
    def scratch_folder(self) -> Iterator[Path]:
        """A private folder on the register's own disk, gone when the block ends."""
        with named_failures():
            scratch = tempfile.TemporaryDirectory(PARTIAL_SUFFIX, ".", private_folder(self.folder))
        with scratch as name:
            yield Path(name)

    def _open(self) -> None:
        with self._opening, named_failures():
            if not self.path.exists():
                self._create()
            if self._is_upgraded:
                return
            self._is_upgraded = True  # the upgrade's own transactions come through here
            try:
                self._upgrade()
            except BaseException:
                self._is_upgraded = False
                raise

    def _create(self) -> None:
        """The file appears whole or not at all, so an empty or missing one is known to be damage."""
        was_in_use = self.was_in_use()
        with self.scratch_folder() as scratch, self._creation_lock():
            if self.path.exists():
                return
            if was_in_use:
                raise RegisterError(RegisterCode.DAMAGED())
            fresh = scratch / self.path.name
            fresh.touch(0o600)
            create_tables(fresh)
            os.replace(fresh, self.path)
            sync_folder(self.folder)

    @contextmanager
    def _creation_lock(self) -> Iterator[None]:
        """Keeps two processes from creating a register each. SQLite's lock works on every system."""
        lock = self.folder / "register.lock"
        if not lock.exists():
            lock.touch(0o600)
        with connect(lock) as database:
            database.execute("BEGIN IMMEDIATE")
            yield
