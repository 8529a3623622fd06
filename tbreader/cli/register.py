"""`tbreader register`."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from tbreader.cli import results, summary
from tbreader.common.errors import InputError
from tbreader.register.backups import back_up_daily, list_backups, restore
from tbreader.register.container import is_pack
from tbreader.register.packs import export_pack, import_pack
from tbreader.register.register import Register
from tbreader.register.summary import FilmSummary

AUTHOR = "command line"
NO_BACKUP = "none"
HEADINGS = ("Day", "ID", "Name", "Age", "Score", "Verdict", "Test", "Next step")
COLUMNS = "{:<10}  {:<12}  {:<24}  {:>4}  {:>5}  {:<19}  {:<8}  {}"


def run(options: Namespace) -> int:
    """Runs one of the register's commands."""
    if options.action == "results":
        return results.run(options)
    if options.action == "summary":
        return summary.run(options)
    actions = {"add": _add, "list": _list, "export": _export, "import": _import, "restore": _restore}
    return actions[options.action](Register(author=AUTHOR), options)


def _add(register: Register, options: Namespace) -> int:
    """Returns 1 if any film was refused."""
    from tbreader.cli.register_add import add_and_score  # the engine is slow to import

    film_ids, all_opened = add_and_score(register, options.paths, options.profile)
    any_refused = not all_opened
    _print_headings(options)
    for film in register.lists.with_ids(film_ids):
        any_refused |= film.score is None
        _print_film(film, options)
    back_up_daily(register)
    return int(any_refused)


def _list(register: Register, options: Namespace) -> int:
    _print_headings(options)
    if not register.exists():
        return 0
    people = None
    if options.search is not None:
        people = {film.person for film in register.lists.search(options.search, limit=sys.maxsize)}
    for film in register.lists.films():
        if people is None or film.person in people:
            _print_film(film, options)
    return 0


def _export(register: Register, options: Namespace) -> int:
    if options.pack.is_file() and options.pack.stat().st_size and not is_pack(options.pack):
        raise InputError(f"{options.pack} exists and is not a pack. Choose another name.")
    counts = export_pack(register, options.pack, _passphrase(options.passphrase_file))
    protection = "encrypted" if options.passphrase_file else "not encrypted"
    print(f"Films: {counts.films}. Written to {options.pack}, {protection}.")
    if counts.missing:
        print(f"Films whose file was not at hand, so that only their records went: {counts.missing}.")
    return 0


def _import(register: Register, options: Namespace) -> int:
    counts = import_pack(register, options.pack, _passphrase(options.passphrase_file))
    print(f"New films: {counts.films}. New records: {counts.events}. Films deleted: {counts.deleted}.")
    back_up_daily(register)
    return 0


def _restore(register: Register, options: Namespace) -> int:
    backups = {backup.day.isoformat(): backup for backup in list_backups(register)}
    day = options.day or next(iter(backups), "")
    if day != NO_BACKUP and day not in backups:
        raise InputError(f"There is no such backup. Choose one of: {', '.join([*backups, NO_BACKUP])}.")
    restore(register, backups.get(day))
    print(f"Restored from backup: {day}. The file that it replaces is in {register.store.aside_folder}.")
    return 0


def _passphrase(file: Path | None) -> str | None:
    if file is None:
        return None
    try:
        first_line = file.read_text(encoding="utf-8-sig").partition("\n")[0]
    except UnicodeDecodeError as error:
        raise InputError(f"{file} is not UTF-8 text.") from error
    if not first_line.strip():
        raise InputError(f"The first line of {file} is empty. Put the passphrase there.")
    return first_line


def _print_headings(options: Namespace) -> None:
    if not options.json:
        print(COLUMNS.format(*HEADINGS))


def _print_film(film: FilmSummary, options: Namespace) -> None:
    origin = {"film": film.id, "file": film.file_name} if options.action == "add" else {}
    print(json.dumps(_as_json(film) | origin) if options.json else _as_line(film))


def _as_json(film: FilmSummary) -> dict[str, object]:
    return {
        "person": film.person,
        "name": film.name,
        "patient_id": film.patient_id,
        "age": film.age,
        "taken": film.taken.isoformat() if film.taken else None,
        "score": film.score,
        "verdict": film.verdict,
        "reads": [{"reader": read.reader, "label": read.label, "note": read.note} for read in film.labels],
        "test": film.test,
        "next_step": film.step,
    }


def _as_line(film: FilmSummary) -> str:
    age = "" if film.age is None else f"{round(film.age, 1):g}"
    score = "-" if film.score is None else f"{film.score:.1f}"
    who = (film.day.isoformat(), film.patient_id, film.name or film.file_name, age)
    line = COLUMNS.format(*who, score, film.verdict, film.test or "", film.step)
    return "".join(letter if letter.isprintable() else "?" for letter in line)
