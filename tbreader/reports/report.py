"""The one report on a film. Every screen, slip, PDF, DICOM object and table is a form of it."""

import re
from collections.abc import Callable
from datetime import date

import msgspec
from msgspec.structs import replace

from tbreader.common.codes import PictureCode
from tbreader.common.messages import Message
from tbreader.engine.assessment import Assessment
from tbreader.films.film import Identity
from tbreader.register.answer import answer
from tbreader.register.care import Care
from tbreader.register.case import NO_DETAILS, Case, unregistered_case
from tbreader.register.reads import Read, Settlement
from tbreader.register.records import Details, Tick
from tbreader.register.verdicts import Answer

HIDDEN = "\N{HORIZONTAL ELLIPSIS}"


class Report(msgspec.Struct, frozen=True):
    """The answer, and what it rests on. It holds no symptoms or risks, so no form can show HIV status."""

    assessment: Assessment | None  # None for a film that is not yet scored
    answer: Answer
    details: Details
    day: date  # when the film was taken, or failing that when it arrived
    taken: date | None = None
    file_name: str = ""
    reads: tuple[Read, ...] = ()
    settlement: Settlement | None = None
    care: tuple[Care, ...] = ()
    warnings: tuple[Message, ...] = ()  # about whose film it is
    identity_hidden: bool = False

    @property
    def notes(self) -> tuple[Message, ...]:
        """What to show under the answer, each once: its reasons, then what is worth knowing of the film."""
        notes = [*self.answer.reasons, *self.warnings]
        if self.assessment:
            notes += self.assessment.notices
        if self.assessment and self.reads:  # a read outranks these, but they remain true of the picture
            faults = filter(None, (self.assessment.refusal, *self.assessment.doubts))
            notes += [fault for fault in faults if not fault.matches(PictureCode.LOOKS_LIKE_CHILD)]
        return tuple(note for position, note in enumerate(notes) if note not in notes[:position])

    def without_identity(self) -> "Report":
        """Without the patient's details. Their name and ID also go from what the readers wrote."""
        others = [str(value) for warning in self.warnings for value in warning.values.values()]
        hide = _hiding(self.details.name, self.details.patient_id, self.details.phone, *others)
        reasons = tuple(reason for reason in self.answer.reasons if reason not in self.warnings)
        return Report(
            self.assessment,
            replace(self.answer, reasons=reasons),
            Details(),
            self.day,
            reads=tuple(_reworded(read, hide) for read in self.reads),
            settlement=self.settlement and replace(self.settlement, note=hide(self.settlement.note)),
            identity_hidden=True,
        )


def report_of_case(
    case: Case, assessment: Assessment | None = None, doubts: tuple[Message, ...] = ()
) -> Report:
    """From the stored assessment, unless another is given. `doubts` are about the records."""
    assessment = assessment or case.film.assessment
    facts = replace(case.facts, doubts=case.facts.doubts + doubts)
    return Report(
        assessment,
        answer(assessment, facts),
        case.details,
        case.film.day,
        case.film.header.taken,
        case.film.file_name,
        tuple(read for read in case.film.reads if read.has_content),
        case.film.settlement,
        case.care,
        (case.identity_conflict,) if case.identity_conflict else (),
    )


def report_of_film(
    identity: Identity,
    assessment: Assessment | None,
    file_name: str = "",
    typed: Details = NO_DETAILS,
    ticks: frozenset[Tick] = frozenset(),
    doubts: tuple[Message, ...] = (),
) -> Report:
    """For a film that is in no register. Where the register could not be read, say so in `doubts`."""
    return report_of_case(unregistered_case(identity, assessment, typed, ticks, file_name), doubts=doubts)


def _hiding(*identifiers: str) -> Callable[[str], str]:
    """What takes each word of these out of a text."""
    secrets = re.split(r"[\s,.]+", " ".join(identifiers))
    patterns = [_whole_word(secret) for secret in secrets if len(secret) > 1]
    if not patterns:
        return str
    pattern = re.compile("|".join(patterns), re.IGNORECASE)
    return lambda text: pattern.sub(HIDDEN, text)


def _whole_word(word: str) -> str:
    """Only Latin letters and digits count as its neighbours, since some scripts have no spaces."""
    return rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])"


def _reworded(read: Read, change: Callable[[str], str]) -> Read:
    return replace(
        read,
        note=change(read.note),
        findings_text=change(read.findings_text),
        recommendation=change(read.recommendation),
        free_text=change(read.free_text),
        addenda=tuple(replace(addendum, text=change(addendum.text)) for addendum in read.addenda),
    )
