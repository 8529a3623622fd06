"""The answer about a person, and its words."""

from enum import StrEnum

import msgspec

from tbreader.common.language import mark, tr
from tbreader.common.messages import Message
from tbreader.register.care import Outcome

LIMITS = mark(
    "Other diseases were not checked. Anyone with symptoms, HIV or a TB contact still needs a TB test."
)


class Verdict(StrEnum):
    ABNORMAL = "abnormal"
    NO_SIGNS = "no signs of TB"
    CLINICIAN = "clinician must read"  # the film is not abnormal, but TB is not ruled out
    UNREADABLE = "cannot read"


class Step(StrEnum):
    """What to do next. Other programs read these values, so they never change."""

    TREAT = "treat"
    CONTINUE_TREATMENT = "continue_treatment"
    AWAIT_RESULT = "await_result"
    TEST = "test"
    RETAKE = "retake"
    OTHER_PICTURE = "other_picture"
    CHECK_DETAILS = "check_details"
    CLINICIAN = "clinician"
    FOLLOW_UP = "follow_up"
    WAIT = "wait"
    NONE = "none"


_VERDICT_WORDS = {
    Verdict.ABNORMAL: mark("Abnormal"),
    Verdict.NO_SIGNS: mark("No signs of TB seen"),
    Verdict.CLINICIAN: mark("TB is not ruled out"),
    Verdict.UNREADABLE: mark("Cannot read"),
}
_STEP_WORDS = {
    Step.TREAT: mark("Start TB treatment."),
    Step.CONTINUE_TREATMENT: mark("Go on with TB treatment."),
    Step.AWAIT_RESULT: mark("Wait for the sputum result."),
    Step.TEST: mark("Send sputum for a TB test."),
    Step.RETAKE: mark("Take the X-ray again."),
    Step.OTHER_PICTURE: mark("Get a picture that can be read, or ask a clinician."),
    Step.CHECK_DETAILS: mark("Check the patient's name, ID and age."),
    Step.CLINICIAN: mark("Ask a clinician to read this film."),
    Step.FOLLOW_UP: mark("Ask a clinician to see the patient."),
    Step.WAIT: mark("Wait for the film's score."),
    Step.NONE: mark("No TB test is needed now."),
}


def verdict_words(verdict: Verdict) -> str:
    """A verdict as a short heading, in the chosen language."""
    return tr(_VERDICT_WORDS[verdict])


def step_words(step: Step) -> str:
    """A next step as one sentence, in the chosen language."""
    return tr(_STEP_WORDS[step])


class Answer(msgspec.Struct, frozen=True):
    """What every screen, slip, report and export shows."""

    verdict: Verdict
    step: Step
    reasons: tuple[Message, ...] = ()
    test: Outcome | None = None
    needs_test: bool = False  # screening calls for a TB test, whether or not it has been done

    def headline(self) -> str:
        """The verdict, in the chosen language."""
        if self.step is Step.WAIT:
            return tr("Not scored yet")
        return verdict_words(self.verdict)

    def sentence(self) -> str:
        """The next step, in the chosen language."""
        return step_words(self.step)
