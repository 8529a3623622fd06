"""Focal lesions (Hogeweg II.C.3): located nodules, their likelihoods summed."""

from tbreader.models import Models
from tbreader.sentences import tr
from tbreader.subscores.peaks import likelihood_map, marks
from tbreader.subscores.subsystem import Chest, Subscore

MEANINGS = {"focal": tr("Nodules")}
FAINTEST_NODULE = 0.0002


def measure(chest: Chest, models: Models) -> dict[str, Subscore]:
    nodules = marks(likelihood_map(chest.maps.result().nodule), FAINTEST_NODULE)
    return {"focal": Subscore(sum(nodule.likelihood for nodule in nodules), marks=nodules)}
