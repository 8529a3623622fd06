"""The list of findings that a reader works through, and what each of their decisions does to the read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from tbreader.common.arrays import Points
from tbreader.common.geometry import centroid, contains
from tbreader.engine.evidence import Evidence
from tbreader.engine.findings.describing import describe
from tbreader.engine.findings.finding import Finding, Kind
from tbreader.register.ids import derived_id, new_id
from tbreader.register.reads import Action, Label, Opinion, Read

Key = Finding | str  # the model's finding, or the ID of one that the model did not make


@dataclass(frozen=True)
class Item:
    """One line of the list."""

    finding: Finding  # as it stands
    original: Finding | None  # the model's
    opinion: Opinion | None = None  # None until the reader has judged it

    @property
    def key(self) -> Key:
        """It stays the same through every correction."""
        return self.original or (self.opinion.id if self.opinion else "")

    @property
    def action(self) -> Action | None:
        """What the reader did with it."""
        return self.opinion.action if self.opinion else None

    @property
    def contour(self) -> Points:
        """In the file's pixels."""
        return np.array(self.finding.contour)


class Tally(NamedTuple):
    """How the model did on this film, by the reader."""

    true: int
    false: int
    missed: int
    unreviewed: int


def items_of(read: Read, model_findings: Sequence[Finding]) -> list[Item]:
    """The model's findings in its own order, then the reader's."""
    judged = {opinion.original: opinion for opinion in read.opinions}
    items = []
    for finding in model_findings:
        opinion = judged.get(finding)
        items.append(Item(opinion.finding if opinion else finding, finding, opinion))
    others = (opinion for opinion in read.opinions if opinion.original not in model_findings)
    return items + [Item(opinion.finding, opinion.original, opinion) for opinion in others]


def tally(items: Sequence[Item]) -> Tally:
    """A finding that was renamed or redrawn still counts as true."""
    actions = [item.action for item in items]
    true = actions.count(Action.CONFIRMED) + actions.count(Action.CORRECTED)
    return Tally(true, actions.count(Action.REJECTED), actions.count(Action.ADDED), actions.count(None))


def accepted(read: Read, item: Item, finding: Finding) -> Read:
    """The read with this finding in the item's place: confirmed as it was, or corrected."""
    if item.original is None:
        action = Action.ADDED
    else:
        action = Action.CONFIRMED if finding == item.original else Action.CORRECTED
    changed = _with(read, item, action, finding)
    if changed.label is Label.NORMAL and changed.has_disease:  # it must not go on clearing the patient
        return replace(changed, label=None, impression=None)
    return changed


def added(read: Read, finding: Finding) -> Read:
    """The read with a finding that the model missed."""
    return accepted(read, Item(finding, None), finding)


def rejected(read: Read, item: Item) -> Read:
    """The model's finding is marked false; one that the reader added is taken away."""
    if item.action is Action.ADDED:
        return replace(read, opinions=tuple(opinion for opinion in read.opinions if opinion.id != item.key))
    return _with(read, item, Action.REJECTED, item.original or item.finding)


def _with(read: Read, item: Item, action: Action, finding: Finding) -> Read:
    opinion = Opinion(item.opinion.id if item.opinion else new_id(), action, finding, item.original)
    opinions = {other.id: other for other in read.opinions} | {opinion.id: opinion}
    return replace(read, opinions=tuple(opinions.values()))


def with_outlines_named(read: Read, model_findings: Sequence[Finding], evidence: Evidence) -> Read:
    """Format 1 kept a cavity's contour alone. Each becomes a finding, on the model's own if that is there."""
    opinions = list(read.opinions)
    for outline in read.outlines:
        contour = np.array(outline.contour)
        judged = {opinion.original for opinion in opinions}
        cavities = (found for found in model_findings if found.kind is Kind.CAVITY and found not in judged)
        inside = (found for found in cavities if contains(contour, centroid(np.array(found.contour))))
        original = None if outline.action is Action.ADDED else next(inside, None)
        finding = describe(Kind.CAVITY, contour, evidence.anatomy, evidence.scale)
        opinions.append(Opinion(derived_id("opinion", outline.id), outline.action, finding, original))
    return replace(read, opinions=tuple(opinions), outlines=())
