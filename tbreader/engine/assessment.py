"""What the models say of one film under one profile, as plain data that can be stored."""

import msgspec

from tbreader.common.messages import Message
from tbreader.engine.findings.finding import Finding


class Assessment(msgspec.Struct, frozen=True):
    """It knows nothing of the patient, so it is no answer: see `register.answer`."""

    model: str
    profile: str
    threshold: float
    score: float | None = None  # 0 to 100; None for a refused film
    refusal: Message | None = None
    doubts: tuple[Message, ...] = ()  # reasons why a low score cannot clear this film
    notices: tuple[Message, ...] = ()  # worth knowing, but no doubt
    corrections: tuple[Message, ...] = ()  # what was done to put the picture right
    subscores: dict[str, float] = {}
    findings: tuple[Finding, ...] = ()  # strongest first
    sizes_estimated: bool | None = None  # millimetres come from the chest's width
    timika: float | None = None

    @property
    def flagged(self) -> bool:
        return self.score is not None and self.score >= self.threshold
