"""Where the networks think that a cavity's air lies.

The lesion maps point to places, and the lumen network takes a close look at each.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from tbreader.common.arrays import Array, Image, Points, Side
from tbreader.common.geometry import Box, area, blur, centroid, outlines, resize, sample
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.engine.findings.lesion_maps import LesionMaps
from tbreader.engine.findings.marks import peaks
from tbreader.engine.networks import Models
from tbreader.films.picture import Picture

NETWORK = "lumen"
CHEST_WIDTH = 400  # pixels across both lungs, in a close look: 0.7 mm each on a usual chest
SIZE = 128
STRIDE = 4
LEAST_CONTRAST = 0.04  # added to a close look's deviation, so that flat lung stays flat
MOST_LOOKS = 4
WORTH_A_LOOK = -4.0  # the cavity map's logit plus the lesion map's
SEEN_WELL = 36  # pixels from a look's centre; nearer its edge, a wall would be cut
RIM_DROP = 2.0  # logits below its peak at which a faint lumen ends
FAINTEST = -5.0  # logit
MOST_IN_A_LOOK = 2


@dataclass(frozen=True)
class Lumen:
    """Points are in the file's pixels."""

    side: Side
    outline: Points
    logits: tuple[float, float, float]  # of the lumen network, the cavity map and the lesion map

    @property
    def centre(self) -> Array:
        return centroid(self.outline)


def close_grid(anatomy: Anatomy) -> Picture:
    """The whole film, at the scale of a close look."""
    picture = anatomy.picture
    return picture.resized(round(picture.width * CHEST_WIDTH / anatomy.lung_box(picture).width))


def normalised(look: Image) -> Image:
    """A close look, as the network takes it."""
    return (look - look.mean()) / (look.std() + LEAST_CONTRAST)


def _value_at(layer: Picture, point: Array) -> float:
    return float(sample(layer.pixels, layer.from_file(point)[None, None])[0, 0])


def _places(anatomy: Anatomy, maps: LesionMaps) -> list[Array]:
    """Real cavities lie in diseased lung, so the two maps together place them better than either."""
    joint = maps.cavity.showing(blur(maps.cavity.pixels + maps.lesion.pixels, 0.5))
    cells = peaks(joint.pixels, WORTH_A_LOOK)
    return [place for place in joint.to_file(cells) if anatomy.is_near_lung(place)]


def _outline(logits: Image, cell: Array) -> Points:
    """On a grid STRIDE times finer: the peak's hill, down to even odds or a little below its top."""
    fine = resize(logits, SIZE, SIZE)
    x, y = cell.astype(int) * STRIDE + STRIDE // 2
    level = min(fine[y, x] - RIM_DROP / 2, max(fine[y, x] - RIM_DROP, 0))
    _, parts = cv2.connectedComponents((fine >= level).view(np.uint8))
    return outlines(parts == parts[y, x])[0]


def _look(grid: Picture, place: Array, network: str, models: Models) -> list[tuple[Points, float]]:
    """The outlines and logits of the lumens about one place."""
    left, top = np.round(grid.from_file(place)).astype(int) - SIZE // 2
    look = grid.cropped(Box(left, top, left + SIZE, top + SIZE))
    logits = models.run(network, normalised(look.pixels))["lumen"]
    cells = peaks(logits, FAINTEST, spacing=3)
    off_centre = np.abs((cells + 0.5) * STRIDE - SIZE / 2).max(axis=1)
    chosen = cells[off_centre <= SEEN_WELL][:MOST_IN_A_LOOK]
    return [(look.to_file(_outline(logits, cell)), float(logits[cell[1], cell[0]])) for cell in chosen]


def find_lumens(anatomy: Anatomy, maps: LesionMaps, models: Models) -> list[Lumen]:
    """Possible lumens. Neighbouring looks may give the same one twice."""
    places = _places(anatomy, maps)
    if not places:
        return []
    network = NETWORK if models.left_out is None else f"{NETWORK}{models.left_out}"
    grid = close_grid(anatomy)
    looked_at: list[Array] = []
    lumens = []
    for place in places:
        on_grid = grid.from_file(place)
        if any(np.abs(on_grid - other).max() < SEEN_WELL * 0.75 for other in looked_at):
            continue
        looked_at.append(on_grid)
        for outline, logit in _look(grid, place, network, models):
            centre = centroid(outline)
            if area(outline) > 0 and anatomy.is_near_lung(centre):
                logits = (logit, _value_at(maps.cavity, centre), _value_at(maps.lesion, centre))
                lumens.append(Lumen(anatomy.side_of(centre), outline, logits))
        if len(looked_at) == MOST_LOOKS:
            break
    return lumens
