"""Takes in what tbreader 0.1 and 0.2 stored: `records.sqlite` (format 1) and `received/`."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from sqlite3 import Connection

import msgspec

from tbreader.common.codes import RegisterCode
from tbreader.common.storage import private_folder
from tbreader.engine.assessment import Assessment
from tbreader.engine.findings.finding import Outline
from tbreader.films.film import Identity
from tbreader.register import events
from tbreader.register.database import RegisterError, connect, format_of
from tbreader.register.films import Films
from tbreader.register.ids import DIGEST_PATTERN, derived_id, digest_of, film_id_of, new_id
from tbreader.register.reads import Action, CavityOutline, Label
from tbreader.register.records import EVERY_READER, Source
from tbreader.register.store import Store

OLD_RECORDS, OLD_INBOX = "records.sqlite", "received"
OLD_FORMAT = 1
OLD_DEFAULT_THRESHOLD = 28.5
SCORE_STEP = 0.1
DIGEST_LENGTH = 64
Entry = tuple[str, datetime | None, str, events.Change]  # the film's key, when, who, and what


class _OldSummary(msgspec.Struct):
    identity: Identity
    score: float | None
    flagged: bool
    doubted: bool
    reason: str


class _OldRead(msgspec.Struct):
    label: Label | None
    blind: bool
    note: str
    confirmed: list[Outline]
    rejected: list[Outline]
    missed: list[Outline]


def has_old_records(store: Store) -> bool:
    """Whether an earlier version has left anything to take in."""
    return (store.folder / OLD_RECORDS).exists() or (store.folder / OLD_INBOX).exists()


def migrate(store: Store, films: Films) -> None:
    """Safe to break off and to repeat: nothing old goes until the register has it."""
    old = store.folder / OLD_RECORDS
    if old.exists():
        with store.writing() as journal:
            if old.exists():  # another window may have been first
                for event in _old_events(old):
                    journal.receive(event)
        with store.writing():
            set_aside(old, store)
    if (store.folder / OLD_INBOX).is_dir():
        _take_inbox(store.folder / OLD_INBOX, films)


def set_aside(database: Path, store: Store) -> None:
    """Moves an SQLite file out of use, with its logs."""
    name = f"{datetime.now():%Y-%m-%d}-{new_id()[:8]}-{database.name}"
    for suffix in ("-journal", "-wal", "-shm", ""):
        file = database.with_name(database.name + suffix)
        if file.exists():
            os.replace(file, private_folder(store.aside_folder) / (name + suffix))


def _take_inbox(inbox: Path, films: Films) -> None:
    """A film that nobody had looked at joins the queue, in its order of arrival."""
    for path in inbox.glob("*.dcm"):
        try:
            content, modified = path.read_bytes(), path.stat().st_mtime
        except FileNotFoundError:  # another window has taken it
            continue
        arrived = datetime.fromtimestamp(modified).astimezone()
        if case := films.add_bytes(content, Source.MIGRATED, path.name, when=arrived):
            film = case.film
            if not (film.shown_to or film.reads or film.handled):
                films.set_waiting(film.id, True)
        path.unlink(missing_ok=True)
    with suppress(OSError):  # it stays if the user keeps something else in it
        inbox.rmdir()


def _old_events(path: Path) -> Iterator[events.Event]:
    """Their clocks are small, so they come before all that is done later. Their IDs repeat."""
    last_used = datetime.fromtimestamp(path.stat().st_mtime).astimezone()
    with connect(path) as database:
        found = format_of(database)
        if found > OLD_FORMAT:
            raise RegisterError(RegisterCode.NEWER())
        if found == 0:
            return
        headers: dict[str, Identity] = {}
        entries = [*_results(database, headers), *_typed_and_shown(database), *_reads(database)]
    by_film = defaultdict(list)
    for entry in entries:
        by_film[entry[0]].append(entry)
    for key, own in by_film.items():
        is_teaching_case = len(key) > DIGEST_LENGTH
        if is_teaching_case and not any(author for _, _, author, _ in own):
            continue
        digest = key if re.match(DIGEST_PATTERN, key) else digest_of(key.encode())
        film_id = film_id_of(digest)
        first = min((time for _, time, _, _ in own if time), default=last_used)
        arrival: Entry = (
            key,
            None,
            "",
            events.Arrived(digest, Source.MIGRATED, headers.get(key, Identity())),
        )
        for clock, (_, time, author, change) in enumerate([arrival, *own], start=1):
            event_id = derived_id(film_id, str(clock), str(time or ""), events.encode(change).decode())
            yield events.Event(event_id, film_id, clock, time or first, author, change)


def _results(database: Connection, headers: dict[str, Identity]) -> Iterator[Entry]:
    """Also fills in `headers`."""
    for key, profile, model, text in database.execute("SELECT * FROM results ORDER BY rowid"):
        summary = msgspec.json.decode(text, type=_OldSummary)
        headers[key] = summary.identity
        assessment = Assessment(
            model=model,
            profile=profile,
            threshold=_threshold_for(summary),
            score=summary.score,
            refusal=RegisterCode.OLD_REFUSAL(reason=summary.reason) if summary.score is None else None,
            doubts=(RegisterCode.OLD_DOUBT(),) if summary.doubted else (),
            notices=(RegisterCode.OLD_RESULT(),),
        )
        yield key, None, "", events.Assessed(assessment)


def _threshold_for(summary: _OldSummary) -> float:
    """Format 1 kept only whether a film was flagged. This is the nearest to its default that agrees."""
    if summary.score is None:
        return OLD_DEFAULT_THRESHOLD
    if summary.flagged:
        return min(OLD_DEFAULT_THRESHOLD, summary.score)
    return max(OLD_DEFAULT_THRESHOLD, round(summary.score + SCORE_STEP, 1))


def _typed_and_shown(database: Connection) -> Iterator[Entry]:
    for key, name, age in database.execute("SELECT * FROM typed"):
        yield key, None, "", events.DetailsTyped(name=name or "", age=age)
    for (key,) in database.execute("SELECT film FROM shown"):
        yield key, None, "", events.Shown(EVERY_READER)


def _reads(database: Connection) -> Iterator[Entry]:
    """Each row was a whole read, and becomes an edit that sets every field."""
    standing: dict[tuple[str, str], set[str]] = defaultdict(set)
    for key, reader, time, text in database.execute("SELECT film, reader, time, read FROM reads ORDER BY id"):
        old = msgspec.json.decode(text, type=_OldRead)
        by_action = {Action.CONFIRMED: old.confirmed, Action.REJECTED: old.rejected, Action.ADDED: old.missed}
        outlines = tuple(
            CavityOutline(derived_id(key, reader, action, str(contour)), action, contour)
            for action, contours in by_action.items()
            for contour in contours
        )
        present = {outline.id for outline in outlines}
        removed = tuple(sorted(standing[key, reader] - present))
        standing[key, reader] = present
        fields = events.ReadFields(label=old.label, blind=old.blind, note=old.note)
        name = reader.strip() or "?"
        edit = events.ReadEdited(name, fields, outlines=outlines, removed=removed)
        yield key, msgspec.convert(time, datetime).astimezone(), name, edit
