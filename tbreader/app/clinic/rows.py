"""A page of the lists, in words."""

from dataclasses import dataclass
from datetime import date

from tbreader.app.clinic.lists import ROWS, Listing, Page, View
from tbreader.app.preferences import Preferences
from tbreader.common.language import mark, tr
from tbreader.register.lists import Todo
from tbreader.register.summary import FilmSummary
from tbreader.register.verdicts import Step, Verdict, step_words
from tbreader.reports import words

VIEW_TITLES: dict[View, str] = {
    Listing.TODAY: mark("Today's queue"),
    Todo.NOT_TESTED: mark("Flagged, not tested"),
    Todo.AWAITED: mark("Result awaited"),
    Todo.NOT_TREATED: mark("Positive, not on treatment"),
    Todo.CLINICIAN: mark("Waiting for a clinician"),
    Listing.MATCHES: mark("May be the same person"),
}


@dataclass(frozen=True)
class Row:
    """A person, or without a film a heading."""

    lines: tuple[str, ...]
    film_id: str | None = None
    verdict: Verdict | None = None


def rows_of(page: Page, preferences: Preferences) -> list[Row]:
    """Today's queue is parted into those who wait and those who are done."""
    if page.view is Listing.TODAY:
        waiting = [film for film in page.rows if film.waiting]
        done = [film for film in page.rows if not film.waiting]
        return [
            Row((tr("Waiting: {count}").format(count=page.counts[Listing.TODAY]),)),
            *(person_row(film, preferences) for film in waiting),
            Row((tr("Done today: {count}").format(count=len(done)),)),
            *(person_row(film, preferences) for film in done),
        ]
    rows = [person_row(film, preferences, with_phone=page.view is not None) for film in page.rows]
    if len(rows) == ROWS:
        rows.append(Row((tr("Search to find more."),)))
    return rows if rows or not page.counts else [Row((tr("Nobody"),))]


def marking_unsaved(rows: list[Row], film_ids: set[str]) -> list[Row]:
    """A next step that a change still has to reach is not shown."""
    unsaved = tr("Not saved yet")
    return [Row((*row.lines[:2], unsaved), row.film_id) if row.film_id in film_ids else row for row in rows]


def person_row(film: FilmSummary, preferences: Preferences, with_phone: bool = False) -> Row:
    """Their name, what tells them from a namesake, and their next step unless reading is blind."""
    is_today = film.day == film.arrived.date() == date.today()
    when = f"{film.arrived.astimezone():%H:%M}" if is_today else words.date_words(film.day)
    if preferences.hide_identity:
        name, particulars = tr("Identity hidden"), when
    else:
        name = film.name or film.file_name or tr("Name not given")
        age = "" if film.age is None else words.age_words(film.age)
        particulars = words.joined(film.patient_id, film.phone if with_phone else "", age, when)
    if preferences.blind:
        return Row((name, particulars), film.id)
    verdict = None if film.step is Step.WAIT else film.verdict
    return Row((name, particulars, step_words(film.step)), film.id, verdict)
