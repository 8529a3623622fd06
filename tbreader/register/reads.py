"""What one reader has said of one film. Field names and enum values are stored, so they never change."""

from datetime import datetime
from enum import StrEnum
from typing import TypeVar

import msgspec

from tbreader.engine.findings.finding import Finding, Kind, Outline


class Label(StrEnum):
    NORMAL = "normal"
    TB = "tb"
    OTHER = "other abnormality"


class Impression(StrEnum):
    NORMAL = "normal"
    ACTIVE_TB = "active_tb"
    HEALED_TB = "healed_tb"
    OTHER = "other"


LABEL_OF_IMPRESSION = {
    Impression.NORMAL: Label.NORMAL,
    Impression.ACTIVE_TB: Label.TB,
    Impression.HEALED_TB: Label.OTHER,
    Impression.OTHER: Label.OTHER,
}


class Quality(StrEnum):
    GOOD = "good"
    LIMITED = "limited"
    INADEQUATE = "inadequate"  # a normal read of such a picture clears nobody


class Action(StrEnum):
    CONFIRMED = "confirmed"
    REJECTED = "rejected"
    CORRECTED = "corrected"  # renamed, redrawn or both
    ADDED = "added"


class Opinion(msgspec.Struct, frozen=True, omit_defaults=True):
    """A reader's word on one finding."""

    id: str
    action: Action
    finding: Finding  # as the reader leaves it
    original: Finding | None = None  # the model's, unless the reader added this one


class CavityOutline(msgspec.Struct, frozen=True):
    """A cavity that was confirmed, rejected or added in format 1, which kept only its contour."""

    id: str
    action: Action
    contour: Outline


class Tool(StrEnum):
    RULER = "ruler"  # two points
    CARDIOTHORACIC = "cardiothoracic"  # the two ends of the heart's width, then of the chest's


class Measurement(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    tool: Tool
    points: Outline
    value: float  # millimetres, or the ratio
    estimated: bool = False  # the file gave no pixel spacing


Mark = TypeVar("Mark", bound=Opinion | CavityOutline | Measurement)


class Addendum(msgspec.Struct, frozen=True):
    time: datetime
    text: str
    label: Label | None = None  # set if the addendum changed the read's label
    impression: Impression | None = None  # or its impression


class Read(msgspec.Struct, frozen=True):
    """The register sets `blind`, `time`, `signed` and `addenda`. The rest is the reader's."""

    reader: str
    label: Label | None = None
    note: str = ""
    quality: Quality | None = None
    findings_text: str = ""
    impression: Impression | None = None
    recommendation: str = ""
    free_text: str = ""
    opinions: tuple[Opinion, ...] = ()
    outlines: tuple[CavityOutline, ...] = ()
    measurements: tuple[Measurement, ...] = ()
    timika: float | None = None  # after the reader's corrections
    blind: bool = False  # the label was given before this reader had been shown the model's result
    time: datetime | None = None  # of the last change
    signed: datetime | None = None
    addenda: tuple[Addendum, ...] = ()

    @property
    def has_content(self) -> bool:
        """False once everything in it has been undone."""
        return self != Read(self.reader, blind=self.blind, time=self.time)

    @property
    def has_disease(self) -> bool:
        """Whether the reader stands by a finding that is more than a button or a chain."""
        actions = [opinion.action for opinion in self.opinions if opinion.finding.kind is not Kind.OBJECT]
        actions += [outline.action for outline in self.outlines]
        return any(action is not Action.REJECTED for action in actions)


class Settlement(msgspec.Struct, frozen=True):
    """The last word on a film whose readers disagreed. It lapses if a reader then gives another label."""

    reader: str
    label: Label
    note: str
    time: datetime


def agreed_labels(reads: tuple[Read, ...], settlement: Settlement | None) -> frozenset[Label]:
    """The labels that stand on a film. More than one means that its readers disagree."""
    if settlement:
        return frozenset({settlement.label})
    return frozenset(read.label for read in reads if read.label)
