"""Damage, locks, a full disk, two processes, and being killed."""

import errno
import multiprocessing
import os
import random
import sqlite3
import sys
import time
from contextlib import closing
from datetime import date, timedelta

import pytest
from registering import CLEAR, arrive, read

from tbreader.register import database
from tbreader.register.backups import BACKUPS_KEPT, back_up_daily, list_backups, restore
from tbreader.register.database import RegisterError
from tbreader.register.packs import export_pack, import_pack
from tbreader.register.reads import Label
from tbreader.register.records import Source
from tbreader.register.register import Register
from tbreader.register.verdicts import Step

forks = pytest.mark.skipif(sys.platform != "linux", reason="forks the test process")


def overwrite(path):
    path.write_bytes(b"damaged " * 1000)


@pytest.mark.parametrize(
    "damage", [overwrite, lambda path: path.write_bytes(b""), lambda path: path.unlink()]
)
def test_a_damaged_emptied_or_lost_register_says_so_and_can_be_restored(register, damage):
    child = arrive(register, "Test^Kid")
    register.people.set_details(child.film.id, age=4)
    register.films.set_waiting(child.film.id, False)
    back_up_daily(register)
    arrive(register, "Test^Later")
    damage(register.store.path)
    for opened in (register, Register()):
        assert opened.exists()
        with pytest.raises(RegisterError, match="damaged"):
            opened.film(child.film.id)
    with pytest.raises(RegisterError):
        back_up_daily(register, date.today() + timedelta(1))
    (backup,) = list_backups(register)
    restore(register, backup)
    assert [(film.name, film.age, film.waiting) for film in Register().lists.queue()] == [
        ("Test, Later", None, True),
        ("Test, Kid", 4, False),
    ]
    later = register.films.record_assessment(register.films.unscored()[0], CLEAR)
    assert later.answer.step is Step.CHECK_DETAILS


def test_restoring_keeps_what_can_still_be_read(register):
    case = arrive(register)
    backup = back_up_daily(register)
    register.people.set_details(case.film.id, age=4)
    with closing(sqlite3.connect(register.store.path)) as connection, connection:
        connection.execute("UPDATE events SET body = x'00' WHERE rowid = 1")
    with pytest.raises(RegisterError, match="damaged"):
        register.film(case.film.id)
    restore(register, backup)
    assert register.film(case.film.id).details.age == 4


def test_a_child_whose_age_was_typed_after_the_backup_is_not_cleared(register):
    film_id = arrive(register).film.id
    backup = back_up_daily(register)
    register.people.set_details(film_id, age=4)
    overwrite(register.store.path)
    restore(register, backup)
    assert register.film(film_id).answer.step is Step.CHECK_DETAILS


def test_todays_backup_follows_the_days_work(register):
    film_id = arrive(register).film.id
    os.utime(back_up_daily(register).path, (0, 0))
    assert back_up_daily(register).path.stat().st_mtime == 0
    register.people.set_details(film_id, age=4)
    backup = back_up_daily(register)
    overwrite(register.store.path)
    restore(register, backup)
    assert register.film(film_id).details.age == 4


def test_a_week_of_backups_is_kept(register):
    days = [date(2026, 3, day) for day in range(1, 10)]
    for day in days + days[-1:]:
        back_up_daily(register, day)
    assert [backup.day for backup in list_backups(register)] == days[::-1][:BACKUPS_KEPT]


def test_a_locked_register_is_read_in_full_or_says_so(register, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)
    film_id = register.people.set_details(arrive(register).film.id, age=4).film.id
    with closing(sqlite3.connect(register.store.path)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        assert Register().film(film_id).details.age == 4
        with pytest.raises(RegisterError, match="locked"):
            register.people.set_details(film_id, age=40)
    with closing(sqlite3.connect(register.store.path)) as holder:
        holder.execute("PRAGMA locking_mode = EXCLUSIVE")
        holder.execute("BEGIN EXCLUSIVE")
        with pytest.raises(RegisterError, match="locked"):
            register.film(film_id)


def test_a_newer_register_is_left_alone(register):
    arrive(register)
    with closing(sqlite3.connect(register.store.path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = register.store.path.read_bytes()
    for call in (register.revision, lambda: restore(register, None)):
        with pytest.raises(RegisterError, match="newer"):
            call()
    assert register.store.path.read_bytes() == before


def test_a_film_that_does_not_fit_on_the_disk_is_not_acknowledged(register, monkeypatch):
    kept = arrive(register)

    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(RegisterError, match="disk is full"):
        arrive(register)
    assert [film.id for film in register.lists.films()] == [kept.film.id]
    assert len([path for path in register.store.film_folder.rglob("*") if path.is_file()]) == 1


def start(work, *arguments):
    process = multiprocessing.get_context("fork").Process(target=work, args=arguments)
    process.start()
    return process


def receive_and_read(log, prefix, count):
    """Writes a line for each film once the register has acknowledged it and its read."""
    register = Register()
    with log.open("a", buffering=1) as stream:
        for number in range(count):
            case = register.films.add_bytes(f"{prefix} {number}".encode() * 500, Source.NETWORK)
            read(register, case, "anna", label=Label.TB)
            stream.write(f"{case.film.id}\n")


def assert_nothing_lost(log):
    register = Register()
    for film_id in log.read_text().split():
        assert register.film(film_id).film.labels == {Label.TB}
    assert all(register.films.path(film) for film in register.lists.films())
    with register.store.reading() as connection:
        assert connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)


@forks
def test_two_processes_create_and_fill_one_register(tmp_path):
    log = tmp_path / "log"
    processes = [start(receive_and_read, log, prefix, 15) for prefix in ("a", "b", "b")]
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0, 0]
    assert len(Register().lists.queue()) == 30
    assert_nothing_lost(log)


@forks
def test_nothing_acknowledged_is_lost_when_the_process_is_killed(tmp_path):
    log, chance = tmp_path / "log", random.Random(1)
    log.touch()
    for attempt in range(12):
        size = log.stat().st_size
        process = start(receive_and_read, log, attempt, 10_000)
        while attempt and process.is_alive() and log.stat().st_size == size:
            time.sleep(0.005)
        time.sleep(chance.uniform(0, 0.04))
        process.kill()
        process.join()
        assert process.exitcode < 0
        assert_nothing_lost(log)


@forks
def test_a_killed_import_takes_in_all_or_nothing(other, tmp_path):
    for number in range(20):
        other.films.add_bytes(bytes([number]) * 5000, Source.COMMAND)
    pack, chance = tmp_path / "pack", random.Random(1)
    export_pack(other, pack)
    began = time.perf_counter()
    start(import_pack, Register(tmp_path / "timed"), pack).join()
    seconds = time.perf_counter() - began
    for attempt in range(8):
        register = Register(tmp_path / str(attempt))
        process = start(import_pack, register, pack)
        time.sleep(chance.uniform(0, seconds))
        process.kill()
        process.join()
        assert len(register.lists.recent()) in (0, 20)
        import_pack(register, pack)
        assert all(register.films.path(film) for film in other.lists.films())
        assert register.lists.recent() == other.lists.recent()


def fill_until_refused(log, limit):
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    with pytest.raises(RegisterError):
        receive_and_read(log, "full", 10_000)


@forks
def test_a_register_that_cannot_grow_keeps_what_it_has(register, tmp_path):
    log = tmp_path / "log"
    register.revision()
    process = start(fill_until_refused, log, register.store.path.stat().st_size + 30_000)
    process.join()
    assert process.exitcode == 0 and log.read_text()
    assert_nothing_lost(log)
    assert arrive(register).film.waiting
