import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from pathlib import Path

from tbreader.films.film import Identity
from tbreader.records.reads import Label, Read, Summary, Typed
from tbreader.records.store import Records, Stored
from tbreader.records.worklist import Entry, earlier_film

READ = Read(
    "a'; DROP TABLE reads; --",
    "t",
    "m",
    Label.TB,
    True,
    "note",
    missed=([[1.0, 2.0], [3.0, 4.0], [5.0, 1.0]],),
)
WHO = Identity("N", "7", "F", date(1980, 1, 2), date(2026, 3, 4), 46)


def test_everything_comes_back_privately_and_can_be_deleted(data_folder, profile):
    records, summary = Records(data_folder), Summary(WHO, 55.5, True)
    records.save_result("k", profile, summary)
    records.save_read("k", READ)
    records.save_typed("k", Typed("Unmistakable", 9))
    records.mark_shown(["k"])
    assert Records(data_folder).look_up("k", profile, READ.reader) == Stored(
        summary, READ, Typed("Unmistakable", 9), True
    )
    assert records.look_up("k", replace(profile, threshold=1.0), "another") == Stored(
        typed=Typed("Unmistakable", 9), shown=True
    )
    assert not (records.path.stat().st_mode | data_folder.stat().st_mode) & 0o077
    records.delete("k")
    assert records.look_up("k", profile, READ.reader) == Stored()
    assert b"Unmistakable" not in records.path.read_bytes()


def test_a_read_survives_a_kill(data_folder, profile):
    script = (
        "import os, sys, pathlib; from tbreader.records.store import Records, Read;"
        "Records(pathlib.Path(sys.argv[1])).save_read('k', Read('r', note='kept')); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", script, data_folder]).returncode == -9
    assert Records(data_folder).look_up("k", profile, "r").read.note == "kept"


def test_two_windows_write_at_once(data_folder, profile):
    def write(reader):
        records = Records(data_folder)
        for film in range(20):
            records.save_read(str(film), Read(reader, note="x"))

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write, "ab"))
    assert all(Records(data_folder).look_up(str(f), profile, r).read.note for f in range(20) for r in "ab")


def test_a_read_waits_while_the_disk_refuses_it(data_folder, profile):
    data_folder.write_text("in the way")
    records = Records(data_folder)
    records.save_read("k", READ)
    assert records.unsaved and records.problem
    data_folder.unlink()
    records.flush()
    assert not records.unsaved and records.look_up("k", profile, READ.reader).read == READ


def test_newer_records_are_left_alone(data_folder):
    records = Records(data_folder)
    records.save_read("k", READ)
    sqlite3.connect(records.path).execute("PRAGMA user_version = 99").connection.close()
    records.save_read("k", READ)
    assert "newer" in records.problem


def test_an_earlier_film_needs_both_id_and_birth_date():
    def entry(**changes):
        return Entry(Path("x"), 1, summary=Summary(replace(WHO, **changes)))

    then = date(2025, 1, 1)
    now, right = entry(), entry(taken=then)
    wrong = [entry(taken=then, patient_id="8"), entry(taken=then, born=None), entry(taken=date(2026, 9, 9))]
    assert earlier_film(now, [now, *wrong]) is None
    assert earlier_film(now, [now, *wrong, entry(taken=date(2020, 1, 1)), right]) is right
    assert earlier_film(entry(patient_id=""), [entry(patient_id="", taken=then)]) is None
