"""The lesion networks as a subsystem: any lung opacity raises it."""

from tbreader.common.language import mark as tr
from tbreader.engine.networks import Models
from tbreader.engine.subscores.peaks import likelihood_map, marks
from tbreader.engine.subscores.subsystem import Chest, Subscore

MEANINGS = {"network": tr("Any shadow (network)")}
FAINTEST_REGION = 0.05
OUTLINE_CUTS = (0.5, 0.65, 0.8)  # so that a clear lesion beside a stronger one is outlined too


def measure(chest: Chest, models: Models) -> dict[str, Subscore]:
    maps = chest.maps.result()
    heatmap = likelihood_map(maps.lesion)
    return {"network": Subscore(maps.score, heatmap, marks(heatmap, FAINTEST_REGION, OUTLINE_CUTS))}
