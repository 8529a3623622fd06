"""The recipe of the picture check's network."""

import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from tbreader.common.arrays import SIDES, Image
from tbreader.common.errors import InputError
from tbreader.common.geometry import Box, fill, resize
from tbreader.engine.quality.check import KIND, MIRRORED, NEGATIVE, SIZE, TURNS, Kind
from tbreader.films.picture import standardised, working_picture
from tbreader.films.reading import read_film
from tbreader.research.labels.not_frontal import not_frontal_pictures
from tbreader.research.simulation import disease, impostors
from tbreader.research.simulation.framing import random_framing, random_margin
from tbreader.research.simulation.rendering import random_rendering
from tbreader.research.training.architecture import Classifier
from tbreader.research.training.examples import Example, TrainingSet
from tbreader.research.training.loop import Recipe, Sample

SHARES = {Kind.FRONTAL: 0.54, Kind.LATERAL: 0.13, Kind.CUT_OFF: 0.13, Kind.OTHER: 0.2}
DRAWN_SIZE = 2 * SIZE


def _whole(image: Image) -> Box:
    return Box(0, 0, image.shape[1], image.shape[0])


def _frontal(rng: Generator, example: Example) -> tuple[Image, Box]:
    """The sickest chests must pass, so lungs are often whited out."""
    image = example.pixels
    if example.lungs is None:
        return image, _whole(image)
    for side in rng.permutation(SIDES)[: rng.choice(3, p=[0.55, 0.33, 0.12])]:
        part = rng.choice(["whole", "whole", "upper", "lower"])
        image, _ = disease.white_out(rng, image, fill(example.lungs[side], image.shape), part)
    tight = Box.around(np.vstack(list(example.lungs.values()))).grown(0.05)
    return image, tight if rng.random() < 0.35 else _whole(image)


def _cut_off(rng: Generator, example: Example) -> Image:
    """From a third to two thirds of the lungs' width or height is gone."""
    image, lost = example.pixels, rng.uniform(0.33, 0.65)
    if example.lungs is None:
        lungs, lost = _whole(image).grown(-0.12), max(lost, 0.45)
        edge = rng.integers(3)  # where the lungs end below is not known
    else:
        lungs, edge = Box.around(np.vstack(list(example.lungs.values()))), rng.integers(5)
    across, down = round(lost * lungs.width), round(lost * lungs.height)
    kept = (np.s_[:, lungs.left + across :], np.s_[:, : lungs.right - across], np.s_[lungs.top + down :])
    return image[kept[edge]] if edge < len(kept) else image[: lungs.bottom - down]


def _loss(logits: Tensor, truth: Tensor) -> Tensor:
    kind, turns, negative, mirrored = truth.T
    posed = functional.cross_entropy(logits[:, TURNS], turns, reduction="none")
    for output, target in ((NEGATIVE, negative), (MIRRORED, mirrored)):
        posed = posed + functional.binary_cross_entropy_with_logits(
            logits[:, output], target.float(), reduction="none"
        )
    is_frontal = kind == Kind.FRONTAL
    return functional.cross_entropy(logits[:, KIND], kind, label_smoothing=0.01) + (posed * is_frontal).mean()


def recipe(data: TrainingSet, films_seen: int) -> Recipe:
    pictures = {
        path: working_picture(read_film(path)).pixels for path in not_frontal_pictures(data.folder, "train")
    }
    laterals = [image for path, image in pictures.items() if path.name.startswith("lateral")]
    others = [image for path, image in pictures.items() if not path.name.startswith("lateral")]
    if not laterals:
        raise InputError(f"Training needs side views, named lateral*, in {data.folder}/not-frontal.")
    with_lungs = [case for case in data.cases if case.lungs]

    def draw(rng: Generator) -> Sample:
        kind = Kind(rng.choice(list(SHARES), p=list(SHARES.values())))
        pool = with_lungs if rng.random() < (0.6 if kind == Kind.CUT_OFF else 0.3) else data.cases
        example = data.example(pool[rng.integers(len(pool))])
        box, zoom = None, (0.9, 1.15)
        if kind == Kind.FRONTAL:
            image, box = _frontal(rng, example)
            zoom = (0.93, 1.5 if rng.random() < 0.35 else 1.1)
        elif kind == Kind.CUT_OFF:
            image = _cut_off(rng, example)
        elif kind == Kind.LATERAL:
            first, second = (
                impostors.warped(rng, laterals[i], 0.04) for i in rng.integers(len(laterals), size=2)
            )
            blend = rng.uniform(0, 0.4) * (rng.random() < 0.5)
            image, zoom = (1 - blend) * first + blend * second, (0.7, 1.35)
        elif others and rng.random() < 0.2:
            image = impostors.warped(rng, others[rng.integers(len(others))], 0.04)
        else:
            image = impostors.any_impostor(rng, example.pixels)
        mirrored, negative = rng.random(2) < 0.35
        turns = int(rng.choice(4, p=[0.46, 0.18, 0.18, 0.18]))
        framing = random_framing(rng, box or _whole(image), zoom, 0.03, mirrored, tilt=14)
        view = random_rendering(rng, framing.view(image, DRAWN_SIZE, random_margin(rng), oversample=1))
        view = np.rot90(resize(1 - view if negative else view, SIZE, SIZE), -turns)
        return standardised(view), np.array([kind, turns, negative, mirrored], np.int64)

    return Recipe("check", 2, films_seen, 32, lambda: Classifier(MIRRORED + 1), draw, _loss)
