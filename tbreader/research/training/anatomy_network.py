"""The recipe of the network that maps each lung field and the clavicles."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from tbreader.common.arrays import SIDES, Image, Mask
from tbreader.common.geometry import Box, fill
from tbreader.engine.anatomy.maps import NETWORK, OUTPUTS, SIZE, anatomy_maps, largest_lung
from tbreader.films.picture import standardised
from tbreader.research.labels.index import Case
from tbreader.research.simulation import disease
from tbreader.research.simulation.framing import random_framing, random_margin
from tbreader.research.simulation.rendering import random_rendering
from tbreader.research.training.architecture import MOBILE, Segmenter
from tbreader.research.training.examples import Example, TrainingSet
from tbreader.research.training.loop import Recipe, Sample, map_loss
from tbreader.research.training.run import TrainingRun, in_parallel, sample_of

DRAFT = "draft_anatomy"
DRAFT_FILMS_SEEN, FILMS_SEEN = 6_400, 14_400
BATCH = 16
PRIOR_LOGIT = -2.5
PYRAMID_CHANNELS = 48
TARGET_SIZE = SIZE // 2
SELF_LABELLED = 220  # films that the draft looks at; it keeps the half it is surest of
CLAVICLE_SHARE = 0.4  # of the samples; few films have clavicle outlines


def _diseased(rng: Generator, image: Image, lung: Mask) -> Image:
    """The lung field is the same however opaque it is."""
    if rng.random() < 0.55:
        return disease.white_out(rng, image, lung, rng.choice(["whole", "upper", "upper", "lower"]))[0]
    return disease.infiltrate(rng, image, lung, disease.point_in(rng, lung), rng.uniform(40, 110))[0]


def _loss(logits: Tensor, target: Tensor, weight: Tensor) -> Tensor:
    enlarged = functional.interpolate(logits, size=TARGET_SIZE, mode="bilinear")
    return map_loss(enlarged, target, weight).sum()


def _network() -> Segmenter:
    return Segmenter(MOBILE, (4, 8, 16, 32), len(OUTPUTS), PRIOR_LOGIT, PYRAMID_CHANNELS)


def _recipe(
    name: str, seed: int, with_lungs: list[Example], with_clavicles: list[Example], films_seen: int
) -> Recipe:
    def draw(rng: Generator) -> Sample:
        pool = with_clavicles if rng.random() < CLAVICLE_SHARE else with_lungs
        example = pool[rng.integers(len(pool))]
        image, mirror = example.pixels, bool(rng.random() < 0.25)
        box = Box(0, 0, image.shape[1], image.shape[0])
        zoom = (0.8, 1.55)
        target = np.zeros((3, *image.shape), bool)
        unknown = np.zeros(image.shape, bool)
        if example.lungs:
            target[:2] = [fill(example.lungs[side], image.shape) for side in SIDES]
            # Masks leave out dense disease, so they say nothing where a lesion lies outside them.
            for finding in example.findings:
                unknown |= fill(finding.outline, image.shape) & ~(target[0] | target[1])
            if not example.findings and rng.random() < 0.3:
                image = _diseased(rng, image, target[rng.integers(2)])
            if rng.random() < 0.55:
                box, zoom = Box.around(np.vstack(list(example.lungs.values()))), (1.0, 1.45)
        elif rng.random() < 0.6:
            zoom = (0.8, 1.1)
        for outline in (example.clavicles or {}).values():
            target[2] |= fill(outline, image.shape)

        framing = random_framing(rng, box, zoom, 0.07, mirror, tilt=13)
        view = random_rendering(rng, framing.view(image, SIZE, random_margin(rng)))
        order = [1, 0, 2] if mirror else [0, 1, 2]
        maps = np.stack([framing.view(target[i], TARGET_SIZE, oversample=2) for i in order])
        padding = framing.view(np.zeros_like(image), TARGET_SIZE, margin=1, oversample=1)
        known = 1 - framing.view(unknown, TARGET_SIZE, oversample=1) if example.lungs else padding
        weight = np.stack([known, known, np.maximum(padding, float(bool(example.clavicles)))])
        return standardised(view), maps, weight

    return Recipe(name, seed, films_seen, BATCH, _network, draw, _loss)


def _labelled(data: TrainingSet) -> tuple[list[Example], list[Example]]:
    with_lungs = [data.example(case) for case in data.cases if case.lungs]
    return with_lungs, [data.example(case) for case in data.cases if case.path in data.clavicles]


def train_draft(run: TrainingRun) -> None:
    """On every mask there is. It labels the other sources' films, and starts the final network."""
    recipe = _recipe(DRAFT, 1, *_labelled(run.data), round(DRAFT_FILMS_SEEN * run.effort))
    run.train_network(recipe, SIZE, OUTPUTS)


def _self_labelled(run: TrainingRun, case: Case) -> tuple[float, Example]:
    """How unsure the draft is of this film's lungs, and the film with the draft's outlines."""
    example = run.data.example(case)
    maps = anatomy_maps(example.picture, run.models, DRAFT)
    lungs = {
        side: example.grey.from_file(maps.grid.to_file(outline))
        for side in SIDES
        if (outline := largest_lung(maps.lungs[side])) is not None
    }
    doubt = float(np.mean([np.abs(likelihood - 0.5) < 0.4 for likelihood in maps.lungs.values()]))
    return doubt, replace(example, lungs=lungs if len(lungs) == len(SIDES) else None)


def train_anatomy(run: TrainingRun) -> None:
    """On the masks that leave the heart out, and on the draft's surest outlines at other sources."""
    data = run.data
    unmasked = sample_of(
        [case for case in data.read_normals + data.other_tb if not case.lungs], SELF_LABELLED
    )
    ranked = sorted(
        in_parallel(lambda case: _self_labelled(run, case), unmasked, "self-labelling"),
        key=lambda pair: pair[0],
    )
    with_lungs, with_clavicles = _labelled(data)
    with_lungs += [example for _, example in ranked[: len(ranked) // 2]]
    with_lungs = [example for example in with_lungs if example.lungs and not example.covers_heart]
    with_clavicles = [replace(e, lungs=None) if e.lungs and e.covers_heart else e for e in with_clavicles]
    recipe = _recipe(NETWORK, 3, with_lungs, with_clavicles, round(FILMS_SEEN * run.effort))
    run.train_network(replace(recipe, encoder_rate=6e-4, start=run.checkpoint(DRAFT)), SIZE, OUTPUTS)
