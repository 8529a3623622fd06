"""What decides which contours are cavities."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from tbreader.common.arrays import Side
from tbreader.engine.cavities.bayes import ShenParameters
from tbreader.engine.cavities.seeds import PUBLISHED_COEFFICIENTS
from tbreader.engine.networks import Models

Rule = Literal["hybrid", "gicov", "circularity"]
RULES: tuple[Rule, ...] = ("hybrid", "gicov", "circularity")
Limit = Literal["gicov", "clavicular_gicov", "circularity"]


@dataclass(frozen=True)
class CavitySettings:
    """With no arguments, the method as published."""

    parameters: ShenParameters = field(default_factory=ShenParameters)
    coefficients: tuple[float, ...] = PUBLISHED_COEFFICIENTS
    confidence: float | None = None  # the least accepted; None leaves the network out altogether
    rule: Rule = "hybrid"
    dragged: Mapping[tuple[Side, Limit], float] = field(default_factory=dict)  # set by hand

    @property
    def published(self) -> bool:
        return self.confidence is None

    @classmethod
    def default(cls, models: Models) -> "CavitySettings":
        fitted = models.fitted("cavities")
        parameters = ShenParameters(*fitted["parameters"].tolist())
        return cls(parameters, tuple(fitted["coefficients"].tolist()), float(fitted["threshold"]))
