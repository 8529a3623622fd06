"""What the check network learns from: chests and impostors, in any pose, some of them photographed."""

import numpy as np
from numpy.random import Generator

from tbreader.common.arrays import Array, Image, Points
from tbreader.common.errors import InputError
from tbreader.common.geometry import Box
from tbreader.engine.quality.look import FAULTS, Kind, network_input
from tbreader.films.picture import working_picture
from tbreader.films.reading import read_film
from tbreader.research.labels.check_films import is_held_out, is_toddler
from tbreader.research.labels.index import Case
from tbreader.research.labels.not_frontal import not_frontal_pictures
from tbreader.research.simulation import impostors
from tbreader.research.simulation.framing import random_framing, random_margin
from tbreader.research.simulation.photographs import photographed
from tbreader.research.simulation.rendering import random_rendering
from tbreader.research.training.check_chests import DRAWN_SIZE, Chest, Faults, cut_off_view, frontal_view
from tbreader.research.training.loop import Sample
from tbreader.research.training.run import TrainingRun

KIND_SHARES = {Kind.FRONTAL: 0.83, Kind.LATERAL: 0.05, Kind.CUT_OFF: 0.05, Kind.OTHER: 0.07}
MISPOSED_SHARE = 0.17
MIRRORED_SHARE = 0.35
PHOTOGRAPHED_SHARE = 0.1
STORED_WIDTH = 256
# The target falls from 1 to 0 between these ages, since a teenager's chest can be either.
CHILDLIKE_YEARS = (11.5, 16.5)
YOUNG_ADULT_YEARS = 26
# Toddlers come from one hospital, so children from the adults' hospitals are shown more often.
GROUP_SHARES = {"toddler": 0.05, "child": 0.11, "young adult": 0.14, "adult": 0.7}


def _group(case: Case) -> str:
    if is_toddler(case):
        return "toddler"
    if case.age is None or case.age >= YOUNG_ADULT_YEARS:
        return "adult"
    return "child" if case.age < CHILDLIKE_YEARS[1] else "young adult"


def _chest(run: TrainingRun, case: Case) -> Chest:
    grey = run.data.example(case).grey.resized(STORED_WIDTH)
    lungs = [grey.from_file(lung) for lung in run.anatomy(case).lungs.values()]
    if case.age is None:
        return Chest(grey.pixels, lungs, childlike=float(is_toddler(case)))
    return Chest(grey.pixels, lungs, childlike=float(np.interp(case.age, CHILDLIKE_YEARS, (1, 0))))


def _film_edges(corners: Points, turns: int) -> Array:
    """The middles of the film's left, top, right and bottom, as shares of the turned picture."""
    corners = corners / DRAWN_SIZE
    for _ in range(turns):
        corners = np.column_stack([1 - corners[:, 1], corners[:, 0]])
    ordered = np.sort(corners, axis=0)
    return np.concatenate([ordered[:2].mean(axis=0), ordered[2:].mean(axis=0)])


class CheckSamples:
    """Draws samples for the check network."""

    def __init__(self, run: TrainingRun) -> None:
        paths = not_frontal_pictures(run.data.folder, "train")
        pictures = {path: working_picture(read_film(path)).pixels for path in paths}
        self.laterals = [image for path, image in pictures.items() if path.name.startswith("lateral")]
        self.others = [image for path, image in pictures.items() if not path.name.startswith("lateral")]
        if not self.laterals:
            raise InputError(f"Training needs side views, named lateral*, in {run.data.folder}/not-frontal.")
        self.groups: dict[str, list[Chest]] = {}
        for case in run.data.cases:
            if not is_held_out(case):
                self.groups.setdefault(_group(case), []).append(_chest(run, case))

    def _any_chest(self, rng: Generator) -> Chest:
        shares = np.array([GROUP_SHARES[name] for name in self.groups])
        chests = self.groups[rng.choice(list(self.groups), p=shares / shares.sum())]
        return chests[rng.integers(len(chests))]

    def _impostor(self, rng: Generator, kind: Kind, mirrored: bool) -> Image:
        if kind == Kind.LATERAL:
            pair = rng.integers(len(self.laterals), size=2)
            first, second = (impostors.warped(rng, self.laterals[index], 0.04) for index in pair)
            blend = rng.uniform(0, 0.4) if rng.random() < 0.5 else 0
            image = (1 - blend) * first + blend * second
        elif self.others and rng.random() < 0.2:
            image = impostors.warped(rng, self.others[rng.integers(len(self.others))], 0.04)
        else:
            image = impostors.any_impostor(rng, self._any_chest(rng).pixels / np.float32(255))
        whole = Box(0, 0, image.shape[1], image.shape[0])
        framing = random_framing(rng, whole, (0.7, 1.3), 0.03, mirrored, tilt=14)
        return random_rendering(rng, framing.view(image, DRAWN_SIZE, random_margin(rng), oversample=1))

    def _view(self, rng: Generator, kind: Kind, mirrored: bool) -> tuple[Image, Faults]:
        if kind == Kind.FRONTAL:
            return frontal_view(rng, self._any_chest(rng), mirrored)
        if kind == Kind.CUT_OFF:
            return cut_off_view(rng, self._any_chest(rng), mirrored), {}
        return self._impostor(rng, kind, mirrored), {}

    def draw(self, rng: Generator) -> Sample:
        """The network's input, then a target for each group of its outputs."""
        kind = Kind(rng.choice(list(KIND_SHARES), p=list(KIND_SHARES.values())))
        mirrored = rng.random() < MIRRORED_SHARE
        image, faults = self._view(rng, kind, mirrored)
        turns, negative = 0, 0
        if rng.random() < (MISPOSED_SHARE if kind == Kind.FRONTAL else 2 * MISPOSED_SHARE):
            turns, negative = divmod(int(rng.integers(1, 8)), 2)
        edges = np.array([0, 0, 1, 1])
        is_photograph = rng.random() < PHOTOGRAPHED_SHARE
        if is_photograph:
            image, corners = photographed(rng, image)
            edges = _film_edges(corners, turns)
        image = np.rot90(1 - image if negative else image, -turns)
        return (
            network_input(np.ascontiguousarray(image, np.float32)),
            np.array(kind, np.int64),
            np.array(turns, np.int64),
            np.array([negative, mirrored, is_photograph], np.float32),
            np.array([faults.get(fault, 0) for fault in FAULTS], np.float32),
            edges.astype(np.float32),
        )
