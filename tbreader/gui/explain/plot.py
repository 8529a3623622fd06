"""What a chart shows. Heights run from 0 to 1."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from tbreader.common.arrays import Array


@dataclass(frozen=True)
class Curve:
    """A line, or the area under it."""

    x: Array
    y: Array
    colour: str
    filled: bool = True


@dataclass(frozen=True)
class Tick:
    """A stroke on the x axis that can be clicked."""

    x: float
    colour: str
    index: int  # what a click on it reports
    strong: bool = False  # drawn taller, with a head
    selected: bool = False
    name: str = ""  # written above it


@dataclass(frozen=True)
class Plot:
    """A whole chart. Without curves it is blank, and cannot be dragged."""

    title: str = ""
    span: tuple[float, float] = (0, 1)
    logarithmic: bool = False
    curves: list[Curve] = field(default_factory=list)
    marks: dict[float, str] = field(default_factory=dict)  # the x axis's labels
    axis: str = ""  # what x is
    note: str = ""  # written in the top left corner of the curves
    percent: bool = False  # whether the y axis is labelled, in percent
    threshold: float | None = None  # the line to drag
    accepts_above: bool = True  # which side of the threshold is lit
    default: float | None = None  # where the threshold was before it was dragged
    ticks: list[Tick] = field(default_factory=list)
    dot: tuple[float, float] | None = None
    target: tuple[float, float] | None = None  # the corner of a shaded box at the top left

    def share_of(self, x: ArrayLike) -> Array:
        """How far along the axis a value lies, from 0 to 1. One beyond the span lies at its end."""
        scale = np.log if self.logarithmic else np.asarray
        return np.asarray(np.interp(scale(np.clip(x, *self.span)), scale(self.span), (0, 1)))

    def value_at(self, share: float) -> float:
        """The inverse of `share_of`."""
        (low, high), share = self.span, min(max(share, 0), 1)
        return float(low * (high / low) ** share if self.logarithmic else low + share * (high - low))
