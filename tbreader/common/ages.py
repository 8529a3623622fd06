"""The one reader of ages, for headers, the window, the command line and tables.

Wherever the text leaves a choice, the younger age is taken: a child must never pass for an adult.
"""

import re
from contextlib import suppress
from datetime import date

from tbreader.common.codes import FilmCode
from tbreader.common.errors import InputError
from tbreader.common.text import folded

ADULT_YEARS = 15  # WHO recommends computer-aided reading from this age
OLDEST_YEARS = 120
INFANT_YEARS = 2  # below this, an age from a birth date keeps its fraction
DAYS_A_YEAR = 365.25
YEAR, MONTH, WEEK, DAY = 1.0, 1 / 12, 7 / DAYS_A_YEAR, 1 / DAYS_A_YEAR

# English, French, Spanish, Portuguese and Russian, as `_plain` leaves them.
_UNIT_WORDS = {
    YEAR: "y yr yrs yo year years a an ans annee annees ano anos г год года годика годик лет л",  # noqa: RUF001
    MONTH: "m mo mos mon mth mths mnth mnths month months mois mes meses м мес месяц месяца месяцев",
    WEEK: "w wk wks week weeks s sem semaine semaines semana semanas н нед неделя недели недель",
    DAY: "d day days j jour jours dia dias д дн день дня днеи сут сутки суток",
}
_UNITS = {word: years for years, words in _UNIT_WORDS.items() for word in words.split()}
# How each month's name begins, in the same languages.
_MONTH_STARTS = (
    "jan|ene|янв", "feb|fev|фев", "mar|мар", "apr|avr|abr|апр", "may|mai|ма[ия]", "jun|juin|июн",
    "jul|juil|июл", "aug|aou|ago|авг", "sep|set|сен", "oct|out|окт", "nov|ноя", "dec|dic|dez|дек",
)  # fmt: skip
_CLINICAL_FRACTIONS = {"12": "months", "52": "weeks", "7": "days", "365": "days"}  # 6/12 is six months
_HALF = re.compile(r"\b(?:and a half|et demie?|y medi[oa]|e mei[oa])$")
_FILLER = re.compile(r"\b(?:aged?|old|of|and|et|de|d'age|edad|idade|e|и)\b|(?<=[a-z] )y(?= \d)|[~+:]|^>=?")
_BIRTH_WORDS = re.compile(
    r"^(?:born|dob|b|nee?|nacid[oa]|nascid[oa])\b[.: ]*(?:(?:in|on|en|le|el|em) )?| ?г\.? ?р?\.?$"  # noqa: RUF001
)
_AMOUNT = re.compile(r"(\d*[.,]\d+|\d+) ?([^\W\d]*)[., ]*")
_THOUSANDS = re.compile(r"(?<![\d.,])\d{4}|[1-9][.,]\d00\b")  # 1.500 may be fifteen hundred
_YEAR_FIRST = re.compile(r"(\d{4})([-./ ]?)(\d\d?)\2(\d\d?)(?:[ t]00:00(?::00)?)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-./ ](\d\d?)[-./ ](\d{4})")
_YEAR_ALONE = re.compile(r"(?:\d\d?[-./])?(\d{4})(?:[-./]\d\d?|0000|\d\d00)?")


class UnreadableAge(InputError):
    """Something was given as an age, and it is not one."""

    def __init__(self, text: str) -> None:
        self.message = FilmCode.AGE_UNREADABLE(text=text)
        super().__init__(self.message.words())


def parse_age(text: str, on: date | None = None) -> float | None:
    """Years of age on a day (today, if none is given), or None for blank text.

    Takes `34`, `2,5`, `018M`, `9 YRS`, `18 mois`, `2 y 6 m`, `6/12`, a birth year or a birth date.
    Raises UnreadableAge for anything else.
    """
    plain = _plain(text)
    if not plain:
        return None
    years = _from_birth(_BIRTH_WORDS.sub("", plain), on or date.today())
    if years is None:
        years = _from_amounts(plain)
    if years is None or years > OLDEST_YEARS:
        raise UnreadableAge(text.strip())
    return years


def age_on(born: date, day: date) -> float:
    """Whole years since birth; for an infant, years with their fraction."""
    before_birthday = (day.month, day.day) < (born.month, born.day)
    years = day.year - born.year - before_birthday
    return float(years) if years >= INFANT_YEARS else (day - born).days / DAYS_A_YEAR


def _plain(text: str) -> str:
    """Folded, with one spelling for a half and for "years old"."""
    plain = folded(re.sub(r" ?(?:½|\b1/2\b(?!/))", ".5", text))
    return re.sub(r"y[/.]o\.?", "yo", plain)


def _from_birth(text: str, day: date) -> float | None:
    """The youngest age that a birth date or year allows; None if the text is neither."""
    if match := _YEAR_ALONE.fullmatch(text):
        year = int(match[1])
        if not 0 < year <= day.year:
            return None
        return age_on(min(date(year, 12, 31), day), day)
    readings = []
    if match := _YEAR_FIRST.fullmatch(_with_month_as_number(text)):
        if match[2] or len(text) == len("YYYYMMDD"):
            readings = [(match[1], match[3], match[4])]
    elif match := _YEAR_LAST.fullmatch(text):
        readings = [(match[3], match[2], match[1]), (match[3], match[1], match[2])]
    births = []
    for reading in readings:
        with suppress(ValueError):
            births.append(date(*map(int, reading)))
    return min((age_on(born, day) for born in births if born <= day), default=None)


def _with_month_as_number(text: str) -> str:
    """`2 June 2010` or `June 2, 2010` as `2010-6-2`. Other text stays as it is."""
    numbers = re.findall(r"\d+", text)
    if len(numbers) != 2:
        return text
    day, year = numbers
    for month, start in enumerate(_MONTH_STARTS, 1):
        if re.search(rf"(?<![^\W\d])(?:{start})", text):
            return f"{year}-{month}-{day}"
    return text


def _from_amounts(text: str) -> float | None:
    """The sum of amounts in falling units, such as `2 years 6 months`; None if the text is not that."""
    for denominator, unit in _CLINICAL_FRACTIONS.items():
        text = re.sub(rf"(?<![\d/])(\d+) ?/ ?{denominator}(?![\d/])", rf"\1{unit}", text)
    text, halves = _HALF.subn("", text)
    text = " ".join(_FILLER.sub(" ", text).split())
    amounts = _AMOUNT.findall(text)
    if not amounts or _AMOUNT.sub("", text) or _THOUSANDS.search(text):
        return None
    years, last_unit = 0.0, float("inf")
    for number, word in amounts:
        size = _UNITS.get(word or "years")
        if size is None or size >= last_unit:
            return None
        years += float(number.replace(",", ".")) * size
        last_unit = size
    return years + halves * last_unit / 2
