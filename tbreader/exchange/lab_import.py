"""Turns a lab's sheet into records for the register. It guesses at nobody, and at no date."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cache
from pathlib import Path

import msgspec

from tbreader.common.codes import LabCode
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.common.messages import Message
from tbreader.exchange.lab_dates import (
    DateOrder,
    Readings,
    day_under,
    is_ambiguous,
    order_shown_by_films,
    orders_shown,
    read_date,
)
from tbreader.exchange.lab_ids import PatientIds, are_other_names
from tbreader.exchange.lab_sheet import LabRow, read_lab_sheet
from tbreader.exchange.lab_wording import Said, Wording, read_resistance, read_result
from tbreader.register.care import LabResult, Result, Rifampicin, SampleSent
from tbreader.register.case import Person
from tbreader.register.loading import load_person
from tbreader.register.register import Register

IMPLAUSIBLY_OLD = timedelta(days=5 * 365)  # before the first film: a birth date, or a misread year
_RESULTS = {
    Said.POSITIVE: Result.POSITIVE,
    Said.TRACE: Result.TRACE,
    Said.NEGATIVE: Result.NEGATIVE,
    Said.INVALID: Result.INVALID,
}
_RIFAMPICIN = {
    Said.POSITIVE: Rifampicin.RESISTANT,
    Said.NEGATIVE: Rifampicin.SUSCEPTIBLE,
    Said.INVALID: Rifampicin.INDETERMINATE,
}

Record = LabResult | SampleSent


class OrderNeeded(InputError):
    """Nothing settles whether the sheet's dates have the day or the month first."""

    def __init__(self, row: LabRow, readings: Readings) -> None:
        self.row, self.readings = row, readings
        super().__init__(
            tr("The date {date} ({place}) can be read with the day first or with the month first.").format(
                date=row.date, place=row.place
            )
        )


@dataclass(frozen=True)
class Match:
    """A row, whose it is, and what it says."""

    row: LabRow
    person: str
    patient_id: str  # as the register has it
    name: str
    record: Record


@dataclass
class Plan:
    """What importing a sheet would do. Every row is in one of its lists."""

    new: list[Match] = field(default_factory=list)
    known: list[Match] = field(default_factory=list)  # in the register already, or twice on the sheet
    blank: list[LabRow] = field(default_factory=list)  # without a result
    left_out: list[tuple[LabRow, Message]] = field(default_factory=list)
    order: DateOrder | None = None  # None if no date depended on it

    def note_on_dates(self) -> str:
        """Empty unless some new results have no date on the sheet."""
        undated = sum(not match.row.date for match in self.new)
        note = tr("Results without a date on the sheet: {count}. Each gets the date of the person's film.")
        return note.format(count=undated) if undated else ""

    @property
    def positives(self) -> int:
        """How many of the new results call for treatment."""
        return sum(isinstance(match.record, LabResult) and match.record.positive for match in self.new)


class _LeftOut(Exception):
    def __init__(self, message: Message) -> None:
        self.message = message


def plan_import(register: Register, path: Path, order: DateOrder | None = None) -> Plan:
    """Changes nothing. Raises OrderNeeded if the user must say the order of the dates."""
    rows = read_lab_sheet(path)
    readings_of = cache(read_date)
    dated = [
        (row, readings_of(row.date), people)
        for row, people in zip(rows, _people_for(register, rows), strict=True)
    ]
    plan = Plan(order=order or _settled_order(dated))
    planned: set[tuple[str, Record]] = set()
    for row, readings, people in dated:
        try:
            wording = _wording(row)
            if wording.tb is Said.NOTHING:
                plan.blank.append(row)
                continue
            person = _only_person(row, people)
            record = _record(row, wording, person, day_under(plan.order, readings))
        except _LeftOut as left_out:
            plan.left_out.append((row, left_out.message))
            continue
        is_known = record in person.care or (person.id, record) in planned
        details = person.details
        (plan.known if is_known else plan.new).append(
            Match(row, person.id, details.patient_id, details.name, record)
        )
        planned.add((person.id, record))
    return plan


def carry_out(register: Register, plan: Plan) -> int:
    """Adds all the new records, or none of them. Returns how many were added."""
    return register.care.add_all([(match.person, match.record) for match in plan.new])


def _people_for(register: Register, rows: list[LabRow]) -> list[list[Person]]:
    """For each row, everyone whom its ID may mean."""
    ids = PatientIds(register.people.patient_ids(), (row.patient_id for row in rows))
    matches = [ids.people_with(row.patient_id) for row in rows]
    with register.store.reading() as database:  # one transaction is four times as fast as one a person
        people = {person_id: load_person(database, person_id) for person_id in set().union(*matches)}
    return [list(filter(None, map(people.get, person_ids))) for person_ids in matches]


def _settled_order(rows: list[tuple[LabRow, Readings, list[Person]]]) -> DateOrder | None:
    """By the column's other dates, or else by the films' dates. Those that speak must all agree."""
    orders = orders_shown(readings for _, readings, _ in rows)
    open_rows = [
        (row, readings, people[0])
        for row, readings, people in rows
        if is_ambiguous(readings) and len(people) == 1
    ]
    if not orders:
        today = date.today()
        votes = {
            order_shown_by_films(readings, _film_days(person), today) for _, readings, person in open_rows
        }
        orders = {vote for vote in votes if vote}
    if len(orders) == 1:
        return orders.pop()
    if open_rows:
        row, readings, _ = open_rows[0]
        raise OrderNeeded(row, readings)
    return None


def _film_days(person: Person) -> list[date]:
    """The day on which an undated film arrived may be long after it was taken, so it proves nothing."""
    days = [film.header.taken for film in person.films]
    return [day for day in days if day] if all(days) else []


def _wording(row: LabRow) -> Wording:
    wording = read_result(row.result)
    if wording is None:
        raise _LeftOut(LabCode.RESULT_UNCLEAR(text=row.result))
    resistance = read_resistance(row.rifampicin)
    both = {wording.resistance, resistance} - {Said.NOTHING, Said.AWAITED}
    if resistance is None or len(both) > 1 or (resistance is Said.POSITIVE and not wording.is_positive):
        raise _LeftOut(LabCode.RESISTANCE_UNCLEAR(text=row.rifampicin, result=row.result))
    return wording._replace(resistance=resistance) if resistance in both else wording


def _only_person(row: LabRow, people: list[Person]) -> Person:
    if not people:
        raise _LeftOut(LabCode.NOBODY())
    if len(people) > 1:
        raise _LeftOut(LabCode.SEVERAL(count=len(people)))
    (person,) = people
    if row.name and are_other_names(row.name, person.details.name):
        raise _LeftOut(LabCode.OTHER_NAME(on_sheet=row.name, registered=person.details.name))
    return person


def _record(row: LabRow, wording: Wording, person: Person, day: date | None) -> Record:
    if not row.date:
        return _undated_record(row, wording, person)
    if day is None:
        raise _LeftOut(LabCode.DATE_UNCLEAR(text=row.date))
    if day > date.today():
        raise _LeftOut(LabCode.DATE_IN_FUTURE(text=row.date))
    if any(day < film_day - IMPLAUSIBLY_OLD for film_day in _film_days(person)[:1]):
        raise _LeftOut(LabCode.DATE_TOO_OLD(text=row.date))
    return _record_on(day, row, wording)


def _record_on(day: date, row: LabRow, wording: Wording) -> Record:
    if wording.tb is Said.AWAITED:
        return SampleSent(day)
    rifampicin = _RIFAMPICIN.get(wording.resistance) if wording.is_positive else None
    return LabResult(day, _RESULTS[wording.tb], row.test, rifampicin)


def _undated_record(row: LabRow, wording: Wording, person: Person) -> Record:
    """It gets the day of the film. An old sheet must not give a new film an old result."""
    record = _record_on(person.latest.day, row, wording)
    for known in person.care:
        if known == msgspec.structs.replace(record, day=known.day):
            return _record_on(known.day, row, wording)
    if len(person.episode_of(person.latest)) < len(person.films):
        raise _LeftOut(LabCode.DATE_NEEDED())
    return record
