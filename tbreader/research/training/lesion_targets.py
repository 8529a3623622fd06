"""What each lesion map should say of a film, and where that is known."""

import cv2
import numpy as np

from tbreader.common.arrays import Array, Mask, Points
from tbreader.common.geometry import area, centroid, directions, fill
from tbreader.engine.findings.finding import Kind
from tbreader.engine.findings.lesion_maps import OUTPUTS
from tbreader.research.labels.kinds import LABELS_OF_KIND
from tbreader.research.labels.outlines import CAVITY, LabelledLesion
from tbreader.research.training.examples import Example

CELL = 4  # pixels of the working picture
SMALLEST_RADIUS = 9  # pixels; a smaller lesion would fill no cell of the network's maps
CAVITY_RIM = 8  # pixels round a lumen that are neither cavity nor not
SMALL_CAVITY_AREA = np.pi * 35**2  # a polygon under this is mostly the cavity itself
KINDS = ("nodule", "infiltrate", "consolidation", "scar", "effusion")
DENSE = {"consolidation", "pneumonia"}
INFILTRATES = {
    "small_infiltrate",
    "moderate_infiltrate",
    "infiltrate",
    "clustered_nodules",
    "active_tb",
    "miliary",
}
LABELS_OF_MAP = {
    "nodule": LABELS_OF_KIND[Kind.NODULE],
    "infiltrate": INFILTRATES | DENSE,
    "consolidation": DENSE,
    "scar": LABELS_OF_KIND[Kind.SCAR],
    "effusion": LABELS_OF_KIND[Kind.EFFUSION],
}


def _scaled(outline: Points, factor: float) -> Points:
    centre = centroid(outline)
    return centre + (outline - centre) * factor


def large_enough(outline: Points) -> Points:
    if area(outline) >= np.pi * SMALLEST_RADIUS**2:
        return outline
    return centroid(outline) + SMALLEST_RADIUS * directions(16)


def with_rim(lumen: Points) -> Points:
    radius = np.sqrt(area(lumen) / np.pi)
    return _scaled(lumen, 1 + CAVITY_RIM / max(radius, 1))


class Targets:
    """For each map, masks on a grid of CELL pixels."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.shape = (shape[0] // CELL, shape[1] // CELL)
        self.positive = {name: np.zeros(self.shape, bool) for name in OUTPUTS}
        self.unknown = {name: np.zeros(self.shape, bool) for name in OUTPUTS}

    def inside(self, outline: Points) -> Mask:
        return fill((outline + 0.5) / CELL - 0.5, self.shape)

    def coarse(self, mask: Mask, least_share: float = 0.5) -> Mask:
        rows, columns = self.shape
        whole_cells = mask[: rows * CELL, : columns * CELL].astype(np.float32)
        return np.asarray(
            cv2.resize(whole_cells, (columns, rows), interpolation=cv2.INTER_AREA) >= least_share
        )

    def mark(self, cells: Mask, *names: str) -> None:
        for name in names:
            self.positive[name] |= cells

    def doubt(self, cells: Mask | bool, *names: str) -> None:
        """What is marked stays known."""
        for name in names:
            self.unknown[name] |= cells

    def add_lesion(self, lesion: LabelledLesion) -> None:
        core = self.inside(large_enough(lesion.core))
        if not lesion.is_lesion:
            self.doubt(core, "lesion", *KINDS)
            return
        self.mark(core, "lesion", *(name for name, labels in LABELS_OF_MAP.items() if lesion.label in labels))
        if lesion.is_box:  # a box names one finding, and holds healthy lung and other findings too
            box = self.inside(lesion.outline)
            self.doubt(box, "lesion", "nodule", "consolidation")
            self.doubt(box & ~core, *KINDS)
            if lesion.label not in ("active_tb", "healed_tb"):
                self.doubt(box, *KINDS)
        elif lesion.label in ("clustered_nodules", "miliary"):
            self.doubt(core, "nodule")

    def add_cavity(self, lumen: Points) -> None:
        walled = self.inside(with_rim(lumen))
        self.doubt(walled, "cavity")
        self.mark(self.inside(large_enough(lumen)), "cavity")
        self.mark(walled, "lesion")

    def layers(self) -> tuple[Array, Array]:
        """(maps, rows, columns) of what is positive, and of what is unknown."""
        positive = np.stack([self.positive[name] for name in OUTPUTS])
        unknown = np.stack([self.unknown[name] for name in OUTPUTS])
        return positive, unknown & ~positive


def _add_cavities(targets: Targets, example: Example) -> None:
    if example.cavities is None:
        targets.doubt(targets.positive["lesion"] | targets.unknown["lesion"], "cavity")
    for cavity in example.cavities or []:
        targets.add_cavity(cavity.lumen)
    for lesion in example.findings:
        if lesion.label == CAVITY:  # a radiologist's polygon round an area that holds a cavity
            inside = targets.inside(lesion.outline)
            is_outlined = (targets.positive["cavity"] & inside).any()
            if not is_outlined and area(lesion.outline) < SMALL_CAVITY_AREA:
                targets.mark(targets.inside(_scaled(lesion.outline, 2 / 3)), "cavity")
            targets.doubt(inside, "cavity")


def labelled_targets(example: Example) -> Targets:
    """From a film's own labels."""
    targets = Targets(example.grey.pixels.shape)
    for lesion in example.findings:
        targets.add_lesion(lesion)
    _add_cavities(targets, example)
    is_boxed = any(lesion.is_box for lesion in example.findings)
    is_outlined = bool(example.findings) and not is_boxed
    if is_boxed:
        targets.doubt(True, "effusion")
    if is_boxed and not example.case.tb:  # such films have lesions outside their boxes too
        targets.doubt(True, "lesion", *KINDS)
    if not (example.case.lungs or is_outlined):  # only the screening films are free of leads and buttons
        targets.doubt(True, "object")
    return targets
