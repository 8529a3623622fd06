"""The recipe of the networks that map lesions and their kinds."""

import torch
from torch import Tensor
from torch.nn import functional

from tbreader.engine.findings.lesion_maps import OUTPUTS, SIZE
from tbreader.engine.networks import LESION_NETWORKS
from tbreader.research.training.architecture import MOBILE, Segmenter
from tbreader.research.training.lesion_samples import LesionSampler
from tbreader.research.training.loop import Recipe, map_loss
from tbreader.research.training.peak_loss import EXCLUDED, FILLED, peak_loss
from tbreader.research.training.run import TrainingRun

FILMS_SEEN = 32_000
BATCH = 16
PRIOR_LOGIT = -4.0
MAP_WEIGHTS = {"lesion": 1.0, "cavity": 0.5, "effusion": 0.25}
OTHER_MAP_WEIGHT = 0.15
SPARSE_MAPS = ("cavity", "nodule")
SPARSE_WEIGHT = 12.0  # of their positives; without it they go flat
SCORE_WEIGHT = 0.5
SCORE_CELLS = 4  # few, so that the smallest lesion can fill them


def _score_loss(logits: Tensor, target: Tensor, known: Tensor, trust: Tensor) -> Tensor:
    """On the film's score, from the lesion map. A diseased film must earn its score at a lesion."""
    near_lesion = functional.max_pool2d(target, 3, 1, 1).flatten(1) > FILLED
    is_diseased = near_lesion.any(1)
    is_clear = (target.flatten(1).amax(1) == 0) & (known.flatten(1).amin(1) > 0.5)
    eligible = logits.flatten(1).masked_fill(is_diseased[:, None] & ~near_lesion, EXCLUDED)
    score = eligible.topk(SCORE_CELLS).values.mean(1)
    weight = trust * (is_diseased | is_clear)
    return functional.binary_cross_entropy_with_logits(score, is_diseased.float(), weight)


def _loss(logits: Tensor, target: Tensor, known: Tensor, trust: Tensor) -> Tensor:
    rarity = logits.new_tensor([SPARSE_WEIGHT if name in SPARSE_MAPS else 1 for name in OUTPUTS])
    maps = map_loss(logits, target, known * trust.view(-1, 1, 1, 1), rarity.view(-1, 1, 1))
    is_kind = logits.new_tensor([name != "lesion" for name in OUTPUTS])
    maps = maps + is_kind * peak_loss(logits, target, known, trust)
    weights = logits.new_tensor([MAP_WEIGHTS.get(name, OTHER_MAP_WEIGHT) for name in OUTPUTS])
    lesion = OUTPUTS.index("lesion")
    score = _score_loss(logits[:, lesion], target[:, lesion], known[:, lesion], trust)
    return torch.dot(maps, weights) + SCORE_WEIGHT * score


def train_lesion_network(run: TrainingRun, fold: int) -> None:
    """On every film outside this fold."""
    recipe = Recipe(
        name=LESION_NETWORKS[fold],
        seed=10 + fold,
        films_seen=round(FILMS_SEEN * run.effort),
        batch=BATCH,
        build=lambda: Segmenter(MOBILE, (8, 16, 32), len(OUTPUTS), PRIOR_LOGIT),
        draw=LesionSampler(run, [case for case in run.data.cases if case.fold != fold]),
        loss=_loss,
    )
    run.train_network(recipe, SIZE, OUTPUTS)
