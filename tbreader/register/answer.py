"""The one function that turns an assessment and a person's facts into the next step."""

from tbreader.common.ages import ADULT_YEARS
from tbreader.common.codes import RETAKE, PictureCode, ReasonCode
from tbreader.common.messages import Code, Message
from tbreader.engine.assessment import Assessment
from tbreader.register.care import (
    Care,
    LabResult,
    Result,
    Rifampicin,
    TreatmentStart,
    first_day,
    is_awaited,
    outcome_of,
)
from tbreader.register.facts import Concern, Facts
from tbreader.register.reads import Impression, Label, Quality, Read, Settlement, agreed_labels
from tbreader.register.records import SYMPTOMS, Tick
from tbreader.register.verdicts import Answer, Step, Verdict

CALL_FOR_A_TEST = SYMPTOMS | {Tick.HIV, Tick.CONTACT}
LIFTED_BY_DETAILS = (
    ReasonCode.AGE_UNREADABLE,
    ReasonCode.IDENTITY_CONFLICT,
    ReasonCode.POSSIBLE_MATCH,
    PictureCode.LOOKS_LIKE_CHILD,
)
NO_FACTS = Facts()
_READ_REASONS = {
    Label.NORMAL: ReasonCode.READ_NORMAL,
    Label.TB: ReasonCode.READ_TB,
    Label.OTHER: ReasonCode.READ_OTHER,
}


def answer(assessment: Assessment | None, facts: Facts = NO_FACTS) -> Answer:
    """The verdict and next step for one film. `assessment` is None for a film not yet scored.

    "No signs of TB" comes only with "nothing to do", and only when nothing at all speaks against it.
    """
    labels = _standing_labels(facts.reads, facts.settlement)
    film = concern_of(assessment, facts.reads, facts.settlement)
    worst = max(film, facts.other_films)
    needs_test = worst is Concern.TB or bool(facts.ticks & CALL_FOR_A_TEST)
    # A reader has looked at the picture, and at the child, so their label lifts the model's doubts.
    doubts = () if labels else _film_doubts(assessment, facts)
    if _is_inadequate(facts.reads, facts.settlement):
        doubts += (ReasonCode.INADEQUATE(),)
    if len(labels) > 1:
        doubts += (ReasonCode.READERS_DISAGREE(),)
    doubts += facts.doubts

    refused = assessment is not None and assessment.score is None and not labels
    step = _care_step(facts.care, needs_test) or _film_step(worst, doubts, refused)
    if film is not Concern.NONE:
        verdict = Verdict.ABNORMAL
    elif step is Step.NONE:
        verdict = Verdict.NO_SIGNS
    elif refused:
        verdict = Verdict.UNREADABLE
    else:
        verdict = Verdict.CLINICIAN
    reasons = (*_care_reasons(facts.care), *_person_reasons(facts, labels, film), *doubts)
    return Answer(verdict, step, reasons, outcome_of(facts.care), needs_test)


def concern_of(
    assessment: Assessment | None, reads: tuple[Read, ...], settlement: Settlement | None
) -> Concern:
    """What one film shows. Readers outrank the model, and the most worried reader counts."""
    labels = _standing_labels(reads, settlement)
    flagged = assessment is not None and assessment.flagged
    if settlement is None and any(read.has_disease and not read.label for read in reads):
        return Concern.TB  # a lesion was marked, and its reader has not yet said that it is harmless
    if not labels:
        return Concern.TB if flagged else Concern.NONE
    if Label.TB in labels or (flagged and len(labels) > 1):  # readers who disagree do not outrank it
        return Concern.TB
    if Label.OTHER not in labels:
        return Concern.NONE
    # A film cannot tell healed TB from active TB.
    healed = any(read.impression is Impression.HEALED_TB for read in reads)
    return Concern.TB if healed else Concern.OTHER_DISEASE


def _is_inadequate(reads: tuple[Read, ...], settlement: Settlement | None) -> bool:
    return settlement is None and any(read.quality is Quality.INADEQUATE for read in reads)


def _standing_labels(reads: tuple[Read, ...], settlement: Settlement | None) -> frozenset[Label]:
    """A normal read of a picture too poor to report says nothing."""
    labels = agreed_labels(reads, settlement)
    if labels == {Label.NORMAL} and _is_inadequate(reads, settlement):
        return frozenset()
    return labels


def _film_doubts(assessment: Assessment | None, facts: Facts) -> tuple[Message, ...]:
    """Why the model alone cannot clear this film."""
    if assessment is None:
        return (ReasonCode.NOT_SCORED(),)
    if assessment.score is None:
        return (assessment.refusal or ReasonCode.NOT_SCORED(),)
    doubts = assessment.doubts
    if facts.age is not None and facts.age < ADULT_YEARS:
        return (ReasonCode.CHILD(), *_without_child_doubt(doubts))
    if facts.age_unreadable:
        return (ReasonCode.AGE_UNREADABLE(), *doubts)
    return doubts if facts.age is None else _without_child_doubt(doubts)


def _without_child_doubt(doubts: tuple[Message, ...]) -> tuple[Message, ...]:
    return tuple(doubt for doubt in doubts if not doubt.matches(PictureCode.LOOKS_LIKE_CHILD))


def _care_step(care: tuple[Care, ...], needs_test: bool) -> Step | None:
    """The step that tests and treatment call for, if any."""
    outcome = outcome_of(care)
    if first_day(care, TreatmentStart):
        return Step.CONTINUE_TREATMENT
    if outcome == "positive":
        return Step.TREAT
    if is_awaited(care):
        return Step.AWAIT_RESULT
    if outcome == "negative":
        return Step.FOLLOW_UP if needs_test else None
    if needs_test or _has_invalid_result(care):
        return Step.TEST
    return None


def _film_step(concern: Concern, doubts: tuple[Message, ...], refused: bool) -> Step:
    """The step for someone who needs no test."""

    def has(*codes: Code) -> bool:
        return any(doubt.matches(*codes) for doubt in doubts)

    if has(ReasonCode.READERS_DISAGREE, PictureCode.ANALYSIS_FAILED):
        return Step.CLINICIAN
    if concern is Concern.OTHER_DISEASE:
        return Step.FOLLOW_UP
    if not doubts:
        return Step.NONE
    if has(ReasonCode.NOT_SCORED):
        return Step.WAIT
    if has(ReasonCode.CHILD):  # no retake would let the model clear a child
        return Step.CLINICIAN
    if has(ReasonCode.INADEQUATE, *RETAKE):
        return Step.RETAKE
    if refused:
        return Step.OTHER_PICTURE
    return Step.CHECK_DETAILS if has(*LIFTED_BY_DETAILS) else Step.CLINICIAN


def _has_invalid_result(care: tuple[Care, ...]) -> bool:
    return any(isinstance(record, LabResult) and record.result is Result.INVALID for record in care)


def _care_reasons(care: tuple[Care, ...]) -> list[Message]:
    outcome = outcome_of(care)
    reasons = []
    if outcome == "positive":
        reasons.append(ReasonCode.TEST_POSITIVE())
    elif outcome == "negative":
        reasons.append(ReasonCode.TEST_NEGATIVE())
    elif _has_invalid_result(care) and not is_awaited(care):
        reasons.append(ReasonCode.TEST_INVALID())
    if any(isinstance(record, LabResult) and record.rifampicin is Rifampicin.RESISTANT for record in care):
        reasons.append(ReasonCode.RIFAMPICIN_RESISTANT())
    return reasons


def _person_reasons(facts: Facts, labels: frozenset[Label], film: Concern) -> list[Message]:
    reasons = []
    if len(labels) == 1:
        (label,) = labels
        reasons.append(_READ_REASONS[label]())
    if facts.other_films > film:
        reasons.append(ReasonCode.OTHER_FILM())
    if facts.ticks & CALL_FOR_A_TEST:
        reasons.append(ReasonCode.SYMPTOMS_OR_RISK())
    return reasons
