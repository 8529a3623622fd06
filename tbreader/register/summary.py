"""A film on one line, for lists and statistics."""

from datetime import date, datetime

import msgspec

from tbreader.register.answer import CALL_FOR_A_TEST
from tbreader.register.care import LabResult, Outcome, Referral, Result, TreatmentStart, first_day
from tbreader.register.case import Case
from tbreader.register.reads import Label
from tbreader.register.records import Source
from tbreader.register.verdicts import Step, Verdict


class ReadSummary(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    reader: str
    label: Label | None = None
    note: str = ""
    blind: bool = False
    signed: bool = False
    time: datetime | None = None


class FilmSummary(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    person: str
    digest: str
    source: Source
    arrived: datetime
    day: date  # taken, or failing that arrived
    verdict: Verdict
    step: Step
    taken: date | None = None
    name: str = ""
    patient_id: str = ""
    sex: str = ""
    phone: str = ""
    age: float | None = None
    born: date | None = None
    unit: str = ""
    file_name: str = ""
    waiting: bool = False
    model: str = ""  # empty until the film is scored
    profile: str = ""
    threshold: float | None = None
    score: float | None = None
    subscores: dict[str, float] = {}
    flagged: bool = False  # by the model; `needs_test` has the readers and the symptoms too
    refusal: str = ""  # its code
    doubted: bool = False  # the model had a doubt about the picture
    at_risk: bool = False  # symptoms, HIV or a TB contact
    needs_test: bool = False
    test: Outcome | None = None
    tested_on: date | None = None
    treated_on: date | None = None
    referred_on: date | None = None
    labels: tuple[ReadSummary, ...] = ()
    settled: Label | None = None
    disagreement: bool = False
    has_match: bool = False  # someone else may be the same person, and nobody has said


decode_summary = msgspec.json.Decoder(FilmSummary).decode


def summarise(case: Case) -> FilmSummary:
    """The line for one film."""
    film, details, answer = case.film, case.details, case.answer
    results = [record for record in case.care if isinstance(record, LabResult)]
    summary = FilmSummary(
        id=film.id,
        person=case.person.id,
        digest=film.digest,
        source=film.source,
        arrived=film.arrived,
        day=film.day,
        verdict=answer.verdict,
        step=answer.step,
        taken=film.header.taken,
        name=details.name,
        patient_id=details.patient_id,
        sex=details.sex,
        phone=details.phone,
        age=details.age,
        born=details.born,
        unit=film.unit,
        file_name=film.file_name,
        waiting=film.waiting,
        at_risk=bool(case.ticks & CALL_FOR_A_TEST),
        needs_test=answer.needs_test,
        test=answer.test,
        tested_on=min((test.day for test in results if test.result is not Result.INVALID), default=None),
        treated_on=first_day(case.care, TreatmentStart),
        referred_on=first_day(case.care, Referral),
        labels=tuple(
            ReadSummary(read.reader, read.label, read.note, read.blind, bool(read.signed), read.time)
            for read in film.reads
        ),
        settled=film.settlement.label if film.settlement else None,
        disagreement=len(film.labels) > 1,
        has_match=case.person.has_match,
    )
    if film.assessment is None:
        return summary
    return msgspec.structs.replace(
        summary,
        model=film.assessment.model,
        profile=film.assessment.profile,
        threshold=film.assessment.threshold,
        score=film.assessment.score,
        subscores=film.assessment.subscores,
        flagged=film.assessment.flagged,
        refusal=film.assessment.refusal.code if film.assessment.refusal else "",
        doubted=bool(film.assessment.doubts),
    )
