"""The stress set: other renderings and framings of a film, and simulated faults and disease."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from tbreader.common.arrays import Image
from tbreader.common.geometry import Box, blur, resize
from tbreader.engine.analysis import Evidence
from tbreader.research.simulation import disease, rendering
from tbreader.research.simulation.framing import random_framing
from tbreader.research.simulation.worn import with_worn_things

# Changes that should hardly move a score.
HARMLESS = ("gamma", "sharpening", "blur", "noise", "224 px copy")


def _framed(rng: Generator, image: Image, zoom: tuple[float, float], tilt: float, margin: float) -> Image:
    framing = random_framing(rng, Box(0, 0, *image.shape[::-1]), zoom, 0.03, mirror=False, tilt=tilt)
    return resize(
        framing.view(image, 640, margin, oversample=1), 640, round(640 * image.shape[0] / image.shape[1])
    )


def _worn(rng: Generator, image: Image) -> Image:
    rows, columns = image.shape
    return with_worn_things(rng, image, Box(0, 0, columns, rows).grown(-0.12))[0]


STRESSES: dict[str, rendering.Rendering] = {
    "gamma": lambda rng, image: image ** rng.choice([0.7, 1.4]),
    "sharpening": lambda rng, image: np.clip(2 * image - blur(image, 1.5), 0, 1),
    "tone curve": rendering.tone_curve,
    "edge enhancement": rendering.edge_enhancement,
    "local equalisation": rendering.local_equalisation,
    "noise": rendering.noise,
    "blur": rendering.defocus,
    "224 px copy": lambda rng, image: resize(image, 224, 224),
    "JPEG": rendering.jpeg,
    "framing": lambda rng, image: _framed(rng, image, (0.92, 1.4), 1, 0),
    "tilt": lambda rng, image: _framed(rng, image, (1.05, 1.1), 18, 0),
    "breast shadows": rendering.breast_shadows,
    "burned-in text": rendering.burned_in_text,
    "worn things": _worn,
}


def _white_lungs(count: int) -> Callable[[Generator, Evidence], Image]:
    def paint(rng: Generator, evidence: Evidence) -> Image:
        picture = evidence.anatomy.picture
        image = picture.pixels
        for lung in rng.permutation(list(evidence.anatomy.lung_masks(picture).values()))[:count]:
            image, _ = disease.white_out(rng, image, lung, "whole")
        return image

    return paint


def _miliary(rng: Generator, evidence: Evidence) -> Image:
    right, left = evidence.anatomy.lung_masks(evidence.anatomy.picture).values()
    return disease.miliary(rng, evidence.anatomy.picture.pixels, right | left)[0]


def _cut_off(rng: Generator, evidence: Evidence) -> Image:
    image, box = evidence.anatomy.picture.pixels, evidence.anatomy.lung_box(evidence.anatomy.picture)
    x, y = round(box.width * 0.4), round(box.height * 0.4)
    return (
        image[:, box.left + x :],
        image[:, : box.right - x],
        image[box.top + y :],
        image[: box.bottom - y],
    )[rng.integers(4)]


def _misposed(rng: Generator, evidence: Evidence) -> Image:
    turns, negative = divmod(int(rng.integers(1, 8)), 2)
    return np.rot90(np.abs(negative - evidence.anatomy.picture.pixels), turns)


SIMULATIONS: dict[str, Callable[[Generator, Evidence], Image]] = {
    "one lung white": _white_lungs(1),
    "both lungs white": _white_lungs(2),
    "miliary": _miliary,
    "40% of the lungs cut off": _cut_off,
    "turned, negative or both": _misposed,
    "mirrored": lambda rng, evidence: evidence.anatomy.picture.pixels[:, ::-1],
}
