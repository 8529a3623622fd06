# ruff: noqa: RUF001
"""The dates on a lab's sheet, and whether their day or their month comes first."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, timedelta
from enum import StrEnum

from tbreader.common.text import folded

SAMPLE_BEFORE_FILM = timedelta(days=3)  # sputum may be taken a little before the X-ray
SOON_AFTER_FILM = timedelta(days=21)
LONG_AFTER_FILM = timedelta(days=42)
EXCEL_EPOCH = date(1899, 12, 30)
CENTURY = 2000

# How each month's name starts in our five languages.
_MONTHS = (
    "jan|ene|янв",
    "feb|fev|фев",
    "mar|мар",
    "apr|avr|abr|апр",
    "may|mai|ма[ия]",
    "jun|juin|июн",
    "jul|juil|июл",
    "aug|aou|ago|авг",
    "sep|set|сен",
    "oct|out|окт",
    "nov|ноя",
    "dec|dic|dez|дек",
)
_TIME = re.compile(r"[t ,]+\d\d?[:h]\d\d.*$")
_NOISE = re.compile(r"(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:de|del|of)\b|(?<![^\d ])г(?:ода)?\.?$")
_PARTS = re.compile(r"\d+|[^\W\d]+")
_SERIAL = re.compile(r"([345]\d{4})(?:[.,]\d+)?")  # a date cell that lost its format
_COMPACT = re.compile(r"(20\d\d)(\d\d)(\d\d)")


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


Readings = dict[DateOrder, date]  # the day that a cell means under each order that can read it


def read_date(text: str) -> Readings:
    """Empty if the text is no date. `2024-05-07` and `7 May 2024` mean the same under both orders."""
    plain = _NOISE.sub("", _TIME.sub("", folded(text)))
    if serial := _SERIAL.fullmatch(plain):
        return dict.fromkeys(DateOrder, EXCEL_EPOCH + timedelta(days=int(serial[1])))
    compact = _COMPACT.fullmatch(plain)
    parts = list(compact.groups()) if compact else _PARTS.findall(plain)
    if len(parts) != len(("day", "month", "year")):
        return {}
    first, second, third = parts
    if len(first) == len("2024") and first.isdecimal():
        day_first = month_first = (first, second, third)
    elif not second.isdecimal():
        day_first = month_first = (third, second, first)
    elif not first.isdecimal():
        day_first = month_first = (third, first, second)
    else:
        day_first, month_first = (third, second, first), (third, first, second)
    readings = {DateOrder.DAY_FIRST: _day(*day_first), DateOrder.MONTH_FIRST: _day(*month_first)}
    return {order: day for order, day in readings.items() if day}


def is_ambiguous(readings: Readings) -> bool:
    """Whether the order matters, as in 07/05/2024."""
    return len(set(readings.values())) > 1


def day_under(order: DateOrder | None, readings: Readings) -> date | None:
    """None if the order cannot read the date, or if there is no order and the date needs one."""
    if order:
        return readings.get(order)
    return None if is_ambiguous(readings) else next(iter(readings.values()), None)


def orders_shown(column: Iterable[Readings]) -> set[DateOrder]:
    """The orders that some date needs, as 13/05/2024 needs the day first."""
    return {order for readings in column if len(readings) == 1 for order in readings}


def order_shown_by_films(readings: Readings, film_days: Sequence[date], today: date) -> DateOrder | None:
    """The order under which an ambiguous date follows one of the person's films, if only one fits."""
    waits = {order: _wait(day, film_days) for order, day in readings.items() if day <= today}
    if len(waits) == 1:
        ((order, wait),) = waits.items()
        return order if wait is not None or not film_days else None
    possible = sorted((wait, order) for order, wait in waits.items() if wait is not None)
    if len(possible) == 1:
        return possible[0][1]
    if possible and possible[0][0] <= SOON_AFTER_FILM and possible[1][0] >= LONG_AFTER_FILM:
        return possible[0][1]
    return None


def _wait(day: date, film_days: Sequence[date]) -> timedelta | None:
    """The time since the last film. None if the day is before them all."""
    return min((day - film for film in film_days if day >= film - SAMPLE_BEFORE_FILM), default=None)


def _day(year: str, month: str, day: str) -> date | None:
    named = [number for number, start in enumerate(_MONTHS, 1) if re.match(start, month)]
    with suppress(ValueError, OverflowError):
        full_year = int(year) + CENTURY if len(year) == len("24") else int(year)
        if full_year >= CENTURY:
            return date(full_year, named[0] if named else int(month), int(day))
    return None
