"""A subscore with its evidence."""

from dataclasses import dataclass, field

from tbreader.common.arrays import Points
from tbreader.engine.findings.marks import Mark
from tbreader.films.picture import Picture


@dataclass(frozen=True)
class Subscore:
    """A number that rises with abnormality, and what to show for it. Outlines are in the file's pixels."""

    value: float
    heatmap: Picture | None = None  # likelihoods from 0 to 1
    marks: list[Mark] = field(default_factory=list)  # strongest first
    outlines: list[Points] = field(default_factory=list)  # what was measured
    expected: list[Points] = field(default_factory=list)  # what a normal film would have
