"""The register: people, their films, assessments, reads and test results, in one SQLite file."""

from pathlib import Path

from tbreader.common.storage import data_folder
from tbreader.films.reading import film_bytes
from tbreader.register.case import Case, Person
from tbreader.register.events import Event
from tbreader.register.films import Films
from tbreader.register.follow_up import FollowUp
from tbreader.register.lists import Lists
from tbreader.register.loading import load_case, load_history, load_person
from tbreader.register.migration import has_old_records, migrate
from tbreader.register.people import People
from tbreader.register.saving_reads import Reads
from tbreader.register.store import Store


class Register:
    """Threads and windows can share it. Each call is one transaction, and is on disk when it returns.

    Any call raises RegisterError while the register is locked, damaged or out of disk space.
    The first call creates the register, and takes in what earlier versions stored.
    """

    def __init__(self, folder: Path | None = None, author: str = "") -> None:
        self.store = Store(folder or data_folder(), author, upgrade=lambda: migrate(self.store, self.films))
        self.films = Films(self.store)
        self.people = People(self.store)
        self.reads = Reads(self.store)
        self.care = FollowUp(self.store)
        self.lists = Lists(self.store)

    @property
    def author(self) -> str:
        """Whose name goes on changes."""
        return self.store.author

    @author.setter
    def author(self, name: str) -> None:
        self.store.author = name

    def exists(self) -> bool:
        """Whether anything has ever been stored here. Asking creates nothing."""
        return self.store.path.exists() or self.store.was_in_use() or has_old_records(self.store)

    def revision(self) -> int:
        """A number that changes whenever any window changes the register."""
        with self.store.reading() as database:
            return database.execute("SELECT revision FROM state").fetchone()[0]

    def film(self, film_id: str) -> Case | None:
        """A film, with all that bears on it."""
        with self.store.reading() as database:
            return load_case(database, film_id)

    def find(self, path: Path) -> Case | None:
        """The case of the film in this file, found by its content. Nothing is stored."""
        return self.films.find(film_bytes(path))

    def person(self, person_id: str) -> Person | None:
        """None once they have been merged into another, or deleted."""
        with self.store.reading() as database:
            return load_person(database, person_id)

    def history(self, film_id: str) -> list[Event]:
        """Every change to a film, with who made it and when."""
        with self.store.reading() as database:
            return load_history(database, film_id)
