"""The film with its suspicious regions drawn in, for reports."""

import cv2
import numpy as np

from tbreader.common.arrays import Array
from tbreader.common.geometry import fill
from tbreader.engine.analysis import Evidence
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.engine.decision import Decision
from tbreader.films.film import Film
from tbreader.films.picture import Picture, shrunk

SIDE = 1024
REGION_COLOUR = (255, 170, 40)
LUNG_COLOUR = (110, 170, 230)
CHEST_MARGIN = 1.06


def display_picture(film: Film, evidence: Evidence | None) -> Picture:
    """The film upright and bone white, about SIDE pixels across, with greys from 0 to 1."""
    picture = shrunk(film, SIDE)
    width, height = picture.width, picture.height * film.aspect
    scale = SIDE / max(width, height)
    picture = picture.resized(max(1, round(width * scale)), max(1, round(height * scale)))
    black, white = film.window or np.percentile(picture.pixels, (0.2, 99.8))
    grey = np.clip((picture.pixels - black) / max(white - black, 1), 0, 1).astype(np.float32)
    return evidence.orientation.applied_to(picture.showing(grey)) if evidence else picture.showing(grey)


def chest_outline(anatomy: Anatomy) -> Array:
    """Just around both lungs, in the file's pixels. Burned-in names lie outside it."""
    hull = cv2.convexHull(np.vstack(list(anatomy.lungs.values())).astype(np.float32))[:, 0]
    centre = (hull.min(0) + hull.max(0)) / 2
    return np.asarray(centre + (hull - centre) * CHEST_MARGIN)


def marked_film(
    picture: Picture, evidence: Evidence | None, decision: Decision | None, chest_only: bool = False
) -> Array:
    """(rows, columns, 3) uint8 RGB. With `chest_only`, all but the chest is black."""
    grey = cv2.convertScaleAbs(picture.pixels, alpha=255)
    if chest_only:
        grey *= fill(picture.from_file(chest_outline(evidence.anatomy)), grey.shape) if evidence else False
    image = cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)
    if evidence is None or decision is None:
        return image
    line = max(1, picture.width // 340)
    drawn = [(lung, LUNG_COLOUR, max(1, line // 2)) for lung in evidence.anatomy.lungs.values()]
    for outline, colour, width in drawn + [
        (region.contour, REGION_COLOUR, line) for region in decision.regions
    ]:
        corners = np.round(picture.from_file(outline) * 16).astype(np.int32)
        cv2.polylines(image, [corners], True, colour, width, cv2.LINE_AA, shift=4)
    for letter, x in (("R", 5 * line), ("L", picture.width - 15 * line)):
        for colour, width in (((0, 0, 0), 3 * line), ((255, 255, 255), line)):
            cv2.putText(
                image,
                letter,
                (x, picture.height // 2),
                cv2.FONT_HERSHEY_SIMPLEX,
                line / 2.2,
                colour,
                width,
                cv2.LINE_AA,
            )
    return image


def captioned(image: Array, lines: list[str]) -> Array:
    """With ASCII lines of text in a strip below."""
    size = image.shape[1] / 1400
    height = round(46 * size)
    strip = np.zeros((height * len(lines) + height // 2, image.shape[1], 3), np.uint8)
    for row, line in enumerate(lines, 1):
        cv2.putText(
            strip,
            line,
            (height // 2, row * height),
            cv2.FONT_HERSHEY_SIMPLEX,
            size,
            (255, 255, 255),
            1,
            cv2.LINE_AA,
        )
    return np.vstack([image, strip])
