"""Everything but the model's assessment that bears on the answer."""

from enum import IntEnum

import msgspec

from tbreader.common.messages import Message
from tbreader.register.care import Care
from tbreader.register.reads import Read, Settlement
from tbreader.register.records import Tick


class Concern(IntEnum):
    """How much a film gives cause for, in rising order."""

    NONE = 0
    OTHER_DISEASE = 1
    TB = 2


class Facts(msgspec.Struct, frozen=True):
    age: float | None = None  # years, on the film's day
    age_unreadable: bool = False
    ticks: frozenset[Tick] = frozenset()
    reads: tuple[Read, ...] = ()
    settlement: Settlement | None = None
    care: tuple[Care, ...] = ()  # only what is current for this film
    other_films: Concern = Concern.NONE  # the worst of the person's other current films
    doubts: tuple[Message, ...] = ()  # about the records, so no read lifts them


def youngest(*ages: float | None) -> float | None:
    """Where ages disagree, the youngest is the safest."""
    return min((age for age in ages if age is not None), default=None)
