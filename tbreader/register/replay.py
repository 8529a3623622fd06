"""Plays a film's events, in order, into its present record."""

from collections.abc import Sequence
from datetime import datetime
from typing import assert_never

from msgspec import UNSET
from msgspec.structs import replace

from tbreader.common.codes import PictureCode, RegisterCode
from tbreader.engine.assessment import Assessment
from tbreader.register import events
from tbreader.register.events import Event, given_fields
from tbreader.register.ids import first_person_of
from tbreader.register.reads import Addendum, Mark, Read, Settlement
from tbreader.register.records import FilmRecord

IDENTIFYING_FIELDS = frozenset({"name", "patient_id", "born"})
ReadChange = events.ReadEdited | events.Signed | events.Amended


def replay(history: Sequence[Event]) -> FilmRecord | None:
    """None for a film that was shown but never registered."""
    for event in history:
        if isinstance(arrival := event.change, events.Arrived):
            person = first_person_of(event.film)
            film = FilmRecord(event.film, person, arrival.digest, arrival.source, event.time, arrival.header)
            break
    else:
        return None
    for event in history:
        film = _applied(film, event)
    return film


def is_migrated(assessment: Assessment) -> bool:
    """Whether this is the bare score that format 1 kept."""
    return any(notice.matches(RegisterCode.OLD_RESULT) for notice in assessment.notices)


def is_provisional(assessment: Assessment) -> bool:
    """Whether this is less than a full assessment, so that the film should be scored again."""
    has_failed = assessment.refusal is not None and assessment.refusal.matches(PictureCode.ANALYSIS_FAILED)
    return has_failed or is_migrated(assessment)


def _applied(film: FilmRecord, event: Event) -> FilmRecord:
    match change := event.change:
        case events.Arrived():  # a second arrival fills in what format 1 did not keep
            header = film.header if film.file_name else change.header
            name = film.file_name or change.file_name
            return replace(film, header=header, file_name=name, unit=change.unit, instance=change.instance)
        case events.Queued():
            return replace(film, waiting=change.waiting, handled=None if change.waiting else event.time)
        case events.Assessed():
            return _assessed(film, change)
        case events.Shown():
            return replace(film, shown_to=film.shown_to | {change.reader})
        case events.Moved():
            return replace(film, person=change.person)
        case events.KeptApart():
            return replace(film, apart_from=film.apart_from | {change.film})
        case events.DetailsTyped():
            fields = given_fields(change)
            confirmed = film.identity_confirmed and IDENTIFYING_FIELDS.isdisjoint(fields)
            return replace(film, typed=replace(film.typed, **fields), identity_confirmed=confirmed)
        case events.IdentityConfirmed():
            return replace(film, identity_confirmed=True)
        case events.Ticked():
            others = film.ticks - {change.tick}
            return replace(film, ticks=others | {change.tick} if change.on else others)
        case events.CareAdded():
            return replace(film, care=tuple(dict.fromkeys((*film.care, change.record))))
        case events.CareRemoved():
            return replace(film, care=tuple(record for record in film.care if record != change.record))
        case events.ReadEdited() | events.Signed() | events.Amended():
            return _with_read(film, _changed_read(film.read_by(change.reader), change, event.time))
        case events.Settled():
            return replace(film, settlement=Settlement(change.reader, change.label, change.note, event.time))
        case _:
            assert_never(change)


def _assessed(film: FilmRecord, change: events.Assessed) -> FilmRecord:
    """The first assessment stands. But of two laptops that each scored the film, one that flagged it wins."""
    standing, new = film.assessment, change.assessment
    if standing is None or change.replaces:
        counts = True
    elif standing.flagged != new.flagged:
        counts = new.flagged
    else:
        counts = is_provisional(standing)
    return replace(film, assessment=new if counts else standing, assessments=(*film.assessments, new))


def _with_read(film: FilmRecord, read: Read) -> FilmRecord:
    reads = {other.reader: other for other in film.reads} | {read.reader: read}
    settlement = film.settlement
    is_new_label = read.label not in (None, film.read_by(read.reader).label)
    if settlement and is_new_label and read.label != settlement.label:
        settlement = None
    standing = tuple(other for other in reads.values() if other.has_content)
    return replace(film, reads=standing, settlement=settlement)


def _changed_read(read: Read, change: ReadChange, time: datetime) -> Read:
    if isinstance(change, events.Signed):
        return replace(read, signed=read.signed or time, time=time)
    if isinstance(change, events.Amended):
        return _amended(read, Addendum(time, change.text, change.label, change.impression))
    read = replace(read, measurements=_merged(read.measurements, change.measurements, change.removed))
    if read.signed:
        return _edited_after_signing(read, change.fields, time)
    return replace(
        read,
        opinions=_merged(read.opinions, change.opinions, change.removed),
        outlines=_merged(read.outlines, change.outlines, change.removed),
        time=time,
        **given_fields(change.fields),
    )


def _edited_after_signing(read: Read, fields: events.ReadFields, time: datetime) -> Read:
    """An edit made on a laptop that had not yet seen the signature."""
    texts = (fields.note, fields.findings_text, fields.recommendation, fields.free_text)
    text = "\n".join(text for text in texts if text is not UNSET and text)
    label = None if fields.label is UNSET or fields.label == read.label else fields.label
    return _amended(read, Addendum(time, text, label)) if text or label else read


def _amended(read: Read, addendum: Addendum) -> Read:
    label = addendum.label or read.label
    blind = read.blind and label == read.label
    impression = addendum.impression or (read.impression if label == read.label else None)
    addenda = (*read.addenda, addendum)
    return replace(read, label=label, impression=impression, blind=blind, addenda=addenda, time=addendum.time)


def _merged(marks: tuple[Mark, ...], changed: tuple[Mark, ...], removed: tuple[str, ...]) -> tuple[Mark, ...]:
    by_id = {mark.id: mark for mark in (*marks, *changed)}
    return tuple(mark for mark in by_id.values() if mark.id not in removed)
