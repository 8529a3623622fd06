"""The training split, in three folds, with labels on each film's working picture."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from tbreader.common.arrays import SIDES, Image, Points, Side
from tbreader.common.errors import InputError
from tbreader.common.geometry import Box, area, outlines
from tbreader.engine.networks import version_of
from tbreader.films.picture import Picture, working_picture
from tbreader.films.reading import read_film
from tbreader.research.labels import outlines as reference
from tbreader.research.labels.index import Case, read_index
from tbreader.research.labels.not_frontal import not_frontal_pictures

HEART_BORDER = 0.68  # of the chest's width: the left lung starts further out than this
SMALLEST_LUNG = 0.1  # of the larger lung; anything less is a speck in the mask


@dataclass(frozen=True)
class Example:
    case: Case
    grey: Picture  # the working picture, as uint8 to save memory
    findings: list[reference.LabelledLesion]
    cavities: list[reference.LabelledCavity] | None  # None where nobody searched for them
    lungs: dict[Side, Points] | None
    clavicles: dict[Side, Points] | None

    @property
    def covers_heart(self) -> bool:
        """One mask in eight includes the lung behind the heart. The usual convention leaves it out."""
        assert self.lungs
        chest, (x, y) = Box.around(np.vstack(list(self.lungs.values()))), self.lungs["left"].T
        beside_heart = np.abs((y - y.min()) / np.ptp(y) - 0.75) < 0.05
        return bool((x[beside_heart].min() - chest.left) / chest.width < HEART_BORDER)

    @property
    def pixels(self) -> Image:
        return self.grey.pixels.astype(np.float32) / 255

    @property
    def picture(self) -> Picture:
        return self.grey.showing(self.pixels)


class TrainingSet:
    def __init__(self, index: Path) -> None:
        self.index = index
        self.folder = index.parent
        self.cases = [case for case in read_index(index) if case.split == "train"]
        if not self.cases:
            raise InputError(f"{index} has no films whose split is 'train'.")
        self.findings = reference.read_findings(self.folder / reference.FINDINGS_FILE)
        self.cavities = reference.read_cavities(self.folder / reference.CAVITIES_FILE)
        self.clavicles = reference.read_clavicles(self.folder / reference.CLAVICLES_FILE)
        self.sources_with_tb = {case.source for case in self.cases if case.tb}
        sources_with_normals = {case.source for case in self.cases if case.tb is False}
        # Elsewhere the source gives the label away, so a model could learn the hospital.
        self.two_class = [
            case
            for case in self.cases
            if case.source in self.sources_with_tb & sources_with_normals and case.tb is not None
        ]
        if not self.two_class:
            raise InputError(f"{index} has no source with both TB and normal training films.")
        rest = sorted(set(self.cases) - set(self.two_class), key=lambda case: case.path)
        self.other_normals = [case for case in rest if case.abnormal is False and case.view != "AP"]
        self.read_normals = [case for case in self.other_normals if not case.is_mined]
        self.other_tb = [case for case in rest if case.tb]
        self._loaded: dict[Path, Example] = {}

    @cached_property
    def version(self) -> str:
        """A digest of the training films, their masks and their labels."""
        tables = (reference.FINDINGS_FILE, reference.CAVITIES_FILE, reference.CLAVICLES_FILE)
        paths = [self.index, *(self.folder / name for name in tables)]
        paths += [case.path for case in self.cases]
        paths += [case.lungs for case in self.cases if case.lungs]
        paths += not_frontal_pictures(self.folder, "train")
        versions = [version_of(path.read_bytes()) for path in paths if path.is_file()]
        return version_of(" ".join(versions).encode())

    def labels(self, case: Case) -> set[str]:
        return {finding.label for finding in self.findings.get(case.path, [])}

    def example(self, case: Case) -> Example:
        if case.path not in self._loaded:
            self._loaded[case.path] = self._load(case)
        return self._loaded[case.path]

    def _load(self, case: Case) -> Example:
        picture = working_picture(read_film(case.path))
        findings = [
            replace(finding, outline=picture.from_file(finding.outline))
            for finding in self.findings.get(case.path, [])
        ]
        clavicles = {
            side: picture.from_file(points) for side, points in self.clavicles.get(case.path, {}).items()
        }
        cavities = None
        if case.path in self.cavities:
            searched = self.cavities[case.path]
            cavities = [replace(cavity, lumen=picture.from_file(cavity.lumen)) for cavity in searched]
        grey = picture.showing(np.round(picture.pixels * 255).astype(np.uint8))
        return Example(case, grey, findings, cavities, _lungs(case, picture), clavicles or None)


def _lungs(case: Case, picture: Picture) -> dict[Side, Points] | None:
    if case.lungs is None:
        return None
    parts = outlines(reference.read_mask(case.lungs))[:2]
    if len(parts) < 2 or area(parts[1]) < SMALLEST_LUNG * area(parts[0]):
        return None
    parts.sort(key=lambda part: float(part[:, 0].mean()))
    return {side: picture.from_file(part) for side, part in zip(SIDES, parts, strict=True)}
