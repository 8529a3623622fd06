"""Paints disease that the labelled films have too little of, and marks it in the targets."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from tbreader.common.arrays import Image, Mask
from tbreader.common.geometry import Box, area, disc, fill
from tbreader.research.labels.outlines import LabelledLesion
from tbreader.research.simulation import disease, faint
from tbreader.research.simulation.graft import box_to_box, grafted
from tbreader.research.training.examples import Example
from tbreader.research.training.lesion_targets import KINDS, Targets, large_enough

FAINT_KINDS = (
    (faint.haze, "infiltrate"),
    (faint.cluster, "infiltrate"),
    (faint.scar, "scar"),
    (faint.granuloma, "nodule"),
)
FAINT_SHARES = (0.35, 0.35, 0.18, 0.12)
LARGEST_GRAFT = 0.08  # of the lungs' box


@dataclass
class Canvas:
    """A film that is being altered."""

    image: Image
    lungs: list[Mask]  # in random order
    box: Box  # round both lungs
    targets: Targets

    def add(self, painted: tuple[Image, Mask], *kinds: str) -> None:
        self.image, changed = painted
        cells = self.targets.coarse(changed)
        self.targets.mark(cells, "lesion", *kinds)
        self.targets.doubt(cells, *KINDS)


def _cavities(rng: Generator, canvas: Canvas) -> None:
    for lung in canvas.lungs[: rng.integers(1, 3)]:
        centre = disease.cavity_site(rng, lung, np.zeros_like(lung))
        image, cavity, changed = disease.random_cavity(rng, canvas.image, lung, centre)
        canvas.add((image, changed))
        canvas.targets.add_cavity(cavity.lumen)


def _nodules(rng: Generator, canvas: Canvas) -> None:
    for _ in range(rng.integers(1, 4)):
        centre = disease.point_in(rng, canvas.lungs[rng.integers(2)])
        canvas.add(disease.nodule(rng, canvas.image, centre), "nodule")


def _miliary(rng: Generator, canvas: Canvas) -> None:
    canvas.add(disease.miliary(rng, canvas.image, canvas.lungs[0] | canvas.lungs[1]), "infiltrate")


def _infiltrate(rng: Generator, canvas: Canvas) -> None:
    lung = canvas.lungs[0]
    painted = disease.infiltrate(rng, canvas.image, lung, disease.point_in(rng, lung), rng.uniform(20, 70))
    canvas.add(painted, "infiltrate")


def _white_lung(rng: Generator, canvas: Canvas) -> None:
    count = 2 if rng.random() < 0.25 else 1
    for lung in canvas.lungs[:count]:
        part = rng.choice(["whole", "whole", "upper", "lower"])
        canvas.add(disease.white_out(rng, canvas.image, lung, part))


def _effusion(rng: Generator, canvas: Canvas) -> None:
    count = 2 if rng.random() < 0.3 else 1
    for lung in canvas.lungs[:count]:
        midline = (canvas.box.left + canvas.box.right) / 2
        canvas.add(disease.effusion(rng, canvas.image, lung, midline), "effusion")


CLEAR_KINDS = {
    _cavities: 0.3,
    _nodules: 0.15,
    _miliary: 0.1,
    _infiltrate: 0.12,
    _white_lung: 0.13,
    _effusion: 0.2,
}


def paint_clear(rng: Generator, canvas: Canvas) -> None:
    paint = list(CLEAR_KINDS)[rng.choice(len(CLEAR_KINDS), p=list(CLEAR_KINDS.values()))]
    paint(rng, canvas)


def paint_faint(rng: Generator, canvas: Canvas) -> None:
    """One faint lesion anywhere in a lung, since the labelled ones are mostly at the top."""
    lung = canvas.lungs[0]
    inside = cv2.erode(lung.view(np.uint8), disc(5)).view(bool)
    centre = disease.point_in(rng, inside if inside.any() else lung)
    paint, kind = FAINT_KINDS[rng.choice(len(FAINT_KINDS), p=FAINT_SHARES)]
    canvas.add(paint(rng, canvas.image, lung, centre), kind)


def can_be_grafted(lesions: list[LabelledLesion], lungs: Box) -> bool:
    """Only small disease of the lung itself, whose place does not depend on the chest's outline."""
    is_small = sum(area(lesion.core) for lesion in lesions) < LARGEST_GRAFT * lungs.width * lungs.height
    return is_small and all(lesion.is_lesion and lesion.label != "effusion" for lesion in lesions)


def paint_graft(
    rng: Generator, canvas: Canvas, donor: Example, donor_box: Box, places: list[LabelledLesion]
) -> None:
    """Grafts the donor's lung at `places`. A healthy donor's graft teaches that a seam is no disease."""
    matrix = box_to_box(donor_box, canvas.box, mirrored=bool(rng.random() < 0.5))
    rows, columns = canvas.image.shape
    moved = cv2.warpAffine(donor.pixels, matrix, (columns, rows), borderMode=cv2.BORDER_REPLICATE)
    part = np.zeros(canvas.image.shape, bool)
    for place in places:
        place = replace(place, outline=place.outline @ matrix[:, :2].T + matrix[:, 2])
        part |= fill(large_enough(place.core), part.shape)
        if donor.findings:
            canvas.targets.add_lesion(place)
            canvas.targets.doubt(canvas.targets.inside(place.outline), "cavity")
    canvas.image = grafted(canvas.image, moved, part)
