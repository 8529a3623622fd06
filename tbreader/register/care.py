"""What follows a film: samples, test results, treatment and referral."""

from datetime import date
from enum import StrEnum
from typing import Literal

import msgspec

Outcome = Literal["positive", "negative"]


class Result(StrEnum):
    POSITIVE = "positive"
    TRACE = "trace"  # counts as positive
    NEGATIVE = "negative"
    INVALID = "invalid"  # counts as not tested


class Rifampicin(StrEnum):
    RESISTANT = "resistant"
    SUSCEPTIBLE = "susceptible"
    INDETERMINATE = "indeterminate"


class CareRecord(msgspec.Struct, frozen=True, omit_defaults=True, tag_field="type"):
    """Two records with equal fields are one record, wherever and however often they are entered."""

    day: date


class SampleSent(CareRecord, frozen=True, tag="sample"):
    """A sputum sample went to the lab."""


class LabResult(CareRecord, frozen=True, tag="result"):
    result: Result
    test: str = ""  # such as "Xpert Ultra"
    rifampicin: Rifampicin | None = None

    @property
    def positive(self) -> bool:
        return self.result in (Result.POSITIVE, Result.TRACE)


class TreatmentStart(CareRecord, frozen=True, tag="treatment"):
    note: str = ""


class Referral(CareRecord, frozen=True, tag="referral"):
    to: str = ""


Care = SampleSent | LabResult | TreatmentStart | Referral


def outcome_of(care: tuple[Care, ...]) -> Outcome | None:
    """One positive result outweighs any number of negative ones."""
    results = [record for record in care if isinstance(record, LabResult)]
    if any(result.positive for result in results):
        return "positive"
    if any(result.result is Result.NEGATIVE for result in results):
        return "negative"
    return None


def is_awaited(care: tuple[Care, ...]) -> bool:
    """Whether a sample has been sent, with no result dated on or after its day."""
    sent = [record.day for record in care if isinstance(record, SampleSent)]
    results = [record.day for record in care if isinstance(record, LabResult)]
    return bool(sent) and (not results or max(results) < max(sent))


def first_day(care: tuple[Care, ...], kind: type[CareRecord]) -> date | None:
    """The day of the earliest record of this kind."""
    return min((record.day for record in care if isinstance(record, kind)), default=None)
