"""Texture analysis (Hogeweg II.C.2): overall, by lesion type, by zone, and left against right."""

import numpy as np
import scipy

from tbreader.common.arrays import SIDES, Image, Mask
from tbreader.common.geometry import outlines
from tbreader.common.language import mark as tr
from tbreader.engine.anatomy.zones import ZONES, lung_zones
from tbreader.engine.networks import Models
from tbreader.engine.subscores.patches import lung_patches
from tbreader.engine.subscores.stumps import stump_sum
from tbreader.engine.subscores.subsystem import Chest, Subscore

CLASSIFIERS = {
    "texture": tr("Abnormal texture"),
    "texture_large": tr("Large opacities"),
    "texture_small": tr("Small opacities"),
    "texture_consolidation": tr("Consolidation"),
}
MEANINGS = {
    **CLASSIFIERS,
    "texture_central": tr("Texture, central zones"),
    "texture_upper": tr("Texture, upper zones"),
    "texture_middle": tr("Texture, middle zones"),
    "texture_lower": tr("Texture, lower zones"),
    "texture_central_asymmetry": tr("Left vs right, central"),
    "texture_upper_asymmetry": tr("Left vs right, upper"),
    "texture_middle_asymmetry": tr("Left vs right, middle"),
    "texture_lower_asymmetry": tr("Left vs right, lower"),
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
        maps[name][patches.inside] = scipy.special.expit(2 * stump_sum(model[name], patches.features))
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
