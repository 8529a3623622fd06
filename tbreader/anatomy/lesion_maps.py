"""The lesion networks' maps of the collimated chest: any opacity, cavities and nodules."""

from dataclasses import dataclass

import numpy as np

from tbreader.anatomy.chest import Anatomy
from tbreader.films.picture import Picture, standardised
from tbreader.models import Models

SIZE = 288
STRIDE = 8
MARGIN = 0.08
TOP_CELLS = 10  # about 0.5% of a whole film


@dataclass(frozen=True)
class LesionMaps:
    """Logits, averaged over the folds' networks."""

    lesion: Picture
    cavity: Picture
    nodule: Picture
    score: float  # the mean of each network's strongest lesion logits


def lesion_maps(anatomy: Anatomy, models: Models) -> LesionMaps:
    """Each network looks at the chest and at its mirror image."""
    picture = anatomy.collimated(MARGIN).resized(SIZE, SIZE)
    image = standardised(picture.pixels)
    looks = np.stack(
        [
            models.logits(f"lesions{fold}", image[:, ::way])[..., ::way]
            for fold in models.folds
            for way in (1, -1)
        ]
    )
    # Scoring each look before averaging keeps the ensemble on the scale of out-of-fold scores.
    strongest = np.sort(looks[:, 0].reshape(len(looks), -1))[:, -TOP_CELLS:]
    lesion, cavity, nodule = (picture.showing(layer) for layer in looks.mean(axis=0))
    return LesionMaps(lesion, cavity, nodule, float(strongest.mean()))
