"""The lesion networks' maps of the collimated chest: any opacity, cavities and nodules."""

from dataclasses import dataclass

import numpy as np

from tbreader.common.arrays import Array, Image
from tbreader.common.geometry import resize
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.engine.networks import Models
from tbreader.films.picture import Picture, standardised

SIZE = 288
STRIDE = 8
MARGIN = 0.08
TOP_CELLS = 4
TRANSFORMER = "transformer"
TRANSFORMER_SIZE = 224
HEAD_SHARE = 0.35


@dataclass(frozen=True)
class LesionMaps:
    """Logits, averaged over the networks."""

    lesion: Picture
    cavity: Picture
    nodule: Picture
    score: float  # the mean of each network's strongest lesion logits


def patch_features(image: Image, models: Models) -> Array:
    """(patches, features) of a standardised view, from the transformer that all folds' heads share."""
    return models.run(TRANSFORMER, resize(image, TRANSFORMER_SIZE, TRANSFORMER_SIZE))


def lesion_maps(anatomy: Anatomy, models: Models) -> LesionMaps:
    """Each fold has a convolutional network and a head on the transformer, which err on different films."""
    picture = anatomy.collimated(MARGIN).resized(SIZE, SIZE)
    image = standardised(picture.pixels)
    features = patch_features(image, models)
    looks = np.array(
        [(models.run(f"lesions{fold}", image), models.run(f"head{fold}", features)) for fold in models.folds]
    )
    shares = np.array([1 - HEAD_SHARE, HEAD_SHARE], np.float32)
    # Scoring each look before averaging keeps the ensemble on the scale of out-of-fold scores.
    strongest = np.sort(looks[:, :, 0].reshape(len(looks), len(shares), -1))[..., -TOP_CELLS:]
    lesion, cavity, nodule = (picture.showing(layer) for layer in np.tensordot(shares, looks.mean(axis=0), 1))
    return LesionMaps(lesion, cavity, nodule, float(strongest.mean(axis=(0, 2)) @ shares))
