"""Our Bayes curves: how a measure is spread over true cavities and over other candidates.

Both classes are log-normal with one spread. So the evidence is linear in the measure's logarithm, and
a candidate's prior moves its threshold by a plain factor.
"""

import math
from dataclasses import dataclass

import numpy as np

from tbreader.common.arrays import Array

SMALLEST = 0.005  # a measure is taken as no less, since it has no logarithm at 0


@dataclass(frozen=True)
class MeasureModel:
    """Means and the deviation are of the measure's logarithm."""

    cavity_mean: float
    other_mean: float
    deviation: float

    @property
    def slope(self) -> float:
        """Log odds gained when the measure grows by a factor of e; negative if cavities measure less."""
        return (self.cavity_mean - self.other_mean) / self.deviation**2

    def evidence(self, measure: float) -> float:
        """The log of how much likelier this measure is on a cavity."""
        return self.slope * (math.log(max(measure, SMALLEST)) - (self.cavity_mean + self.other_mean) / 2)

    def measure_with(self, evidence: float) -> float:
        """The inverse of `evidence`."""
        return math.exp((self.cavity_mean + self.other_mean) / 2 + evidence / self.slope)

    def densities(self, x: Array) -> tuple[Array, Array]:
        """Of cavities and of the rest, at positive `x`, up to one common factor."""
        cavity, other = (
            np.exp(-(((np.log(x) - mean) / self.deviation) ** 2) / 2) / x
            for mean in (self.cavity_mean, self.other_mean)
        )
        return cavity, other
