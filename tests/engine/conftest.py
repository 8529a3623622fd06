import cv2
import numpy as np
import pytest

from tbreader.common.geometry import blur, disc
from tbreader.engine.analysis import analyse
from tbreader.films.film import Film


class Chest:
    """Greys from 0 to 1, with their evidence."""

    def __init__(self, image, models):
        self.image = image
        self.evidence = analyse(Film(np.round(np.clip(image, 0, 1) * 255).astype(np.uint8)), models)

    def at(self, x, y):
        """The pixel at these shares of the film's width and height."""
        return np.array([x, y]) * self.image.shape[::-1]


@pytest.fixture(scope="session")
def analysed(models):
    return lambda image: Chest(image, models)


@pytest.fixture(scope="session")
def healed(evidence, analysed):
    """The demo film with its masses levelled to the lung around them."""
    image = evidence.anatomy.picture.pixels
    smooth = blur(image, 2)
    excess = smooth - blur(cv2.morphologyEx(smooth, cv2.MORPH_OPEN, disc(60)), 12)
    right, left = evidence.anatomy.lung_masks(evidence.anatomy.picture).values()
    return analysed(image - 0.95 * excess * blur(right | left, 5))
