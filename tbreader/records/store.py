"""The SQLite file of results and reads, keyed by the SHA-256 of each film's file."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from datetime import date
from pathlib import Path

from tbreader.common.storage import private_folder
from tbreader.engine.scoring.profiles import Profile
from tbreader.films.film import Identity
from tbreader.records.reads import Label, Read, Summary, Typed

SCHEMA_VERSION = 1
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS results
    (film TEXT, profile TEXT, model TEXT, summary TEXT, PRIMARY KEY (film, profile));
CREATE TABLE IF NOT EXISTS reads
    (id INTEGER PRIMARY KEY, film TEXT, reader TEXT, time TEXT, model TEXT, read TEXT);
CREATE INDEX IF NOT EXISTS reads_of_film ON reads (film, reader);
CREATE TABLE IF NOT EXISTS typed (film TEXT PRIMARY KEY, name TEXT, age REAL);
CREATE TABLE IF NOT EXISTS shown (film TEXT PRIMARY KEY);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""
TABLES = ("results", "reads", "typed", "shown")
FAILURES = (sqlite3.Error, OSError)
BUSY_SECONDS = 3


@dataclass(frozen=True)
class Stored:
    summary: Summary | None = None
    read: Read = field(default_factory=Read)
    typed: Typed = field(default_factory=Typed)
    shown: bool = False  # its result has been on screen, so no read of it is blind


def _summary(text: str) -> Summary:
    plain = json.loads(text)
    dates = {key: date.fromisoformat(day) for key in ("born", "taken") if (day := plain["identity"][key])}
    return Summary(**plain | {"identity": Identity(**plain["identity"] | dates)})


def _read(text: str) -> Read:
    plain = json.loads(text)
    outlines = {key: tuple(plain[key]) for key in ("confirmed", "rejected", "missed")}
    return Read(**plain | outlines | {"label": plain["label"] and Label(plain["label"])})


class Records:
    """Every call is one transaction on its own connection, so threads and windows can share the file.

    What a person entered waits in `unsaved` until the disk takes it. Results can be computed again.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / "records.sqlite"
        self.unsaved: list[tuple[str, tuple[object, ...]]] = []
        self.problem = ""

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        if not self.path.exists():
            private_folder(self.path.parent)
            self.path.touch(0o600)
        with closing(sqlite3.connect(self.path, timeout=BUSY_SECONDS)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > SCHEMA_VERSION:
                raise sqlite3.DatabaseError("the records are from a newer tbreader")
            if version == 0:
                database.executescript(SCHEMA)
            database.execute("PRAGMA secure_delete = ON")
            with database:
                yield database

    def look_up(self, film: str, profile: Profile, reader: str) -> Stored:
        with suppress(*FAILURES), self._transaction() as database:
            query = database.execute
            summary = query(
                "SELECT summary FROM results WHERE film = ? AND profile = ?", (film, profile.digest)
            ).fetchone()
            read = query(
                "SELECT read FROM reads WHERE film = ? AND reader = ? ORDER BY id DESC", (film, reader)
            ).fetchone()
            typed = query("SELECT name, age FROM typed WHERE film = ?", (film,)).fetchone()
            shown = query("SELECT 1 FROM shown WHERE film = ?", (film,)).fetchone()
            return Stored(
                summary and _summary(summary[0]),
                _read(read[0]) if read else Read(),
                Typed(*typed or ()),
                bool(shown),
            )
        return Stored()

    def save_result(self, film: str, profile: Profile, summary: Summary) -> None:
        row = (film, profile.digest, profile.model, json.dumps(asdict(summary), default=str))
        with suppress(*FAILURES), self._transaction() as database:
            database.execute("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?)", row)

    def mark_shown(self, films: Iterable[str]) -> None:
        with suppress(*FAILURES), self._transaction() as database:
            database.executemany("INSERT OR IGNORE INTO shown VALUES (?)", ((film,) for film in films))

    def save_read(self, film: str, read: Read) -> None:
        """Reads are only ever added, an undo included, so the history stays."""
        row = (film, read.reader, read.time, read.model, json.dumps(asdict(read)))
        self.unsaved.append(("INSERT INTO reads VALUES (NULL, ?, ?, ?, ?, ?)", row))
        self.flush()

    def save_typed(self, film: str, typed: Typed) -> None:
        self.unsaved.append(("INSERT OR REPLACE INTO typed VALUES (?, ?, ?)", (film, typed.name, typed.age)))
        self.flush()

    def flush(self) -> None:
        """Tries to save what is waiting. `problem` says why it could not."""
        if not self.unsaved:
            return
        try:
            with self._transaction() as database:
                for statement, values in self.unsaved:
                    database.execute(statement, values)
        except FAILURES as error:
            self.problem = str(error)
        else:
            self.unsaved, self.problem = [], ""

    def delete(self, film: str | None) -> None:
        """One film's records, or with None every record. Raises one of FAILURES."""
        with self._transaction() as database:
            for table in TABLES:
                database.execute(f"DELETE FROM {table} WHERE ? IS NULL OR film = ?", (film, film))
        self.unsaved = [change for change in self.unsaved if film not in (None, change[1][0])]
