"""Focal lesions (Hogeweg II.C.3): located nodules, their likelihoods summed."""

from tbreader.common.language import mark as tr
from tbreader.engine.networks import Models
from tbreader.engine.subscores.peaks import likelihood_map, marks
from tbreader.engine.subscores.subsystem import Chest, Subscore

MEANINGS = {"focal": tr("Nodules")}
FAINTEST_NODULE = 0.0002


def measure(chest: Chest, models: Models) -> dict[str, Subscore]:
    nodules = marks(likelihood_map(chest.maps.result().nodule), FAINTEST_NODULE)
    return {"focal": Subscore(sum(nodule.likelihood for nodule in nodules), marks=nodules)}
