"""Putting together who someone is, from several headers and what staff typed."""

from datetime import timedelta

from tbreader.common.ages import DAYS_A_YEAR
from tbreader.register.records import Details, FilmRecord

EPISODE = timedelta(days=90)  # films this close together belong to one bout of illness


def header_details(film: FilmRecord) -> Details:
    """Who the film's own file says it is of."""
    header = film.header
    return Details(header.patient_id, header.name, header.sex, header.born, header.age)


def first_given(sources: list[Details]) -> Details:
    """Each field from the first source that has it. The age is left out, since it depends on the day."""
    return Details(
        patient_id=next((source.patient_id for source in sources if source.patient_id), ""),
        name=next((source.name for source in sources if source.name), ""),
        sex=next((source.sex for source in sources if source.sex), ""),
        born=next((source.born for source in sources if source.born), None),
        phone=next((source.phone for source in sources if source.phone), ""),
    )


def age_after(age: float, interval: timedelta) -> float:
    """The least that an age can be after an interval, which may be negative."""
    if abs(interval) <= EPISODE:
        return age
    return max(age + interval.days // DAYS_A_YEAR, 0.0)


def on_one_line(details: Details) -> str:
    """The name, ID and birth date, for a warning."""
    parts = (details.name, details.patient_id, details.born.isoformat() if details.born else "")
    return ", ".join(part for part in parts if part)
