"""The register's SQLite file: its tables, its transactions and its failures."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path

import msgspec

from tbreader.common.codes import RegisterCode
from tbreader.common.errors import InputError
from tbreader.common.messages import Message

FORMAT = 2  # format 1 was records.sqlite
BUSY_SECONDS = 5
IMPATIENT_SECONDS = 0.2
SCHEMA = (
    # The history. Everything that travels in a pack is in these two tables.
    "CREATE TABLE events (id TEXT UNIQUE, film TEXT, clock INTEGER, shown_to TEXT, body BLOB)",
    "CREATE INDEX events_of_film ON events (film)",
    "CREATE INDEX events_shown ON events (shown_to, film) WHERE shown_to IS NOT NULL",
    "CREATE TABLE deletions (subject TEXT PRIMARY KEY, clock INTEGER, body BLOB)",
    # What only this laptop knows.
    "CREATE TABLE state (clock INTEGER, revision INTEGER)",
    "INSERT INTO state VALUES (0, 0)",
    "CREATE TABLE places (film TEXT PRIMARY KEY, path BLOB)",
    "CREATE TABLE aliases (alias TEXT PRIMARY KEY, film TEXT)",
    # Worked out from the history, in the transaction that changes it.
    """CREATE TABLE films (
        id TEXT PRIMARY KEY, person TEXT, instance TEXT, identity TEXT, arrived REAL, done_on TEXT,
        waiting INTEGER, unscored INTEGER, is_read INTEGER, disagreement INTEGER, summary BLOB)""",
    "CREATE INDEX films_of_person ON films (person)",
    "CREATE INDEX films_by_arrival ON films (arrived, id)",
    "CREATE INDEX films_by_instance ON films (instance, arrived) WHERE instance IS NOT NULL",
    "CREATE INDEX films_by_identity ON films (identity) WHERE identity IS NOT NULL",
    "CREATE INDEX films_done ON films (done_on, arrived) WHERE done_on IS NOT NULL",
    "CREATE INDEX films_waiting ON films (arrived) WHERE waiting",
    "CREATE INDEX films_unscored ON films (arrived) WHERE unscored",
    "CREATE INDEX films_read ON films (arrived) WHERE is_read",
    "CREATE INDEX films_in_dispute ON films (arrived) WHERE disagreement",
    """CREATE TABLE people (
        id TEXT PRIMARY KEY, latest TEXT, arrived REAL, films INTEGER, patient_id TEXT, search TEXT,
        id_key TEXT, name_key TEXT, born TEXT, concern INTEGER,
        has_match INTEGER, doubtful_match INTEGER, todo TEXT, for_clinician INTEGER)""",
    "CREATE INDEX people_search ON people (arrived, search)",
    "CREATE INDEX people_by_id ON people (id_key)",
    "CREATE INDEX people_by_number ON people (ltrim(id_key, '0'))",
    "CREATE INDEX people_by_name ON people (name_key, id_key, born)",
    "CREATE INDEX people_with_match ON people (arrived) WHERE has_match",
    "CREATE INDEX people_to_do ON people (todo, arrived) WHERE todo IS NOT NULL",
    "CREATE INDEX people_for_clinician ON people (arrived) WHERE for_clinician",
    "CREATE TABLE apart (film TEXT, other TEXT, PRIMARY KEY (film, other))",
    f"PRAGMA user_version = {FORMAT}",
)
_PRIMARY_CODE = 0xFF  # the low byte of an extended result code
_is_impatient = ContextVar("is_impatient", default=False)


class RegisterError(InputError):
    """The register cannot be read or written. Nobody may be cleared while it lasts."""

    def __init__(self, message: Message) -> None:
        super().__init__(message.words())
        self.message = message


def _cause(error: Exception) -> Message:
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return RegisterCode.DISK_FULL()
        return RegisterCode.UNREACHABLE(cause=error.strerror or type(error).__name__)
    code = getattr(error, "sqlite_errorcode", 0)
    if code == sqlite3.SQLITE_IOERR_SHMSIZE:  # no room for the log's index
        return RegisterCode.DISK_FULL()
    match code & _PRIMARY_CODE:
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return RegisterCode.LOCKED()
        case sqlite3.SQLITE_FULL:
            return RegisterCode.DISK_FULL()
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_IOERR | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
            return RegisterCode.UNREACHABLE(cause=str(error))
    return RegisterCode.DAMAGED()


@contextmanager
def named_failures() -> Iterator[None]:
    """Turns whatever the disk, SQLite or a stored record raises into a RegisterError."""
    try:
        yield
    except sqlite3.ProgrammingError:
        raise
    except (sqlite3.Error, OSError, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise RegisterError(_cause(error)) from error


@contextmanager
def impatient() -> Iterator[None]:
    """For a thread that must not stall: inside the block, a locked register soon raises RegisterError."""
    token = _is_impatient.set(True)
    try:
        yield
    finally:
        _is_impatient.reset(token)


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection of the caller's own, so that threads and windows can share the file. It creates none."""
    address = f"{path.absolute().as_uri()}?mode=rw"
    patience = IMPATIENT_SECONDS if _is_impatient.get() else BUSY_SECONDS
    with (
        named_failures(),
        closing(sqlite3.connect(address, patience, isolation_level=None, uri=True)) as database,
    ):
        database.execute("PRAGMA synchronous = FULL")
        database.execute("PRAGMA secure_delete = ON")
        yield database


def format_of(database: sqlite3.Connection) -> int:
    """0 for an empty file."""
    return database.execute("PRAGMA user_version").fetchone()[0]


@contextmanager
def transaction(path: Path, *, writing: bool) -> Iterator[sqlite3.Connection]:
    """All or nothing, and on disk when the block ends."""
    with connect(path) as database:
        database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
        found = format_of(database)
        if found != FORMAT:
            raise RegisterError(RegisterCode.NEWER() if found > FORMAT else RegisterCode.DAMAGED())
        yield database
        database.execute("COMMIT")


def create_tables(path: Path) -> None:
    """Makes an empty file into an empty register. With its log ahead, readers never wait for a writer."""
    with connect(path) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("BEGIN IMMEDIATE")
        for statement in SCHEMA:
            database.execute(statement)
        database.execute("COMMIT")
