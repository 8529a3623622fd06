"""Makes a site's profile from a table or from the register, and renews one for new models."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.calibration import Screening, calibrate
from tbreader.engine.scoring.calibration_needs import Tally, check_request
from tbreader.engine.scoring.calibration_result import Calibration
from tbreader.engine.scoring.profile_files import (
    Aim,
    LabelledFilm,
    Origin,
    check_new_name,
    free_name,
    profile_path,
    read_stored,
)
from tbreader.engine.scoring.profiles import DEFAULT, Profile, load_profile, save_profile
from tbreader.register.register import Register
from tbreader.research.labels.index import Case, labelled_films
from tbreader.research.site_films import Counter, SiteFilms, score_site
from tbreader.research.site_results import films_of_results, site_results

REFUSALS_SHOWN = 5


@dataclass(frozen=True)
class Offer:
    """A calibration, and what it was made from."""

    calibration: Calibration
    origin: Origin

    def save(self) -> Path:
        """Stores the profile, and returns its file. It is not yet active."""
        return save_profile(self.calibration.profile, self.origin)


def origin_of(table: Path | None, aim: Aim) -> Origin:
    """The films of a table or an NLM folder. Without one, the register's results."""
    if table is None:
        if aim.reference != "tb":
            raise InputError(tr("The register gives test results. To fit to readings, name a table of them."))
        return Origin(aim)
    cases = labelled_films(table, aim.reference)
    numbers = {patient: number for number, patient in enumerate(sorted({case.patient for case in cases}))}
    films = (
        LabelledFilm(str(case.path.absolute()), case.label(aim.reference), numbers[case.patient])
        for case in cases
    )
    return Origin(aim, tuple(films))


def adapt(name: str, origin: Origin, present: Profile, register: Register, counter: Counter) -> Offer:
    """Whatever can be refused without scoring a film is refused first. Nothing is saved."""
    check_new_name(name)
    films = _scored_films(origin, present, register, counter)
    screening = Screening(
        np.array([film.flagged for film in films.tested], bool), np.array(films.untested_flagged, bool)
    )
    shipped = load_profile(default_models(), DEFAULT)
    try:
        calibration = calibrate(name, present, shipped, films.population, screening, origin.aim)
    except InputError as error:
        raise InputError("\n".join([str(error), *_left_out(films)])) from error
    calibration.notes.extend(_left_out(films))
    return Offer(calibration, origin)


def renew(name: str, table: Path | None, register: Register, counter: Counter) -> Offer:
    """A profile for the present models, under a name of its own, so that the old one stays.

    It is made from `table`, or else the films that the old one remembers, or else the register.
    """
    if name == DEFAULT:
        raise InputError(tr("The default profile needs no renewing. Name one of this site's profiles."))
    origin = read_stored(profile_path(name)).origin
    shipped = load_profile(default_models(), DEFAULT)
    if table:
        origin = origin_of(table, origin.aim if origin else Aim())
    if origin:
        return adapt(free_name(name), origin, shipped, register, counter)
    try:
        return adapt(free_name(name), Origin(Aim()), shipped, register, counter)
    except InputError as error:
        cause = tr(
            "The profile '{name}' does not remember its films, and the register's results cannot renew it. "
            "Give the table that it was made from."
        )
        raise InputError(f"{cause.format(name=name)}\n{error}") from error


def _scored_films(origin: Origin, present: Profile, register: Register, counter: Counter) -> SiteFilms:
    if origin.films is None:
        results = site_results(register)
        check_request(results.tally(present), origin.aim.sensitivity)
        return films_of_results(register, results, present, counter)
    labels = [film.positive for film in origin.films]
    check_request(Tally(labels.count(True), labels.count(False)), origin.aim.sensitivity)
    cases = [Case(Path(film.path), tb=film.positive, patient=str(film.patient)) for film in origin.films]
    return score_site(cases, present, "tb", counter)


def _left_out(films: SiteFilms) -> list[str]:
    if not films.refusals:
        return []
    named = [
        tr("Left out {file}: {reason}").format(file=case.path.name, reason=reason)
        for case, reason in films.refusals[:REFUSALS_SHOWN]
    ]
    return [tr("Films that could not be scored: {count}.").format(count=len(films.refusals)), *named]
