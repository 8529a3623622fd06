"""Times the register at a district's size and at ten times that."""

import random
import tempfile
import time
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from statistics import median

from tbreader.engine.assessment import Assessment
from tbreader.engine.findings.finding import Finding, Kind
from tbreader.films.film import Identity
from tbreader.register import events
from tbreader.register.backups import back_up_daily
from tbreader.register.care import LabResult, Result
from tbreader.register.ids import digest_of, film_id_of
from tbreader.register.lists import Todo
from tbreader.register.packs import export_pack, import_pack
from tbreader.register.records import Source
from tbreader.register.register import Register

SIZES = (10_000, 100_000)
PACK_SIZES = (30, 300)
PACKED_FILM_BYTES = 2_000_000
FILMS_A_DAY = 100
REPEATS = 5
SYLLABLES = ["ba", "dé", "ko", "lu", "mi", "ña", "so", "te", "wa", "zi"]
CONTOUR = tuple((100.5 + step, 200.5 - step) for step in range(40))
FINDINGS = (Finding(Kind.OPACITY, "right", "upper", 0.8, CONTOUR, 24.0),) * 2
SUBSCORES = dict.fromkeys(("network", "texture", "shape", "focal", "cavity", "asymmetry"), 0.123456)


def fill(register, count):
    """Made-up records without files, up to today. One in five is flagged, and one in ten tested."""
    chance, now = random.Random(1), datetime.now(UTC)
    for first in range(0, count, 1000):
        with register.store.writing() as journal:
            for number in range(first, min(first + 1000, count)):
                when = now - timedelta(days=(count - 1 - number) // FILMS_A_DAY)
                digest = digest_of(str(number).encode())
                name = ", ".join("".join(chance.choices(SYLLABLES, k=3)).title() for _ in range(2))
                born = date(1950, 1, 1) + timedelta(chance.randrange(20_000))
                header = Identity(name, f"P{number:06}", chance.choice("MF"), born, when.date())
                score, findings = (80.0, FINDINGS) if number % 5 == 0 else (5.0, ())
                said = Assessment("model", "default", 30.0, score, subscores=SUBSCORES, findings=findings)
                changes = [
                    events.Arrived(digest, Source.WATCHED, header, "IMG.dcm", "Unit", f"1.2.{number}"),
                    events.Assessed(said),
                    events.Queued(waiting=number >= count - 20),
                ]
                if number % 10 == 0:
                    changes.append(events.CareAdded(LabResult(when.date(), chance.choice(list(Result)))))
                journal.add(film_id_of(digest), *changes, when=when)


def _milliseconds(call, repeats=REPEATS):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - start))
    return f"{median(times):.0f}"


def time_calls(register):
    """Milliseconds for each thing that the window asks of a filled register."""
    lists, chance = register.lists, random.Random()
    film_id = lists.recent(1)[0].id
    calls = {
        "Open, and list the queue": lambda: Register(register.store.folder).lists.queue(),
        "List 200 films": lists.recent,
        "Search that finds many": lambda: lists.search("ba de"),
        "Search that finds nobody": lambda: lists.search("xyz"),
        "Search for the oldest ID": lambda: lists.search("p000001"),
        "A to-do list, and the four counts": lambda: (lists.todo(Todo.NOT_TESTED), lists.todo_counts()),
        "One film with its answer": lambda: register.film(film_id),
        "Save a typed age": lambda: register.people.set_details(film_id, age=chance.uniform(20, 80)),
        "Register a 2 MB film": lambda: register.films.add_bytes(
            b"film" + chance.randbytes(PACKED_FILM_BYTES), Source.WATCHED
        ),
    }
    slow_calls = {
        "Go through every person": lambda: sum(1 for _ in lists.people()),
        "The daily backup": lambda: back_up_daily(register),
        "Delete a person": lambda: register.people.delete(lists.recent(1)[0].person),
    }
    times = {name: _milliseconds(call) for name, call in calls.items()}
    return times | {name: _milliseconds(call, repeats=1) for name, call in slow_calls.items()}


def _time_register(count):
    with tempfile.TemporaryDirectory() as folder:
        filled = Register(Path(folder))
        fill(filled, count)
        return time_calls(filled)


def _time_packs(count):
    with tempfile.TemporaryDirectory() as name:
        clinic, doctor, pack = Register(Path(name, "a")), Register(Path(name, "b")), Path(name, "pack")
        for number in range(count):
            clinic.films.add_bytes(
                b"film" + random.Random(number).randbytes(PACKED_FILM_BYTES), Source.COMMAND
            )
        return {
            "Export, encrypted": _milliseconds(lambda: export_pack(clinic, pack, "secret"), repeats=1),
            "Import": _milliseconds(lambda: import_pack(doctor, pack, "secret"), repeats=1),
            "Import again": _milliseconds(lambda: import_pack(doctor, pack, "secret"), repeats=1),
        }


def _table(title, sizes, measure):
    columns = [measure(size) for size in sizes]
    lines = [f"| {title} | " + " | ".join(f"{size:,} films" for size in sizes) + " |"]
    lines.append("|---" * (len(sizes) + 1) + "|")
    lines += [f"| {name} | " + " | ".join(column[name] for column in columns) + " |" for name in columns[0]]
    return "\n".join(lines) + "\n\n"


def register(films=None):
    """Two Markdown tables: the register's calls, and packs."""
    return _table("Register, ms", SIZES, _time_register) + _table(
        "Packs of 2 MB films, ms", PACK_SIZES, _time_packs
    )
