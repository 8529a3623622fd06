"""Texture analysis (Hogeweg II.C.2): overall, by lesion type, by zone, and left against right."""

import numpy as np
from scipy.special import expit

from tbreader.anatomy.zones import ZONES, lung_zones
from tbreader.arrays import SIDES, Image, Mask
from tbreader.geometry import outlines
from tbreader.models import Models
from tbreader.subscores.patches import lung_patches
from tbreader.subscores.stumps import stump_sum
from tbreader.subscores.subsystem import Chest, Subscore

CLASSIFIERS = {
    "texture": "Abnormal texture",
    "texture_large": "Large opacities",
    "texture_small": "Small opacities",
    "texture_consolidation": "Consolidation",
}
MEANINGS = {
    **CLASSIFIERS,
    **{f"texture_{zone}": f"Texture, {zone} zones" for zone in ZONES},
    **{f"texture_{zone}_asymmetry": f"Left vs right, {zone}" for zone in ZONES},
}
QUANTILE = 0.95


def _score(likelihood: Image, mask: Mask) -> float:
    return float(np.quantile(likelihood[mask], QUANTILE)) if mask.any() else 0.0


def measure(chest: Chest, models: Models) -> dict[str, Subscore]:
    model = models.fitted("texture")
    patches = lung_patches(chest.anatomy, int(model["width"]))
    grid, subscores, maps = patches.grid, {}, {}
    for name in CLASSIFIERS:
        maps[name] = np.zeros(patches.inside.shape, np.float32)
        maps[name][patches.inside] = expit(2 * stump_sum(model[name], patches.features))
        subscores[name] = Subscore(_score(maps[name], patches.inside), grid.showing(maps[name]))
    likelihood, zones = maps["texture"], lung_zones(patches.lungs)
    for zone in ZONES:
        right, left = (zones[side, zone] for side in SIDES)
        heatmap = grid.showing(likelihood * (right | left))
        borders = [grid.to_file(part) for mask in (right, left) for part in outlines(mask)[:1]]
        asymmetry = abs(_score(likelihood, right) - _score(likelihood, left))
        subscores[f"texture_{zone}"] = Subscore(_score(likelihood, right | left), heatmap, outlines=borders)
        subscores[f"texture_{zone}_asymmetry"] = Subscore(asymmetry, heatmap, outlines=borders)
    return subscores
