"""What a DICOM header says about the patient and the geometry. Unusable values count as absent."""

import math
import re
from datetime import date

from pydicom import Dataset
from pydicom.multival import MultiValue

from tbreader.films.film import Identity

YEARS_IN = {"Y": 1.0, "": 1.0, "M": 1 / 12, "W": 7 / 365.25, "D": 1 / 365.25}
PLAUSIBLE_ASPECT = (0.4, 2.5)


def numbers(dataset: Dataset, keyword: str) -> list[float]:
    try:
        value = dataset.get(keyword)
        values = [float(item) for item in (value if isinstance(value, MultiValue | list) else [value])]
    except (TypeError, ValueError):
        return []
    return values if all(map(math.isfinite, values)) else []


def text(dataset: Dataset, keyword: str) -> str:
    return str(dataset.get(keyword) or "").strip()


def _date(dataset: Dataset, keyword: str) -> date | None:
    try:
        return date.fromisoformat(text(dataset, keyword).replace(".", ""))
    except ValueError:
        return None


def _age(dataset: Dataset, born: date | None, taken: date | None) -> float | None:
    """Where the stated age and the dates disagree, the younger is the safer."""
    ages = []
    if stated := re.fullmatch(r"(\d{1,3}) ?([YMWD]?)", text(dataset, "PatientAge").upper()):
        ages.append(int(stated[1]) * YEARS_IN[stated[2]])
    day = taken or date.today()
    if born and born <= day:
        ages.append(day.year - born.year - ((day.month, day.day) < (born.month, born.day)))
    return min(ages, default=None)


def identity(dataset: Dataset) -> Identity:
    born = _date(dataset, "PatientBirthDate")
    taken = _date(dataset, "StudyDate") or _date(dataset, "AcquisitionDate") or _date(dataset, "ContentDate")
    family, *others = text(dataset, "PatientName").strip("=").split("=")[0].split("^")
    name = ", ".join(part for part in (family, " ".join(others).strip()) if part)
    patient_id, sex = text(dataset, "PatientID"), text(dataset, "PatientSex")
    return Identity(name, patient_id, sex, born, taken, _age(dataset, born, taken))


def _pair(dataset: Dataset, keyword: str) -> tuple[float, float] | None:
    """DICOM gives the distance between rows first; this returns (x, y)."""
    values = numbers(dataset, keyword)
    if len(values) != 2 or min(values) <= 0:
        return None
    y, x = values
    return (x, y) if PLAUSIBLE_ASPECT[0] <= y / x <= PLAUSIBLE_ASPECT[1] else None


def geometry(dataset: Dataset) -> tuple[tuple[float, float] | None, float]:
    """The pixel spacing in mm, and a pixel's height over its width."""
    spacing = _pair(dataset, "PixelSpacing") or _pair(dataset, "ImagerPixelSpacing")
    x, y = spacing or _pair(dataset, "PixelAspectRatio") or (1, 1)
    return spacing, y / x
