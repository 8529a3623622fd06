"""Shen III.C: each lung's Bayes thresholds for GICOV and circularity.

Both measures are modelled as mixtures over how many of the 16 samples lie on an edge, or off the
circle. docs/methods.md gives the derivation and where it departs from the printed formulas.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from tbreader.common.arrays import Array

SAMPLES = 16
PATTERNS = np.arange(SAMPLES + 1)
RADIUS_NOISE = 0.5  # pixels, of a sample that does lie on the circle
LOWEST_GAMMA = 1.5  # below this, log(gamma) no longer makes a usable noise level


@dataclass(frozen=True)
class ShenParameters:
    """The defaults are the paper's."""

    r_v: float = 0.70  # a cavity has at least this share of its samples on an edge
    p_v: float = 0.57  # the prior chance that a sample is on an edge
    r_m: float = 0.60  # a cavity has less than this share of its samples off the circle
    p_m: float = 0.70  # the prior chance that a sample is off the circle
    c_m: float = 0.85  # the confidence of the bound on the longest radius


@dataclass(frozen=True)
class EdgeModel:
    """The gradient on a strong edge, and its noise (equations 11 and 12)."""

    mu: float
    sigma: float

    @classmethod
    def of(cls, gx: Array, gy: Array) -> "EdgeModel":
        spread = float(gx.std() + gy.std()) / 2 if gx.size else 0.0
        if spread < 1e-3:  # an empty or flat region has no edges to learn from
            return cls(1.0, 0.1)
        span = float(np.ptp(gx) + np.ptp(gy)) / 2
        return cls(span / math.sqrt(spread**2 + 2 * math.pi), spread / (2 * math.sqrt(2 * math.pi)))


@dataclass(frozen=True)
class Mixture:
    """A measure's density as weighted normal components, each a cavity's or not."""

    means: Array
    deviations: Array
    priors: Array
    is_cavity: Array

    def log_curves(self, x: Array) -> tuple[Array, Array]:
        """log P(class) p(x | class), for cavities and for the rest."""
        z = (x[:, None] - self.means) / self.deviations
        terms = np.log(self.priors / (self.deviations * math.sqrt(2 * math.pi))) - z**2 / 2
        cavity, other = (
            np.logaddexp.reduce(terms[:, own], axis=1) for own in (self.is_cavity, ~self.is_cavity)
        )
        return cavity, other

    def threshold(self) -> float:
        """Where the curves cross, searching from the other class's side towards the cavities'."""
        cavity, other = self.means[self.is_cavity], self.means[~self.is_cavity]
        rising = cavity.mean() > other.mean()
        ends = (
            (self.means.min(), min(self.means.max(), cavity.min() + 8))
            if rising
            else (2 * self.means.max(), 0)
        )
        x = np.linspace(ends[0], ends[1], 160)
        odds = np.subtract(*self.log_curves(x))
        if not (crossings := np.flatnonzero((odds[:-1] <= 0) & (odds[1:] > 0))).size:
            return float(x[0] if odds[0] > 0 else x[-1])
        at = np.s_[crossings[0] : crossings[0] + 2]
        return float(np.interp(0, odds[at], x[at]))


def _binomial(chance: float) -> Array:
    ways = np.array([math.comb(SAMPLES, count) for count in PATTERNS])
    return np.asarray(ways * chance**PATTERNS * (1 - chance) ** (SAMPLES - PATTERNS))


def _count(share: float) -> int:
    return min(max(math.ceil(share * SAMPLES - 1e-9), 1), SAMPLES)


def gicov_mixture(edges: EdgeModel, parameters: ShenParameters) -> Mixture:
    """Component j has j samples on an edge (equations 13 to 15)."""
    n, r = SAMPLES, PATTERNS / SAMPLES
    spread = np.sqrt(n / (n - 1) * r * (1 - r) * edges.mu**2 + edges.sigma**2)  # expected S
    mean = r * edges.mu
    variance = edges.sigma**2 * (1 / spread**2 + n * mean**2 / ((n - 1) * spread**4))
    is_cavity = _count(parameters.r_v) <= PATTERNS
    return Mixture(math.sqrt(n) * mean / spread, np.sqrt(variance), _binomial(parameters.p_v), is_cavity)


def radius_model(gamma: float, c_m: float) -> tuple[float, float]:
    """How far an off-circle sample lies from the circle, and the longest radius (16 to 19)."""
    mu = math.log(max(gamma, LOWEST_GAMMA), math.pi)
    sigma = mu**2
    return math.hypot(mu, sigma), 8 * max(mu + sigma * NormalDist().inv_cdf(c_m), 0.05)


def circularity_mixture(gamma: float, parameters: ShenParameters) -> Mixture:
    """Component k has k samples off the circle, each inside or outside it (20 and 21)."""
    n, k, noise = SAMPLES, PATTERNS, RADIUS_NOISE**2
    offset, longest = radius_model(gamma, parameters.c_m)
    mean = noise + k / n * offset**2
    variance = 2 * noise**2 / (n - 1) + 4 * noise * k * offset**2 / (n * (n - 1))
    variance = variance + 2 * k * (k - 1) * offset**4 / (n * (n - 1)) ** 2
    is_cavity = k < _count(parameters.r_m)
    return Mixture(mean / longest, np.sqrt(variance) / longest, _binomial(parameters.p_m), is_cavity)
