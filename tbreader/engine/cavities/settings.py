"""What decides which contours are cavities."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from tbreader.common.arrays import Side
from tbreader.engine.cavities.bayes import ShenParameters

Rule = Literal["hybrid", "gicov", "circularity"]
RULES: tuple[Rule, ...] = ("hybrid", "gicov", "circularity")
Limit = Literal["gicov", "clavicular_gicov", "circularity"]


@dataclass(frozen=True)
class CavitySettings:
    parameters: ShenParameters = field(default_factory=ShenParameters)  # of the method as published
    eagerness: float = 0.0  # log odds added to our method's priors
    rule: Rule = "hybrid"
    dragged: Mapping[tuple[Side, Limit], float] = field(default_factory=dict)  # thresholds set by hand
