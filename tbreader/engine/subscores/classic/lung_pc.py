"""lung-PC (Hogeweg II.A.2): lungs by k-nearest-neighbour pixel classification.

It sees only air-filled lung, so dense disease bites into its outline. The shape subscore uses that.
"""

import cv2
import numpy as np

from tbreader.common.arrays import Array, Points, Side
from tbreader.common.geometry import blur, disc, fill, outlines, resize, signed_distance
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.engine.networks import Models
from tbreader.engine.scoring.neighbours import neighbour_vote
from tbreader.engine.subscores.classic.features import local_features
from tbreader.films.picture import Picture, standardised

WIDTH = 255  # the paper's 256, as a whole number of steps
STEP = 5
MARGIN = 0.12
NEIGHBOURS = 15
BLUR = 0.7
CLOSING_RADIUS = 10
NEAR_THE_FIELD = 6


def pixel_features(anatomy: Anatomy) -> tuple[Picture, Array]:
    """The picture that is classified, and the features on its coarse grid."""
    crop = anatomy.collimated(MARGIN)
    picture = crop.resized(WIDTH, STEP * max(1, round(crop.height * WIDTH / crop.width / STEP)))
    return picture, local_features(standardised(picture.pixels), STEP)


def lung_pc(anatomy: Anatomy, models: Models) -> dict[Side, Points]:
    """Outlines in the file's pixels; empty for a lung with no air in it."""
    model = models.arrays("lung_pc")
    picture, features = pixel_features(anatomy)
    # Air beside the body is as dark as lung, so only what lies near a lung field counts.
    distances = {side: signed_distance(field) for side, field in anatomy.lung_masks(picture).items()}
    wanted = np.minimum(*distances.values())[STEP // 2 :: STEP, STEP // 2 :: STEP] < NEAR_THE_FIELD + STEP
    rows = (features[wanted] - model["mean"]) / model["deviation"]
    vote = np.zeros(wanted.shape, np.float32)
    vote[wanted] = neighbour_vote(rows, model["prototypes"], model["lung"], NEIGHBOURS)
    aerated = blur(resize(vote, picture.width, picture.height), BLUR) > 0.5
    lungs = {}
    for side, distance in distances.items():
        parts = outlines(aerated & (distance < NEAR_THE_FIELD))
        if parts:
            largest = fill(parts[0], aerated.shape).view(np.uint8)
            parts = outlines(cv2.morphologyEx(largest, cv2.MORPH_CLOSE, disc(CLOSING_RADIUS)))
        lungs[side] = picture.to_file(parts[0][::3]) if parts else np.empty((0, 2))
    return lungs
