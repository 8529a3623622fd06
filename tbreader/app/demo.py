"""The demo film, and teaching cases made from it."""

from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

import numpy as np

from tbreader.common.arrays import Points
from tbreader.common.language import mark as tr
from tbreader.films.film import Film, Identity
from tbreader.films.picture import Picture, working_picture
from tbreader.research.simulation.disease import cavity

DESCRIPTION = tr(
    "Demo film RG1, a public DICOM test image from pydicom-data. It is a real chest film and abnormal, "
    "but not TB."
)
SIMULATED = tr("SIMULATED teaching case: these cavities were painted into the demo film RG1.")


@dataclass(frozen=True)
class Painted:
    centre: tuple[float, float]  # as shares of the film's width and height
    radius: float  # pixels of the working picture
    wall: float


TEACHING_CASES = {
    "Simulated: one cavity": (Painted((0.72, 0.27), 17, 5),),
    "Simulated: behind a clavicle": (Painted((0.29, 0.175), 15, 5),),
    "Simulated: thin and thick walls": (Painted((0.25, 0.3), 20, 2.5), Painted((0.71, 0.25), 13, 8)),
}


def demo_path() -> Path:
    return Path(str(files("data_store") / "data" / "RG1_UNCR.dcm"))


def teaching_case(film: Film, name: str) -> tuple[Film, list[Points]]:
    """The demo film with that case's cavities, and their true inner outlines."""
    picture, rng = working_picture(film), np.random.default_rng(0)
    size, painted, truth = np.array(film.pixels.shape[::-1]), picture.pixels, []
    for spec in TEACHING_CASES[name]:
        centre = picture.from_file(size * spec.centre)
        painted, known = cavity(rng, painted, centre, spec.radius, spec.wall, 0.55)
        truth.append(picture.to_file(known.lumen))
    change = picture.showing(painted - picture.pixels).onto(Picture(film.pixels, np.eye(3)))
    pixels = np.clip(film.pixels + change * float(np.ptp(film.pixels)), 0, 65535).astype(np.uint16)
    return replace(film, pixels=pixels, identity=Identity(name=name)), truth
