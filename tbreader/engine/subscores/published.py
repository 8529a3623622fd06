"""Hogeweg's 14 subscores as published. They are slow and weaker than ours, so they run on demand."""

from tbreader.engine.anatomy.chest import Anatomy
from tbreader.engine.findings.lesion_maps import LesionMaps
from tbreader.engine.findings.marks import likelihood_map, marks
from tbreader.engine.networks import Models
from tbreader.engine.subscores.classic.shape import shape_subscore
from tbreader.engine.subscores.classic.texture import texture_subscores
from tbreader.engine.subscores.subsystem import Subscore

FAINTEST_NODULE = 0.05


def _focal_subscore(maps: LesionMaps) -> Subscore:
    """II.C.3: the nodules' likelihoods, summed. The paper bought its detector; ours is the nodule map."""
    nodules = marks(likelihood_map(maps.nodule), FAINTEST_NODULE)
    return Subscore(sum(nodule.likelihood for nodule in nodules), marks=nodules)


def published_subscores(anatomy: Anatomy, maps: LesionMaps, models: Models) -> dict[str, Subscore]:
    others = {"shape": shape_subscore(anatomy, models), "focal": _focal_subscore(maps)}
    return others | texture_subscores(anatomy, models)
