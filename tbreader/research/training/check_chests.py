"""Frontal chests for the check network: framed anew, often spoilt, and labelled with their faults."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from tbreader.common.arrays import Array, Image, Mask, Points
from tbreader.common.codes import PictureCode
from tbreader.common.geometry import Box, fill
from tbreader.engine.quality.look import EDGES
from tbreader.research.simulation import disease, spoiling
from tbreader.research.simulation.framing import random_framing
from tbreader.research.simulation.rendering import random_rendering
from tbreader.research.simulation.spoiling import OUTWARDS

DRAWN_SIZE = 192
# A fault's target rises from 0 to 1 between two values. For the four edges they are shares of the
# lungs' height or width; the base has more room, since its first tenth is the tips of the angles.
HARMLESS_DEPTH = np.array([0.0, 0.05, 0.015, 0.015])
HARMFUL_DEPTH = np.array([0.07, 0.17, 0.07, 0.07])
COVERED_SHARE = (0.015, 0.05)  # of the lungs' area; a pacemaker covers about the first
DEEPEST_CUT = 0.3
DEEPEST_BAND = 0.5
CUT_OFF_DEPTH = (0.38, 0.68)  # too much to be worth scoring

Faults = dict[PictureCode, float]


@dataclass(frozen=True)
class Chest:
    """A training film's working picture."""

    pixels: Image  # uint8
    lungs: list[Points]
    childlike: float  # the target for LOOKS_LIKE_CHILD


def _diseased(rng: Generator, chest: Chest) -> Image:
    """The sickest chests must pass as good pictures, so lungs are often whited out."""
    image = chest.pixels.astype(np.float32) / 255
    for index in rng.permutation(2)[: rng.choice(3, p=[0.84, 0.12, 0.04])]:
        part = rng.choice(["whole", "upper", "lower"])
        image, _ = disease.white_out(rng, image, fill(chest.lungs[index], image.shape), part)
    return image


def _field_of_view(rng: Generator, chest: Chest, cut: float) -> Box:
    """All of the film or a tight crop, with the share `cut` of the lungs beyond one edge."""
    rows, columns = chest.pixels.shape
    lungs = Box.around(np.vstack(chest.lungs))
    tips = np.array([lungs.top, lungs.bottom, lungs.left, lungs.right])
    outwards = np.array([-lungs.height, lungs.height, -lungs.width, lungs.width])
    film = np.array([0, rows, 0, columns])
    edges = film.copy()
    if rng.random() < 0.45:
        edges = np.clip(tips + outwards * rng.uniform(0.03, 0.22, 4), 0, [rows, rows, columns, columns])
    if cut:
        edge = rng.integers(4)
        edges[edge] = tips[edge] - cut * outwards[edge]
    top, bottom, left, right = np.round(edges).astype(int).tolist()
    return Box(left, top, right, bottom)


def _framed(rng: Generator, chest: Chest, mirrored: bool, cut: float) -> tuple[Image, list[Points]]:
    zoom = (1.05, 1.5) if not cut and rng.random() < 0.12 else (0.95, 1.02)
    tilt = 14 if rng.random() < 0.3 else 2
    framing = random_framing(rng, _field_of_view(rng, chest, cut), zoom, 0.01, mirrored, tilt)
    margin = 0.0 if rng.random() < 0.8 else rng.uniform(0, 0.6)
    view = framing.view(_diseased(rng, chest), DRAWN_SIZE, margin, oversample=1)
    lungs = [cv2.perspectiveTransform(lung[None], framing.matrix)[0] * DRAWN_SIZE for lung in chest.lungs]
    return random_rendering(rng, view), lungs


def _collimated(rng: Generator, image: Image, outline: Points, hides: bool) -> tuple[Image, Array]:
    """Behind up to three bands, and the depth of lung lost at each edge, to a band or the picture's end.

    The bands keep clear of the lungs, unless it `hides` some.
    """
    reach = outline @ OUTWARDS.T  # how far out each point lies, towards each edge
    tips, spans = reach.max(axis=0), np.ptp(reach, axis=0)
    depths = (tips - DRAWN_SIZE * OUTWARDS.max(axis=1)) / spans
    if not hides and rng.random() < 0.75:
        return image, depths
    cover = np.zeros(image.shape, bool)
    for number, edge in enumerate(rng.permutation(4)[: rng.choice([1, 1, 2, 3])]):
        depth = rng.uniform(-0.2, -0.01)
        if hides and number == 0:
            depth = HARMFUL_DEPTH[edge] + (DEEPEST_BAND - HARMFUL_DEPTH[edge]) * rng.random() ** 2
        elif hides and rng.random() < 0.3:
            depth = HARMFUL_DEPTH[edge] * rng.uniform(1, 1.5)
        point = outline[reach[:, edge].argmax()] - depth * spans[edge] * OUTWARDS[edge]
        cover |= spoiling.band(rng, image.shape, point, OUTWARDS[edge])
        depths[edge] = max(depths[edge], depth)
    return spoiling.covered(rng, image, cover, spoiling.cover_grey(rng)), depths


def _shielded(rng: Generator, image: Image, outline: Points, lungs: Mask) -> tuple[Image, Faults]:
    cover = spoiling.shield(rng, image.shape, Box.around(outline))
    grey = rng.uniform(0.9, 1) if rng.random() < 0.3 else spoiling.cover_grey(rng)
    target = float(np.interp(cover[lungs].mean(), COVERED_SHARE, (0, 1)))
    return spoiling.covered(rng, image, cover, grey), {PictureCode.LUNG_COVERED: target}


def frontal_view(rng: Generator, chest: Chest, mirrored: bool) -> tuple[Image, Faults]:
    """An upright view of the chest, and the targets of the faults that it has."""
    fault = rng.choice(
        ["none", "cut", "band", "shield", "dark", "pale", "blur"], p=[0.5, 0.13, 0.16, 0.1, 0.04, 0.04, 0.03]
    )
    cut = rng.uniform(0.04, DEEPEST_CUT) if fault == "cut" else 0
    image, outlines = _framed(rng, chest, mirrored, cut)
    outline = np.vstack(outlines)
    lungs = fill(outlines[0], image.shape) | fill(outlines[1], image.shape)
    faults = {PictureCode.LOOKS_LIKE_CHILD: chest.childlike}
    if fault == "dark":
        image, faults[PictureCode.OVEREXPOSED] = spoiling.burnt_out(rng, image, lungs), 1
    elif fault == "pale":
        image, faults[PictureCode.UNDEREXPOSED] = spoiling.underexposed(rng, image, lungs), 1
    elif fault == "blur":
        image, faults[PictureCode.BLURRED] = spoiling.blurred(rng, image), 1
    elif fault == "shield":
        image, covered = _shielded(rng, image, outline, lungs)
        faults |= covered
    image, depths = _collimated(rng, image, outline, hides=fault == "band")
    hidden = np.clip((depths - HARMLESS_DEPTH) / (HARMFUL_DEPTH - HARMLESS_DEPTH), 0, 1)
    return image, faults | dict(zip(EDGES, hidden.tolist(), strict=True))


def cut_off_view(rng: Generator, chest: Chest, mirrored: bool) -> Image:
    """A view that lacks much of the lungs."""
    return _framed(rng, chest, mirrored, rng.uniform(*CUT_OFF_DEPTH))[0]
