"""Texture analysis (Hogeweg II.C.2): overall, by lesion type, by zone, and left against right."""

import numpy as np

from tbreader.common.arrays import SIDES, Image, Mask
from tbreader.common.geometry import logistic, outlines
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.engine.anatomy.zones import ZONES, lung_zones
from tbreader.engine.networks import Models
from tbreader.engine.scoring.stumps import stump_sum
from tbreader.engine.subscores.classic.patches import lung_patches
from tbreader.engine.subscores.subsystem import Subscore

CLASSIFIERS = ("texture", "texture_large", "texture_small", "texture_consolidation")
QUANTILE = 0.95


def _score(likelihood: Image, mask: Mask) -> float:
    return float(np.quantile(likelihood[mask], QUANTILE)) if mask.any() else 0.0


def texture_subscores(anatomy: Anatomy, models: Models) -> dict[str, Subscore]:
    model = models.fitted("texture")
    patches = lung_patches(anatomy, int(model["width"]))
    grid, subscores, maps = patches.grid, {}, {}
    for name in CLASSIFIERS:
        maps[name] = np.zeros(patches.inside.shape, np.float32)
        maps[name][patches.inside] = logistic(2 * stump_sum(model[name], patches.features))
        # The maps by lesion type look alike whatever the lesion, so only the overall one is shown.
        heatmap = grid.showing(maps[name]) if name == "texture" else None
        subscores[name] = Subscore(_score(maps[name], patches.inside), heatmap)
    likelihood, zones = maps["texture"], lung_zones(patches.lungs)
    for zone in ZONES:
        right, left = (zones[side, zone] for side in SIDES)
        heatmap = grid.showing(likelihood * (right | left))
        borders = [grid.to_file(part) for mask in (right, left) for part in outlines(mask)[:1]]
        asymmetry = abs(_score(likelihood, right) - _score(likelihood, left))
        subscores[f"texture_{zone}"] = Subscore(_score(likelihood, right | left), heatmap, outlines=borders)
        subscores[f"texture_{zone}_asymmetry"] = Subscore(asymmetry, heatmap, outlines=borders)
    return subscores
