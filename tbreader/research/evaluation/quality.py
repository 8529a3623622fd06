"""How many poor pictures and children the picture check notices, and how many good films it withholds."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle

import numpy as np

from tbreader.common.ages import ADULT_YEARS
from tbreader.common.batch import run_batch
from tbreader.common.codes import PictureCode
from tbreader.common.errors import RefusedFilm
from tbreader.common.messages import Message
from tbreader.engine.anatomy.chest import Anatomy, find_anatomy
from tbreader.engine.assessing import assess_film
from tbreader.engine.networks import default_models
from tbreader.engine.quality.check import checked_picture
from tbreader.engine.quality.doubts import picture_doubts
from tbreader.engine.scoring.profiles import Profile
from tbreader.films.film import Film
from tbreader.films.reading import read_film
from tbreader.research.evaluation.markdown import NOTHING, table
from tbreader.research.evaluation.quality_faults import FAULTS, as_film
from tbreader.research.labels.check_films import is_toddler
from tbreader.research.labels.index import Case

AGE_BANDS = {"under 5": 5, "5 to 9": 10, "10 to 14": ADULT_YEARS, "15 to 17": 18, "18 to 24": 25}
TODDLERS = "1 to 5"
OLDER = "25 or more, or not given"


@dataclass(frozen=True)
class Spoilt:
    """What became of one spoilt copy of a film."""

    fault: str
    reasons: tuple[Message, ...]  # its doubts, or its refusal
    refused: bool
    cleared: bool  # nothing was noticed, and the score is under the threshold


@dataclass(frozen=True)
class Checked:
    """What the check made of one film, and of its spoilt copy."""

    case: Case
    reasons: tuple[Message, ...]
    spoilt: Spoilt | None


def _reasons(film: Film) -> tuple[tuple[Message, ...], Anatomy | None]:
    """The film's doubts and anatomy, or its refusal and None."""
    models = default_models()
    try:
        checked = checked_picture(film, models)
    except RefusedFilm as refusal:
        return (refusal.message,), None
    anatomy = find_anatomy(checked.picture, models)
    return picture_doubts(checked, anatomy), anatomy


def _spoilt(fault: str, case: Case, plain: Anatomy, profile: Profile) -> Spoilt:
    rng = np.random.default_rng(zlib.crc32(f"{case.path.name} {fault}".encode()))
    film = as_film(FAULTS[fault].spoil(rng, plain.picture.pixels, plain.lung_box(plain.picture)))
    reasons, anatomy = _reasons(film)
    lasting = [reason for reason in reasons if not reason.matches(PictureCode.LOOKS_LIKE_CHILD)]
    cleared = not lasting and not assess_film(film, profile).flagged
    return Spoilt(fault, tuple(lasting), refused=anatomy is None, cleared=cleared)


def _check(item: tuple[Case, str], profile: Profile, spare_core: bool) -> Checked:
    case, fault = item
    try:
        film = read_film(case.path)
    except RefusedFilm as refusal:
        return Checked(case, (refusal.message,), None)
    reasons, anatomy = _reasons(film)
    if anatomy is None or reasons:
        return Checked(case, reasons, None)
    return Checked(case, reasons, _spoilt(fault, case, anatomy, profile))


def _age_band(case: Case) -> str:
    if is_toddler(case):
        return TODDLERS
    if case.age is None:
        return OLDER
    return next((band for band, end in AGE_BANDS.items() if case.age < end), OLDER)


def _share(found: Sequence[bool]) -> str:
    return f"{sum(found)} of {len(found)} ({np.mean(found):.1%})" if found else NOTHING


def _good_films_table(films: list[Checked]) -> str:
    normal = [film for film in films if film.case.abnormal is False and not is_toddler(film.case)]
    adults = [film for film in normal if film.case.age is None or film.case.age >= ADULT_YEARS]
    sources = sorted({film.case.source for film in adults})
    groups = {source: [film for film in adults if film.case.source == source] for source in sources}
    rows = []
    for name, group in (groups | {"all": adults}).items():
        codes = Counter(reason.code.partition(".")[2] for film in group for reason in film.reasons)
        causes = ", ".join(f"{code} {count}" for code, count in codes.most_common())
        rows.append((name, _share([bool(film.reasons) for film in group]), causes or NOTHING))
    return table(
        "Adults' normal films withheld by the picture check", ("Source", "Withheld", "Reasons"), rows
    )


def _spoilt_table(films: list[Checked]) -> str:
    copies = [film.spoilt for film in films if film.spoilt]
    groups = {fault: [copy for copy in copies if copy.fault == fault] for fault in FAULTS} | {"all": copies}
    rows = [
        (
            name,
            len(group),
            sum(bool(copy.reasons) for copy in group),
            sum(any(reason.matches(*FAULTS[copy.fault].causes) for reason in copy.reasons) for copy in group),
            sum(copy.refused for copy in group),
            sum(copy.cleared for copy in group),
        )
        for name, group in groups.items()
        if group
    ]
    header = ("Fault", "n", "Noticed", "Right cause", "Refused", "Cleared")
    return table("Films spoilt in ways that the check never trained on", header, rows)


def _children_table(films: list[Checked]) -> str:
    sources = sorted({film.case.source for film in films})
    found: dict[tuple[str, str], list[bool]] = {}
    for film in films:
        childlike = any(reason.matches(PictureCode.LOOKS_LIKE_CHILD) for reason in film.reasons)
        found.setdefault((_age_band(film.case), film.case.source), []).append(childlike)
    rows = [
        (band, source, _share(found[band, source]))
        for band in (TODDLERS, *AGE_BANDS, OLDER)
        for source in sources
        if (band, source) in found
    ]
    return table("Chests that look like a child's", ("Age", "Source", "Look like a child's"), rows)


def quality_tables(cases: list[Case], profile: Profile, jobs: int | None = None) -> str:
    """Markdown tables for these films. Each film with no doubt is spoilt too, by the next fault in turn."""
    films = list(run_batch(partial(_check, profile=profile), zip(cases, cycle(FAULTS)), jobs))
    return _good_films_table(films) + _spoilt_table(films) + _children_table(films)
