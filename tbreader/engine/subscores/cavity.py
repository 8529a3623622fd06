"""Shen's detector as a subsystem: the confidence of the film's likeliest cavity."""

from tbreader.common.language import mark as tr
from tbreader.engine.cavities.decision import SMALLEST_MM
from tbreader.engine.networks import Models
from tbreader.engine.subscores.subsystem import Chest, Mark, Subscore

MEANINGS = {"cavity": tr("Cavities")}


def measure(chest: Chest, models: Models) -> dict[str, Subscore]:
    large = [c for c in chest.cavities.result().candidates if c.diameter_mm > SMALLEST_MM]
    best = [Mark(c.centre, c.confidence, c.contour) for c in large[:1]]
    return {"cavity": Subscore(best[0].likelihood if best else 0.0, marks=best)}
