"""`tbreader score`."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TypeVar

from tbreader.cli.starting import wait_for_networks
from tbreader.common.batch import WORTH_FORKING, run_batch
from tbreader.common.errors import InputError
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import Profile, load_profile
from tbreader.films.reading import find_films
from tbreader.reports.given import check_age
from tbreader.reports.results import REFUSED, Result, result_of
from tbreader.reports.score_table import ScoreTable, checksum_of

WORTH_PROGRESS = 20  # films; fewer are done before a bar could be read
LOGGED_PROGRESS_SECONDS = 10  # between updates, where standard error is no terminal

Outcome = TypeVar("Outcome")
Job = Callable[..., Result]


def run(options: Namespace) -> int:
    """Returns 1 if any film was refused. The register is neither read nor written."""
    if options.resume and not options.csv:
        raise InputError("--resume needs --csv: the table says which files are done.")
    check_age(options.age)
    if next(_films(options), None) is None:
        raise InputError(f"There are no films in {', '.join(map(str, options.paths))}.")
    profile = load_profile(default_models(), options.profile)
    job = partial(result_of, profile=profile, age=options.age, published=options.cavities == "published")
    if options.csv:
        return _write_table(job, profile, options)
    if not options.json:
        print(f"Model {profile.model}, profile {profile.name}, threshold {profile.threshold}")
        print(f"Score  {'Verdict':<19}  {'Next step':<13}  File")
    any_refused = False
    for result in _run_all(job, partial(_films, options), options):
        any_refused |= result["status"] == REFUSED
        print(json.dumps(result) if options.json else _line(result), flush=True)
    return int(any_refused)


def _write_table(job: Job, profile: Profile, options: Namespace) -> int:
    table = ScoreTable(options.csv, profile, options.resume)
    _check_paths(options.paths, every_one=table.has_content)
    checksum = partial(_checksum, options=f"{profile.digest} {options.age} {options.cavities}")

    def films(in_table: bool) -> Iterator[Path]:
        return (path for path in _films(options) if (str(path) in table.rows) == in_table)

    if table.rows:
        for file, found in _run_all(checksum, partial(films, in_table=True), options):
            if file in table.rows and table.rows[file].checksum != found:
                del table.rows[file]
    any_refused = any(row.status == REFUSED for row in table.rows.values())
    job_for_table = partial(_with_checksum, job=job, checksum=checksum)
    with closing(table):
        for result, found in _run_all(job_for_table, partial(films, in_table=False), options):
            any_refused |= result["status"] == REFUSED
            table.add(result, found)
            if options.json:
                print(json.dumps(result), flush=True)
    return int(any_refused)


def _films(options: Namespace) -> Iterator[Path]:
    return (path for path in find_films(options.paths) if path != options.csv)


def _check_paths(paths: list[Path], every_one: bool) -> None:
    """A mistyped path gets a row like any other bad file, but it must never cost an earlier table."""
    missing = [path for path in paths if not os.access(path, os.R_OK)]
    if missing and (every_one or len(missing) == len(paths)):
        raise InputError(f"{missing[0]} was not found, or cannot be read. No table was written or changed.")


def _checksum(film: Path, options: str, spare_core: bool = False) -> tuple[str, str]:
    return str(film), checksum_of(film, options)


def _with_checksum(
    film: Path, job: Job, checksum: Callable[[Path], tuple[str, str]], spare_core: bool
) -> tuple[Result, str]:
    """The checksum comes first, so that a file that changes meanwhile is done again on resuming."""
    _, found = checksum(film)
    return job(film, spare_core=spare_core), found


def _run_all(
    job: Callable[..., Outcome], films: Callable[[], Iterator[Path]], options: Namespace
) -> Iterator[Outcome]:
    """With a progress bar, unless the results themselves show the progress."""
    total = sum(1 for _ in films())
    if total >= WORTH_FORKING:
        wait_for_networks()
    outcomes = run_batch(job, films(), options.jobs, options.scheduler)
    prints_to_screen = sys.stdout.isatty() and (options.json or not options.csv)
    if total < WORTH_PROGRESS or prints_to_screen:
        return outcomes
    from tqdm import tqdm  # slow to import

    tqdm.monitor_interval = 0  # its thread would keep us from forking
    interval = 0.2 if sys.stderr.isatty() else LOGGED_PROGRESS_SECONDS
    return iter(tqdm(outcomes, total=total, unit="film", delay=1, mininterval=interval))


def _line(result: Result) -> str:
    score = "-" if result["score"] is None else f"{result['score']:.1f}"
    notes = [result["reason"] or "", *result["notices"]]
    notes += [f"Corrected: {correction.rstrip('.')}." for correction in result["corrections"]]
    line = f"{score:>5}  {result['verdict']:<19}  {result['next_step']:<13}  {result['file']}"
    line = f"{line}  {' '.join(filter(None, notes))}".rstrip()
    return "".join(letter if letter.isprintable() else "?" for letter in line)
