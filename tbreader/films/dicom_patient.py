"""What a DICOM header says about the patient."""

import re
from contextlib import suppress
from datetime import date

from pydicom import Dataset

from tbreader.common.ages import ADULT_YEARS, UnreadableAge, parse_age
from tbreader.films.dicom_header import text, words
from tbreader.films.film import Identity

DATE_KEYWORDS = ("StudyDate", "AcquisitionDate", "ContentDate", "SeriesDate", "AcquisitionDateTime")
YEAR = re.compile(r"^(?:19|20)\d\d|(?:19|20)\d\d$")
# What units write when nobody typed a birth date: zeros, or a day in the year 1901 or before.
NO_BIRTH_DATE = re.compile(r"[0./ -]*|(?:0001|1[78]\d\d|190[01])[-.]?\d\d[-.]?\d\d")
SEXES = {"M": "M", "MALE": "M", "F": "F", "FEMALE": "F", "O": "O"}
DEFAULT_CHARACTER_SETS = ("", "ISO_IR 6", "ISO_IR 100")


def identity(dataset: Dataset) -> Identity:
    """The patient, and the day on which the film was taken."""
    taken = next(filter(None, (_date(dataset, keyword) for keyword in DATE_KEYWORDS)), None)
    family, *others = _written(dataset, "PatientName").strip("=").split("=")[0].split("^")
    given = " ".join(part.strip() for part in others if part.strip())
    has_birth_date = not NO_BIRTH_DATE.fullmatch(text(dataset, "PatientBirthDate"))
    statements = [_written(dataset, "PatientAge")]
    if has_birth_date:
        statements.append(text(dataset, "PatientBirthDate"))
    age, unreadable_age = _age(statements, _day_for_age(dataset, taken))
    return Identity(
        name=", ".join(part for part in (family.strip(), given) if part),
        patient_id=_written(dataset, "PatientID"),
        sex=SEXES.get("".join(words(dataset, "PatientSex")), ""),
        born=_date(dataset, "PatientBirthDate") if has_birth_date else None,
        taken=taken,
        age=age,
        unreadable_age=unreadable_age,
    )


def _written(dataset: Dataset, keyword: str) -> str:
    """An element's text, read as UTF-8 where it is that and the header does not say so."""
    value = text(dataset, keyword)
    if keyword == "PatientAge" or text(dataset, "SpecificCharacterSet") in DEFAULT_CHARACTER_SETS:
        with suppress(UnicodeError):  # then it is the Latin-1 that it was read as
            return value.encode("latin-1").decode("utf-8")
    return value


def _date(dataset: Dataset, keyword: str) -> date | None:
    try:
        return date.fromisoformat(re.sub(r"[./-]", "", text(dataset, keyword))[: len("YYYYMMDD")])
    except ValueError:
        return None


def _day_for_age(dataset: Dataset, taken: date | None) -> date:
    """The earliest day that the header allows, so that a wrong or untidy date never ages a child."""
    days = [date.today()]
    if taken:
        days.append(taken)
    else:
        years = [year for keyword in DATE_KEYWORDS for year in YEAR.findall(text(dataset, keyword))]
        days.extend(date(int(year), 1, 1) for year in years)
    return min(days)


def _age(statements: list[str], day: date) -> tuple[float | None, str]:
    """The youngest age stated, and any statement that cannot be read. Beside such a one, nobody is adult."""
    ages, unreadable = [], ""
    for statement in statements:
        try:
            ages.append(parse_age(statement, day))
        except UnreadableAge:
            unreadable = statement
    youngest = min((age for age in ages if age is not None), default=None)
    if unreadable and youngest is not None and youngest >= ADULT_YEARS:
        return None, unreadable
    return youngest, unreadable
