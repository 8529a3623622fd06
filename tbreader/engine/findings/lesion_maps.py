"""The lesion networks' maps of the collimated chest."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from tbreader.common.arrays import Array
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.engine.networks import LESION_NETWORKS, Models
from tbreader.films.picture import Picture, standardised

SIZE = 288
STRIDE = 8
MARGIN = 0.08
TOP_CELLS = 4  # a lesion's strength is the mean logit of this many cells
OUTPUTS = ("lesion", "cavity", "nodule", "infiltrate", "consolidation", "scar", "effusion", "object")


@dataclass(frozen=True)
class LesionMaps:
    """Logits, averaged over the networks."""

    lesion: Picture  # any opacity that is disease
    cavity: Picture
    nodule: Picture
    infiltrate: Picture
    consolidation: Picture
    scar: Picture
    effusion: Picture
    object: Picture


def strength(logits: Array) -> float:
    """How surely these cells, of which there is at least one, hold a lesion."""
    return float(np.sort(logits, axis=None)[-TOP_CELLS:].mean())


def lesion_maps(anatomy: Anatomy, models: Models, spare_core: bool = False) -> LesionMaps:
    """With `spare_core`, the networks run side by side."""
    picture = anatomy.collimated(MARGIN).resized(SIZE, SIZE)
    image = standardised(picture.pixels)
    networks = LESION_NETWORKS if models.left_out is None else [LESION_NETWORKS[models.left_out]]
    look_with = partial(models.run, image=image)
    if spare_core:
        with ThreadPoolExecutor(len(networks)) as pool:
            looks = list(pool.map(look_with, networks))
    else:
        looks = list(map(look_with, networks))
    maps = {name: np.mean([look[name] for look in looks], axis=0) for name in OUTPUTS}
    return LesionMaps(**{name: picture.showing(logits) for name, logits in maps.items()})
