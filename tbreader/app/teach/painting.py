"""Signs of TB painted into the demo film, so that the truth about them is known."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tbreader.common.arrays import Array, Points
from tbreader.common.geometry import directions, outlines
from tbreader.films.film import Film, Identity
from tbreader.films.picture import Picture, working_picture
from tbreader.research.simulation.disease import cavity, infiltrate

Place = tuple[float, float]  # as shares of the film's width and height

GAP_PATCH = 0.55  # an infiltrate's radius, over its distance from the gap's centre
LUNG_WINDOW = (14_000, 64_000)  # the demo film's own window is too pale for a projector
MASS_POINTS = 32
# The demo film's own masses, model-labelled: each one's centre and radii.
HOLLOW_MASS = ((0.14, 0.68), (0.06, 0.065))  # its dark centre may be a real cavity
MASSES: tuple[tuple[Place, Place], ...] = (
    ((0.245, 0.275), (0.035, 0.035)),
    ((0.235, 0.365), (0.085, 0.06)),
    ((0.34, 0.43), (0.06, 0.075)),
    ((0.24, 0.495), (0.1, 0.05)),
    ((0.18, 0.575), (0.04, 0.04)),
    ((0.275, 0.585), (0.075, 0.055)),
    ((0.26, 0.67), (0.08, 0.05)),
    HOLLOW_MASS,
    ((0.585, 0.255), (0.035, 0.035)),
    ((0.63, 0.39), (0.06, 0.04)),
    ((0.73, 0.365), (0.06, 0.06)),
    ((0.797, 0.44), (0.055, 0.055)),
    ((0.79, 0.6), (0.065, 0.052)),
    ((0.635, 0.68), (0.08, 0.075)),
)


@dataclass(frozen=True)
class Ring:
    """A cavity. Sizes are in pixels of the working picture."""

    centre: Place
    radius: float
    wall: float
    contrast: float = 0.6


@dataclass(frozen=True)
class Patch:
    """An infiltrate."""

    centre: Place
    radius: float


@dataclass(frozen=True)
class Gap:
    """Healthy lung between small infiltrates, which looks like a cavity and is none."""

    centre: Place
    radius: float  # to the infiltrates' centres
    patches: int


Sign = Ring | Patch | Gap


@dataclass(frozen=True)
class Truth:
    """What is known to be on a film. Outlines are in the file's pixels."""

    lesions: list[Points] = field(default_factory=list)  # what a reader should mark
    cavities: list[Points] = field(default_factory=list)  # their inner edges
    spared: list[Points] = field(default_factory=list)  # real, but not asked for: marking one is no error
    doubtful: list[Points] = field(default_factory=list)  # may hold a cavity


def painted(demo: Film, signs: Sequence[Sign]) -> tuple[Film, Truth]:
    """The demo film with these signs, the same on every run."""
    size = np.array(demo.size)
    masses = {mass: size * (mass[0] + directions(MASS_POINTS) * mass[1]) for mass in MASSES}
    truth = Truth(spared=list(masses.values()), doubtful=[masses[HOLLOW_MASS]])
    picture = working_picture(demo)
    greys = picture.pixels
    rng = np.random.default_rng(0)
    for sign in signs:
        centre = picture.from_file(size * sign.centre)
        if isinstance(sign, Ring):
            greys, ring = cavity(rng, greys, centre, sign.radius, sign.wall, sign.contrast)
            truth.cavities.append(picture.to_file(ring.lumen))
            truth.lesions.append(picture.to_file(ring.outer))
        else:
            for place, radius in _patches(sign, centre):
                greys, extent = infiltrate(rng, greys, np.ones(greys.shape, bool), place, radius)
                truth.lesions.append(picture.to_file(outlines(extent)[0]))
    change = picture.showing(greys - picture.pixels).onto(Picture(demo.pixels, np.eye(3)))
    pixels = demo.pixels + change * np.float32(np.ptp(demo.pixels))
    pixels = np.clip(pixels, 0, np.iinfo(np.uint16).max).astype(np.uint16)
    return replace(demo, pixels=pixels, window=LUNG_WINDOW, identity=Identity()), truth


def _patches(sign: Patch | Gap, centre: Array) -> list[tuple[Array, float]]:
    """The centre and radius of each infiltrate."""
    if isinstance(sign, Patch):
        return [(centre, sign.radius)]
    return [(centre + sign.radius * way, GAP_PATCH * sign.radius) for way in directions(sign.patches)]
