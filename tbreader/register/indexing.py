"""Keeps the `films` and `people` tables, which lists and searches read, in step with the history."""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from sqlite3 import Connection

from tbreader.common.ages import ADULT_YEARS
from tbreader.register.candidates import candidates_for, match_flags
from tbreader.register.case import Case, Person
from tbreader.register.details import header_details
from tbreader.register.events import encode
from tbreader.register.loading import load_films, load_history
from tbreader.register.matching import id_key, name_key, words_of
from tbreader.register.records import Source
from tbreader.register.replay import is_migrated, replay
from tbreader.register.summary import FilmSummary, summarise
from tbreader.register.verdicts import Step, Verdict


class Todo(StrEnum):
    NOT_TESTED = "not_tested"
    AWAITED = "awaited"
    NOT_TREATED = "not_treated"
    CLINICIAN = "clinician"


_TODO_OF_STEP = {Step.TEST: Todo.NOT_TESTED, Step.AWAIT_RESULT: Todo.AWAITED, Step.TREAT: Todo.NOT_TREATED}
_CLINICIANS_STEPS = (Step.CLINICIAN, Step.FOLLOW_UP, Step.CHECK_DETAILS, Step.OTHER_PICTURE, Step.RETAKE)
_MATCH_COLUMNS = "id_key, name_key, born, concern, films"


def index_films(database: Connection, film_ids: Iterable[str]) -> set[str]:
    """Indexes films whose history has changed. Returns the people whose they were, or now are."""
    people: set[str] = set()
    for film_id in film_ids:
        people.update(row[0] for row in database.execute("SELECT person FROM films WHERE id = ?", (film_id,)))
        database.execute("DELETE FROM films WHERE id = ?", (film_id,))
        database.execute("DELETE FROM apart WHERE film = ?", (film_id,))
        if film := replay(load_history(database, film_id)):
            database.execute("INSERT INTO films (id, person) VALUES (?, ?)", (film_id, film.person))
            database.executemany("INSERT INTO apart VALUES (?, ?)", ((film_id, f) for f in film.apart_from))
            people.add(film.person)
    # A person's films can be loaded only now that each of them is where it belongs.
    neighbours: set[str] = set()
    for person_id in people:
        neighbours |= _index_person(database, person_id)
    for person_id in neighbours:
        flags = database.execute("SELECT has_match, doubtful_match FROM people WHERE id = ?", (person_id,))
        if flags.fetchone() not in (None, match_flags(database, person_id)):
            _index_person(database, person_id)
    return people


def _index_person(database: Connection, person_id: str) -> set[str]:
    """Returns the people whose possible matches this may have changed."""
    matched_by = f"SELECT {_MATCH_COLUMNS} FROM people WHERE id = ?"
    before = database.execute(matched_by, (person_id,)).fetchone()
    neighbours = set(candidates_for(database, person_id)) if before else set()
    database.execute("DELETE FROM people WHERE id = ?", (person_id,))
    films = load_films(database, person_id)
    if not films:
        return neighbours
    person = Person(person_id, films)
    cases = [Case(film, person) for film in films]
    details = cases[-1].details
    born = details.born.isoformat() if details.born else None
    keys = (id_key(details.patient_id) or None, name_key(details.name) or None, born)
    now = (*keys, _gives_concern(cases[-1]), len(films))
    database.execute(
        f"INSERT INTO people (id, {_MATCH_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)", (person_id, *now)
    )

    has_match, doubtful_match = match_flags(database, person_id)
    if has_match:
        person = replace(person, has_match=has_match, doubtful_match=doubtful_match)
        cases = [Case(film, person) for film in films]
    _write_person(database, person, [_write_film(database, case) for case in cases])
    if now == before:
        return set()
    return neighbours.union(candidates_for(database, person_id)) if has_match else neighbours


def _gives_concern(case: Case) -> bool:
    """Whether another film would not be cleared if it turned out to be this person's."""
    answer, details = case.answer, case.details
    is_child = details.age is not None and details.age < ADULT_YEARS
    is_ill = answer.verdict is Verdict.ABNORMAL or answer.step in (Step.TREAT, Step.CONTINUE_TREATMENT)
    return is_child or details.age_unreadable or is_ill or answer.needs_test


def _identity_key(case: Case) -> str | None:
    """Equal for films that are one person's beyond doubt. Typed details in dispute do not count."""
    details = header_details(case.film) if case.identity_conflict else case.details
    name = " ".join(sorted(words_of(details.name)))  # beside a real ID, even "Anonymous" will do
    parts = (id_key(details.patient_id), name, str(details.born or ""))
    return "\n".join(parts) if all(parts) else None


def _write_film(database: Connection, case: Case) -> FilmSummary:
    film, summary = case.film, summarise(case)
    done_on = film.handled.date().isoformat() if film.handled else None
    database.execute(
        """UPDATE films SET instance = ?, identity = ?, arrived = ?, done_on = ?, waiting = ?, unscored = ?,
        is_read = ?, disagreement = ?, summary = ? WHERE id = ?""",
        (
            film.instance or None,
            _identity_key(case),
            film.arrived.timestamp(),
            done_on,
            film.waiting,
            all(map(is_migrated, film.assessments)) and (film.waiting or film.source is not Source.MIGRATED),
            bool(film.reads),
            summary.disagreement,
            encode(summary),
            film.id,
        ),
    )
    return summary


def _write_person(database: Connection, person: Person, summaries: list[FilmSummary]) -> None:
    latest = summaries[-1]
    texts = [text for film in person.films for text in (film.header.name, film.header.patient_id)]
    texts += [text for summary in summaries for text in (summary.name, summary.patient_id, summary.phone)]
    if not latest.name:
        texts += [summary.file_name for summary in summaries]
    search = " ".join("".join(words_of(text)) for text in dict.fromkeys(texts) if text)
    is_waiting = latest.step in _CLINICIANS_STEPS and not latest.referred_on
    database.execute(
        """UPDATE people SET latest = ?, arrived = ?, patient_id = ?, search = ?, has_match = ?,
        doubtful_match = ?, todo = ?, for_clinician = ? WHERE id = ?""",
        (
            latest.id,
            max(summary.arrived for summary in summaries).timestamp(),
            latest.patient_id,
            search,
            person.has_match,
            person.doubtful_match,
            _TODO_OF_STEP.get(latest.step),
            is_waiting or any(summary.disagreement for summary in summaries),
            person.id,
        ),
    )
