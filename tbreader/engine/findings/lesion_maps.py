"""The lesion networks' maps of the collimated chest."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from tbreader.common.arrays import Array
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.engine.networks import LESION_NETWORKS, Models
from tbreader.films.picture import Picture, standardised

SIZE = 288
STRIDE = 8
MARGIN = 0.08
TOP_CELLS = 9  # a lesion's strength is the mean logit of this many cells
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


def _looks(models: Models) -> list[tuple[str, bool]]:
    """Each network to run, and whether on the mirror image."""
    if models.left_out is None:
        return [(network, number % 2 == 1) for number, network in enumerate(LESION_NETWORKS)]
    # Averaging lowers peaks, so a lone network looks twice. Its scores are then on the scale of all three.
    return [(LESION_NETWORKS[models.left_out], mirrored) for mirrored in (False, True)]


def lesion_maps(anatomy: Anatomy, models: Models, spare_core: bool = False) -> LesionMaps:
    """With `spare_core`, the networks run side by side."""
    picture = anatomy.collimated(MARGIN).resized(SIZE, SIZE)
    image = standardised(picture.pixels)

    def logits_of(look: tuple[str, bool]) -> Array:
        network, mirrored = look
        across = slice(None, None, -1 if mirrored else 1)
        outputs = models.run(network, image[:, across])
        return np.stack([outputs[name][:, across] for name in OUTPUTS])

    looks = _looks(models)
    if spare_core:
        with ThreadPoolExecutor(len(looks)) as pool:
            logits = list(pool.map(logits_of, looks))
    else:
        logits = list(map(logits_of, looks))
    layers = zip(OUTPUTS, np.mean(logits, axis=0), strict=True)
    return LesionMaps(**{name: picture.showing(layer) for name, layer in layers})
