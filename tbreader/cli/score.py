"""`tbreader score`."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from tqdm import tqdm

from tbreader.common.batch import run_batch
from tbreader.common.errors import InputError
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import load_profile
from tbreader.exchange.score_table import ScoreTable
from tbreader.films.reading import find_films
from tbreader.reports.results import REFUSED, Result, result_of


def _line(result: Result) -> str:
    score = "-" if result["score"] is None else f"{result['score']:.1f}"
    name = "".join(letter if letter.isprintable() else "?" for letter in result["file"])
    notes = [
        result["reason"] or "",
        *(f"Corrected: {fix}." for fix in result["corrections"]),
        *result["notices"],
    ]
    return f"{score:>5}  {result['verdict']:<19}  {name}  {' '.join(filter(None, notes))}".rstrip()


def run(options: Namespace) -> int:
    if options.resume and not options.csv:
        raise InputError("--resume needs --csv: the table says which files are done.")
    if next(find_films(options.paths), None) is None:
        raise InputError(f"There are no films in {', '.join(map(str, options.paths))}.")
    profile = load_profile(default_models(), options.profile)
    job = partial(result_of, profile=profile, age=options.age, published=options.cavities == "published")
    as_table = not options.json and not options.csv
    with ExitStack() as stack:
        table = (
            stack.enter_context(closing(ScoreTable(options.csv, profile, options.resume)))
            if options.csv
            else None
        )
        done = table.statuses if table else {}

        def films() -> Iterator[Path]:
            return (
                path
                for path in find_films(options.paths)
                if ScoreTable.key(path) not in done and path != options.csv
            )

        if as_table:
            print(f"Model {profile.model}, profile {profile.name}, threshold {profile.threshold}")
            print(f"Score  {'Verdict':<19}  File")
        any_refused, total = REFUSED in done.values(), sum(1 for _ in films())
        results = run_batch(job, films(), options.jobs, options.scheduler)
        for result in tqdm(
            results, total=total, unit="film", delay=1, mininterval=0.2 if sys.stderr.isatty() else 10
        ):
            any_refused |= result["status"] == REFUSED
            if table:
                table.add(result)
            if options.json or as_table:
                with tqdm.external_write_mode(nolock=True) if sys.stdout.isatty() else ExitStack():
                    print(json.dumps(result) if options.json else _line(result), flush=True)
    return int(any_refused)
