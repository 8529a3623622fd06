from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from registering import CLEAR, FLAGGED

from tbreader.common.codes import FilmCode, PictureCode, ReasonCode, RegisterCode
from tbreader.films.film import Identity
from tbreader.register.answer import answer
from tbreader.register.care import LabResult, Referral, Result, Rifampicin, SampleSent, TreatmentStart
from tbreader.register.case import unregistered_case
from tbreader.register.facts import Concern, Facts
from tbreader.register.reads import Action, CavityOutline, Impression, Label, Quality, Read, Settlement
from tbreader.register.records import Details, Tick
from tbreader.register.verdicts import Step, Verdict

ABNORMAL, NO_SIGNS, CLINICIAN, UNREADABLE = Verdict
DAY, NEXT_DAY = date(2026, 3, 1), date(2026, 3, 2)
BLURRED = replace(CLEAR, doubts=(PictureCode.BLURRED(),))
PHOTOGRAPH = replace(CLEAR, doubts=(PictureCode.PHOTOGRAPH(),))
CHILDLIKE = replace(CLEAR, doubts=(PictureCode.LOOKS_LIKE_CHILD(),))
DAMAGED = replace(CLEAR, score=None, refusal=FilmCode.DAMAGED())
CUT_OFF = replace(CLEAR, score=None, refusal=PictureCode.LUNGS_MISSING())
NORMAL, TB, OTHER = Read("a", Label.NORMAL), Read("b", Label.TB), Read("c", Label.OTHER)
POSITIVE, TRACE, NEGATIVE, INVALID = (LabResult(DAY, result) for result in Result)
LOCKED = (RegisterCode.LOCKED(),)
SETTLED_NORMAL = Settlement("d", Label.NORMAL, "", datetime(2026, 3, 1, tzinfo=UTC))
TESTED_FOR = [tick for tick in Tick if tick is not Tick.EARLIER_TB]
RING = ((0.0, 0.0), (9.0, 0.0), (9.0, 9.0))
MARKED = Read("e", outlines=(CavityOutline("1", Action.ADDED, RING),))
DISMISSED = Read("e", outlines=(CavityOutline("1", Action.REJECTED, RING),))


def facts_of(header, age=None):
    return unregistered_case(header, CLEAR, Details(age=age)).facts


TABLE = [
    (CLEAR, Facts(age=40), NO_SIGNS, Step.NONE),
    (CLEAR, Facts(), NO_SIGNS, Step.NONE),
    (replace(CLEAR, score=30.0), Facts(), ABNORMAL, Step.TEST),
    (None, Facts(age=40), CLINICIAN, Step.WAIT),
    (DAMAGED, Facts(), UNREADABLE, Step.OTHER_PICTURE),
    (CUT_OFF, Facts(), UNREADABLE, Step.RETAKE),
    (BLURRED, Facts(), CLINICIAN, Step.RETAKE),
    (PHOTOGRAPH, Facts(), CLINICIAN, Step.CLINICIAN),
    (replace(BLURRED, score=80.0), Facts(), ABNORMAL, Step.TEST),
    # Age.
    (CLEAR, Facts(age=0), CLINICIAN, Step.CLINICIAN),
    (CLEAR, Facts(age=14.9), CLINICIAN, Step.CLINICIAN),
    (CLEAR, Facts(age=15), NO_SIGNS, Step.NONE),
    (FLAGGED, Facts(age=4), ABNORMAL, Step.TEST),
    (CLEAR, Facts(age=40, age_unreadable=True), CLINICIAN, Step.CHECK_DETAILS),
    (CHILDLIKE, Facts(), CLINICIAN, Step.CHECK_DETAILS),
    (CHILDLIKE, Facts(age=30), NO_SIGNS, Step.NONE),
    (CLEAR, facts_of(Identity(age=9), age=40), CLINICIAN, Step.CLINICIAN),
    (CLEAR, facts_of(Identity(unreadable_age="?")), CLINICIAN, Step.CHECK_DETAILS),
    (CLEAR, facts_of(Identity(unreadable_age="?"), age=40), NO_SIGNS, Step.NONE),
    # Symptoms and risks.
    *((CLEAR, Facts(ticks=frozenset({tick}), reads=(NORMAL,)), CLINICIAN, Step.TEST) for tick in TESTED_FOR),
    (CLEAR, Facts(ticks=frozenset({Tick.EARLIER_TB})), NO_SIGNS, Step.NONE),
    (DAMAGED, Facts(ticks=frozenset({Tick.COUGH})), UNREADABLE, Step.TEST),
    # Readers.
    (CLEAR, Facts(reads=(TB,)), ABNORMAL, Step.TEST),
    (DAMAGED, Facts(reads=(TB,)), ABNORMAL, Step.TEST),
    (FLAGGED, Facts(reads=(NORMAL,)), NO_SIGNS, Step.NONE),
    (FLAGGED, Facts(reads=(Read("a", note="only a note"),)), ABNORMAL, Step.TEST),
    (CLEAR, Facts(age=4, reads=(NORMAL,)), NO_SIGNS, Step.NONE),
    (CLEAR, Facts(reads=(OTHER,)), ABNORMAL, Step.FOLLOW_UP),
    (CLEAR, Facts(reads=(replace(OTHER, impression=Impression.HEALED_TB),)), ABNORMAL, Step.TEST),
    (CLEAR, Facts(reads=(NORMAL, TB)), ABNORMAL, Step.TEST),
    (CLEAR, Facts(reads=(NORMAL, OTHER)), ABNORMAL, Step.CLINICIAN),
    (FLAGGED, Facts(reads=(NORMAL, OTHER)), ABNORMAL, Step.TEST),
    (CLEAR, Facts(reads=(NORMAL, TB), settlement=SETTLED_NORMAL), NO_SIGNS, Step.NONE),
    (CLEAR, Facts(reads=(replace(NORMAL, quality=Quality.INADEQUATE),)), CLINICIAN, Step.RETAKE),
    (FLAGGED, Facts(reads=(replace(NORMAL, quality=Quality.INADEQUATE),)), ABNORMAL, Step.TEST),
    (CLEAR, Facts(reads=(MARKED,)), ABNORMAL, Step.TEST),
    (CLEAR, Facts(reads=(NORMAL, MARKED)), ABNORMAL, Step.TEST),
    (CLEAR, Facts(reads=(replace(MARKED, label=Label.OTHER),)), ABNORMAL, Step.FOLLOW_UP),
    (CLEAR, Facts(reads=(DISMISSED,)), NO_SIGNS, Step.NONE),
    # The records.
    (CLEAR, Facts(other_films=Concern.TB), CLINICIAN, Step.TEST),
    (CLEAR, Facts(doubts=LOCKED), CLINICIAN, Step.CLINICIAN),
    (CLEAR, Facts(doubts=LOCKED, reads=(NORMAL,)), CLINICIAN, Step.CLINICIAN),
    # Tests and treatment.
    (FLAGGED, Facts(care=(SampleSent(DAY),)), ABNORMAL, Step.AWAIT_RESULT),
    (FLAGGED, Facts(care=(SampleSent(DAY), INVALID)), ABNORMAL, Step.TEST),
    (FLAGGED, Facts(care=(INVALID, SampleSent(NEXT_DAY))), ABNORMAL, Step.AWAIT_RESULT),
    (FLAGGED, Facts(care=(NEGATIVE,)), ABNORMAL, Step.FOLLOW_UP),
    (CLEAR, Facts(care=(NEGATIVE,)), NO_SIGNS, Step.NONE),
    (CLEAR, Facts(care=(POSITIVE, NEGATIVE), reads=(NORMAL,)), CLINICIAN, Step.TREAT),
    (FLAGGED, Facts(care=(TRACE, Referral(DAY))), ABNORMAL, Step.TREAT),
    (CLEAR, Facts(care=(POSITIVE, TreatmentStart(DAY))), CLINICIAN, Step.CONTINUE_TREATMENT),
]


@pytest.mark.parametrize(("assessment", "facts", "verdict", "step"), TABLE)
def test_the_answer_table(assessment, facts, verdict, step):
    given_answer = answer(assessment, facts)
    assert (given_answer.verdict, given_answer.step) == (verdict, step)
    assert given_answer.sentence().endswith(".") and given_answer.headline()


def test_reasons_name_the_cause_and_never_hiv():
    resistant = replace(POSITIVE, rifampicin=Rifampicin.RESISTANT)
    reasons = answer(BLURRED, Facts(age=4, ticks=frozenset({Tick.HIV}), care=(resistant,))).reasons
    assert {PictureCode.BLURRED.key, ReasonCode.CHILD.key, ReasonCode.RIFAMPICIN_RESISTANT.key} <= {
        reason.code for reason in reasons
    }
    assert not any("HIV" in code.value for code in ReasonCode)


def some(*choices):
    return st.lists(st.sampled_from(choices), max_size=2).map(tuple)


ASSESSMENTS = st.sampled_from([None, CLEAR, CLEAR, CLEAR, FLAGGED, BLURRED, CHILDLIKE, DAMAGED])
FACTS = st.builds(
    Facts,
    age=st.sampled_from([None, 4, 40]),
    ticks=some(Tick.EARLIER_TB, Tick.COUGH).map(frozenset),
    reads=some(NORMAL, TB, OTHER, replace(NORMAL, quality=Quality.INADEQUATE)),
    care=some(POSITIVE, NEGATIVE, INVALID, SampleSent(NEXT_DAY), TreatmentStart(DAY)),
    other_films=st.sampled_from(Concern),
)
CONCERN_OF_VERDICT = {NO_SIGNS: 0, CLINICIAN: 1, UNREADABLE: 1, ABNORMAL: 2}
CONCERN_OF_STEP = {
    Step.NONE: 0,
    Step.TEST: 2,
    Step.AWAIT_RESULT: 2,
    Step.TREAT: 3,
    Step.CONTINUE_TREATMENT: 3,
}


@settings(max_examples=200)
@given(ASSESSMENTS, FACTS)
def test_a_doubt_or_a_risk_never_makes_the_answer_more_reassuring(assessment, facts):
    before = answer(assessment, facts)
    worse = [
        *((assessment, replace(facts, ticks=facts.ticks | {tick})) for tick in Tick),
        (assessment, replace(facts, doubts=LOCKED)),
        (assessment, replace(facts, age=3)),
        (assessment, replace(facts, age_unreadable=True)),
        (assessment, replace(facts, other_films=Concern.TB)),
        (assessment, replace(facts, reads=(*facts.reads, TB))),
        (assessment, replace(facts, care=(*facts.care, POSITIVE))),
    ]
    if assessment:
        doubts = (PictureCode.BLURRED(), PictureCode.PHOTOGRAPH(), PictureCode.LOOKS_LIKE_CHILD())
        worse += [(replace(assessment, doubts=(*assessment.doubts, doubt)), facts) for doubt in doubts]
    for after in (answer(*arguments) for arguments in worse):
        assert CONCERN_OF_VERDICT[after.verdict] >= CONCERN_OF_VERDICT[before.verdict]
        assert CONCERN_OF_STEP.get(after.step, 1) >= CONCERN_OF_STEP.get(before.step, 1)
        assert after.needs_test >= before.needs_test
        assert (after.verdict is NO_SIGNS) == (after.step is Step.NONE)
