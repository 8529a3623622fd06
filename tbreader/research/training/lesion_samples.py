"""Draws the lesion networks' samples: a view of a chest, and what is known of each map."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from tbreader.common.arrays import SIDES
from tbreader.common.geometry import Box, fill
from tbreader.engine.findings.lesion_maps import MARGIN, SIZE, STRIDE
from tbreader.films.picture import standardised
from tbreader.research.labels.index import Case
from tbreader.research.simulation.body import with_body_shadow
from tbreader.research.simulation.framing import random_framing, random_margin
from tbreader.research.simulation.graft import box_to_box
from tbreader.research.simulation.rendering import random_rendering
from tbreader.research.simulation.worn import with_worn_things
from tbreader.research.training import lesion_painting as painting
from tbreader.research.training.examples import TrainingSet
from tbreader.research.training.lesion_targets import CELL, labelled_targets
from tbreader.research.training.loop import Sample
from tbreader.research.training.run import TrainingRun

SHARES = {
    "normal": 0.14,  # from the screening sources
    "read normal": 0.125,  # from hospitals, read by radiologists
    "mined normal": 0.05,  # from hospitals, mined from reports
    "outlined": 0.165,
    "boxed TB": 0.175,
    "cavitary": 0.06,
    "effusion": 0.035,
    "boxed other": 0.05,
    "simulated": 0.065,
    "faint": 0.07,
    "graft": 0.04,
    "healthy graft": 0.025,
}
MINED_TRUST = 0.4  # of a normal that was mined from a report, and is often wrong
WORN_SHARE = 0.25
BODY_SHADOW_SHARE = 0.2
ZOOM = (0.87, 1.2)
SHIFT = 0.05


def _group(case: Case, data: TrainingSet) -> str | None:
    """How a film is labelled; None if it does not say where its disease lies."""
    if case.abnormal is False:
        if case.source in data.sources_with_tb:
            return "normal"
        return "mined normal" if case.is_mined else "read normal"
    lesions = [lesion for lesion in data.findings.get(case.path, []) if lesion.is_lesion]
    if not lesions:
        return None
    if data.cavities.get(case.path):
        return "cavitary"
    if not lesions[0].is_box:
        return "outlined"
    return "boxed TB" if case.tb else "boxed other"


class LesionSampler:
    """A sample is the view, its maps, their weights, and how far the film's label is trusted.

    `in_pairs`, the view comes both plain and rendered anew.
    """

    def __init__(self, run: TrainingRun, cases: list[Case], in_pairs: bool = False) -> None:
        self._in_pairs = in_pairs
        self._run = run
        self._data = data = run.data
        self._lung_box = cache(self._find_lung_box)
        pools = {name: [case for case in cases if _group(case, data) == name] for name in SHARES}
        pools["effusion"] = [case for case in cases if "effusion" in data.labels(case)]
        hospital = [case for case in pools["read normal"] if case.view != "AP"]
        # Painted on one source's films alone, lesions would raise every score from that source.
        pools["simulated"] = pools["normal"] * 2 + hospital
        pools["faint"] = pools["normal"] + hospital
        self._donors = [
            case
            for case in pools["outlined"] * 2 + pools["boxed TB"]
            if painting.can_be_grafted(data.example(case).findings, self._lung_box(case))
        ]
        if self._donors and pools["normal"]:
            pools["graft"] = pools["healthy graft"] = hospital
        self._pools = {name: pool for name, pool in pools.items() if pool}
        shares = np.array([SHARES[name] for name in self._pools])
        self._shares = shares / shares.sum()

    def __call__(self, rng: Generator) -> Sample:
        group = str(rng.choice(list(self._pools), p=self._shares))
        canvas = self._canvas(rng, _any_of(rng, self._pools[group]))
        if group == "simulated":
            painting.paint_clear(rng, canvas)
        elif group == "faint":
            painting.paint_faint(rng, canvas)
        elif group in ("graft", "healthy graft"):
            self._graft(rng, canvas, is_healthy=group == "healthy graft")
        _add_harmless_shadows(rng, canvas)
        trust = MINED_TRUST if group == "mined normal" else 1.0
        return _viewed(rng, canvas, trust, self._in_pairs)

    def _find_lung_box(self, case: Case) -> Box:
        return self._run.anatomy(case).lung_box(self._data.example(case).grey)

    def _canvas(self, rng: Generator, case: Case) -> painting.Canvas:
        example = self._data.example(case)
        image = example.pixels
        outlines = self._run.anatomy(case).lungs
        lungs = [fill(example.grey.from_file(outlines[side]), image.shape) for side in rng.permutation(SIDES)]
        return painting.Canvas(image, lungs, self._lung_box(case), labelled_targets(example))

    def _graft(self, rng: Generator, canvas: painting.Canvas, is_healthy: bool) -> None:
        donor = _any_of(rng, self._donors)
        places = self._data.example(donor).findings
        if is_healthy:
            diseased, donor = donor, _any_of(rng, self._pools["normal"])
            matrix = box_to_box(self._lung_box(diseased), self._lung_box(donor), mirrored=False)
            places = [
                replace(place, outline=place.outline @ matrix[:, :2].T + matrix[:, 2]) for place in places
            ]
        painting.paint_graft(rng, canvas, self._data.example(donor), self._lung_box(donor), places)


def _any_of(rng: Generator, cases: list[Case]) -> Case:
    return cases[rng.integers(len(cases))]


def _add_harmless_shadows(rng: Generator, canvas: painting.Canvas) -> None:
    if rng.random() < BODY_SHADOW_SHARE:
        canvas.image = with_body_shadow(rng, canvas.image, canvas.box)
    if rng.random() < WORN_SHARE:
        canvas.image, worn = with_worn_things(rng, canvas.image, canvas.box)
        touched = canvas.targets.coarse(worn, least_share=1 / CELL**2)
        canvas.targets.mark(cv2.dilate(touched.view(np.uint8), np.ones((3, 3))).view(bool), "object")


def _viewed(rng: Generator, canvas: painting.Canvas, trust: float, in_pairs: bool) -> Sample:
    framing = random_framing(rng, canvas.box.grown(MARGIN), ZOOM, SHIFT, mirror=bool(rng.random() < 0.5))
    plain = framing.view(canvas.image, SIZE, random_margin(rng))
    view = standardised(random_rendering(rng, plain))
    if in_pairs:
        view = np.stack([standardised(plain), view])
    on_cells = framing.of_blocks(CELL)
    positive, unknown = (
        np.stack([on_cells.view(layer, SIZE // STRIDE, oversample=3) for layer in layers])
        for layers in canvas.targets.layers()
    )
    return view, positive, 1 - unknown, np.array(trust, np.float32)
