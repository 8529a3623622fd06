"""Why each candidate was accepted or rejected, and the charts that show it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from tbreader.common.arrays import Array, Side
from tbreader.engine.cavities.candidates import Candidate
from tbreader.engine.cavities.settings import Limit, Rule

CURVE_POINTS = 160


class Failure(Enum):
    GICOV = auto()
    CIRCULARITY = auto()
    # Only as published:
    SIZE = auto()
    DUPLICATE = auto()  # another contour already marks this cavity
    PHASE_NOT_RUN = auto()  # phase II found a clavicular cavity in this lung


@dataclass(frozen=True)
class Judgement:
    candidate: Candidate
    least_gicov: float  # this candidate's own thresholds
    most_circularity: float
    failures: tuple[Failure, ...]
    confidence: float  # from 0 to 1; at the default thresholds it passes both tests from a half up
    phase: int = 2

    @property
    def accepted(self) -> bool:
        return not self.failures


@dataclass(frozen=True)
class Tick:
    index: int  # among the judgements
    position: float  # where it is compared with the chart's threshold
    measured: float  # differs from `position` where the candidate's own threshold is not the chart's


@dataclass(frozen=True)
class BayesChart:
    """One lung's curves for one measure. They cross at the threshold, unless that was dragged."""

    x: Array
    cavity: Array  # prior times density
    other: Array
    threshold: float
    accepts_above: bool
    prior: float
    ticks: list[Tick]


@dataclass(frozen=True)
class CavityDecision:
    judgements: list[Judgement]  # one for each candidate, in the same order
    charts: Mapping[tuple[Side, Limit], BayesChart]


def failed_tests(
    candidate: Candidate, least_gicov: float, most_circularity: float, rule: Rule
) -> list[Failure]:
    failures = []
    if rule != "circularity" and candidate.gicov <= least_gicov:
        failures.append(Failure.GICOV)
    if rule != "gicov" and candidate.circularity >= most_circularity:
        failures.append(Failure.CIRCULARITY)
    return failures
