"""A DICOM header's values, and what they say about the exposure and the geometry."""

import math
import re

from pydicom import Dataset, uid
from pydicom.multival import MultiValue

Key = str | tuple[int, int]  # a keyword, or a group and an element

PLAUSIBLE_ASPECT = (0.4, 2.5)
# The directions of the rows and columns in the mirror images of the usual view, which is L and F.
MIRRORED_DIRECTIONS = {("R", "F"), ("L", "H"), ("F", "L"), ("H", "R")}
AP_VIEW_CODES = ("399348003", "R-10206")  # SNOMED's antero-posterior, now and formerly
AP_WORDS = re.compile(r"(?<![A-Z])(?:A[-./]?P|ANTERO.?POSTERIOR)(?![A-Z])")
PA_WORDS = re.compile(r"(?<![A-Z])(?:P[-./]?A|POSTERO.?ANTERIOR)(?![A-Z])")


def _values(dataset: Dataset, key: Key) -> list[object]:
    value = dataset[key].value if key in dataset else None
    if value is None:
        return []
    return list(value) if isinstance(value, MultiValue | list) else [value]


def numbers(dataset: Dataset, key: Key) -> list[float]:
    """An element's values; none if it is absent or any is not a finite number."""
    try:
        values = [float(value) for value in _values(dataset, key)]  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return []
    return values if all(map(math.isfinite, values)) else []


def number(dataset: Dataset, key: Key, absent: float = 0) -> float:
    """The first of `numbers`."""
    return next(iter(numbers(dataset, key)), absent)


def text(dataset: Dataset, key: Key) -> str:
    """An element as it was written, without padding; empty if it is absent."""
    return "\\".join(map(str, _values(dataset, key))).strip()


def words(dataset: Dataset, key: Key) -> list[str]:
    """A code string's values, in capitals."""
    return text(dataset, key).upper().replace("\\", " ").split()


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


def is_mirrored(dataset: Dataset) -> bool:
    """Whether Patient Orientation says that no rotation brings the pixels to the usual view."""
    return tuple(direction[0] for direction in words(dataset, "PatientOrientation")) in MIRRORED_DIRECTIONS


def is_unprocessed(dataset: Dataset) -> bool:
    """Whether the pixels are the detector's, not yet made fit to look at."""
    by_class = text(dataset, "SOPClassUID") == uid.DigitalXRayImageStorageForProcessing
    return by_class or "PROCESSING" in words(dataset, "PresentationIntentType")


def is_ap_view(dataset: Dataset) -> bool:
    """By the first of View Position, the view's code and the descriptions that names one direction."""
    views = dataset.get("ViewCodeSequence") or ()
    coded = [
        "AP" if text(view, "CodeValue") in AP_VIEW_CODES else text(view, "CodeMeaning") for view in views
    ]
    described = [text(dataset, keyword) for keyword in ("SeriesDescription", "ProtocolName")]
    for statement in (text(dataset, "ViewPosition"), *coded, *described):
        says_ap = bool(AP_WORDS.search(statement.upper()))
        says_pa = bool(PA_WORDS.search(statement.upper()))
        if says_ap != says_pa:
            return says_ap
    return False


def unit_name(dataset: Dataset) -> str:
    """The X-ray unit's make and model, and its station name or serial number."""
    station = text(dataset, "StationName") or text(dataset, "DeviceSerialNumber")
    parts = (text(dataset, "Manufacturer"), text(dataset, "ManufacturerModelName"), station)
    return " ".join(dict.fromkeys(part for part in parts if part))
