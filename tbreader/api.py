"""The Python interface. It does what `tbreader score` does."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from tbreader.common.batch import run_batch
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import load_profile
from tbreader.films.reading import find_films
from tbreader.reports.given import GivenAge, check_age
from tbreader.reports.results import Result, result_of

PathLike = str | os.PathLike[str]


def score_file(path: PathLike, *, profile: str | None = None, age: GivenAge = None) -> Result:
    """One film's result. A file that cannot be scored gives the status "refused", not an error.

    `age` is years, or text such as "18 months". One that is no age raises InputError.
    """
    check_age(age)
    return result_of(Path(path), load_profile(default_models(), profile), age, spare_core=True)


def score(
    paths: PathLike | Iterable[PathLike],
    *,
    profile: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Result]:
    """The results of files, and of the films under folders, in order, as they are ready."""
    named = [paths] if isinstance(paths, str | os.PathLike) else paths
    job = partial(result_of, profile=load_profile(default_models(), profile))
    return run_batch(job, find_films(map(Path, named)), jobs, scheduler)
