"""The recipes of the networks that map lesions, cavities and nodules."""

import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from tbreader.common.arrays import Array
from tbreader.engine.findings.lesion_maps import SIZE, STRIDE, TOP_CELLS, patch_features
from tbreader.research.training.architecture import Segmenter
from tbreader.research.training.lesion_samples import LESION, sampler
from tbreader.research.training.loop import Recipe, Sample, map_loss
from tbreader.research.training.transformer import Head
from tbreader.research.training.workshop import Workshop, each

MAP_WEIGHTS = (1.0, 0.5, 0.3)
PEAK_WEIGHT = 0.4
PRIOR_LOGIT = -4.0
FILLED = 0.3  # a cell counts as a lesion's from this share
BATCH = 16


def _loss(logits: Tensor, target: Tensor, weight: Tensor, trust: Tensor) -> Tensor:
    """The maps' loss, plus one on the film's score. A diseased film must earn its score at a lesion."""
    near = functional.max_pool2d(target[:, LESION], 3, 1, 1).flatten(1) > FILLED
    diseased = near.any(1)
    eligible = logits[:, LESION].flatten(1) - 30 * (diseased[:, None] & ~near)
    score = eligible.topk(TOP_CELLS).values.mean(1)
    judged = diseased | (target[:, LESION].flatten(1).amax(1) == 0)
    peak_loss = functional.binary_cross_entropy_with_logits(score, diseased.float(), trust * judged)
    return map_loss(logits, target, weight) @ logits.new_tensor(MAP_WEIGHTS) + PEAK_WEIGHT * peak_loss


def recipe(shop: Workshop, fold: int, films_seen: int) -> Recipe:
    draw = sampler(shop, [case for case in shop.data.cases if case.fold != fold])
    return Recipe(
        f"lesions{fold}",
        10 + fold,
        films_seen,
        BATCH,
        lambda: Segmenter(len(MAP_WEIGHTS), STRIDE, PRIOR_LOGIT),
        lambda rng: draw(rng)[1],
        _loss,
        encoder_rate=7e-4,
    )


def transformed_views(shop: Workshop, count: int) -> list[tuple[int, Sample]]:
    """Samples with the transformer's features in place of the view, each with its film's fold."""
    draw = sampler(shop, shop.data.cases)

    def transformed(number: int) -> tuple[int, Sample]:
        case, (view, *truth) = draw(np.random.default_rng([5, number]))
        return case.fold, (patch_features(view, shop.models).astype(np.float16), *truth)

    return each(transformed, range(count), "transformer features")


def head_recipe(views: list[tuple[int, Sample]], fold: int, films_seen: int) -> Recipe:
    samples = [sample for of_fold, sample in views if of_fold != fold]

    def draw(rng: Generator) -> tuple[Array, ...]:
        features, *truth = samples[rng.integers(len(samples))]
        return features.astype(np.float32), *truth

    return Recipe(
        f"head{fold}",
        20 + fold,
        films_seen,
        BATCH,
        lambda: Head(len(MAP_WEIGHTS), SIZE // STRIDE, PRIOR_LOGIT),
        draw,
        _loss,
    )
