"""The work of `tbreader register add`."""

import sys
from functools import partial
from pathlib import Path

from tbreader.common.batch import run_batch
from tbreader.common.errors import InputError, RefusedFilm
from tbreader.engine.assessing import assess_film, refused
from tbreader.engine.assessment import Assessment
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import Profile, load_profile
from tbreader.films.reading import find_films, read_film
from tbreader.register.records import Source
from tbreader.register.register import Register
from tbreader.register.replay import is_provisional


def add_and_score(register: Register, paths: list[Path], profile_name: str | None) -> tuple[list[str], bool]:
    """Returns the films' IDs, and whether every file could be opened.

    All are registered before any is scored, so a run that is broken off is finished by the next.
    """
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} was not found. Nothing was added.")
    if next(find_films(paths), None) is None:
        raise InputError(f"There are no films in {', '.join(map(str, paths))}.")
    profile = load_profile(default_models(), profile_name)

    needs_score: dict[str, bool] = {}
    all_opened = True
    for path in find_films(paths):
        try:
            case = register.films.add(path, Source.COMMAND)
        except RefusedFilm as refusal:
            print(f"tbreader: {path}: {refusal}", file=sys.stderr)
            all_opened = False
            continue
        if case:
            needs_score[case.film.id] = all(map(is_provisional, case.film.assessments))
    wanted = [film_id for film_id, needed in needs_score.items() if needed]
    _score(register, list(dict.fromkeys(wanted + register.films.unscored())), profile)
    return list(needs_score), all_opened


def _score(register: Register, film_ids: list[str], profile: Profile) -> None:
    files = {
        film.id: path for film in register.lists.with_ids(film_ids) if (path := register.films.path(film))
    }
    assessments = run_batch(partial(_assess, profile=profile), files.values())
    for (film_id, path), assessment in zip(files.items(), assessments, strict=True):
        case = register.films.record_assessment(film_id, assessment)
        if assessment.refusal:
            print(f"tbreader: {case.film.file_name or path}: {assessment.refusal.words()}", file=sys.stderr)


def _assess(path: Path, profile: Profile, spare_core: bool) -> Assessment:
    try:
        film = read_film(path, for_analysis=True)
    except RefusedFilm as refusal:
        return refused(refusal.message, profile)
    return assess_film(film, profile)
