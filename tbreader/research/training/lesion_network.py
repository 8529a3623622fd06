"""The recipe of the networks that map lesions and their kinds."""

from dataclasses import replace

import torch
from torch import Tensor
from torch.nn import functional

from tbreader.engine.findings.lesion_maps import OUTPUTS, SIZE, TOP_CELLS
from tbreader.engine.networks import LESION_NETWORKS
from tbreader.research.training.architecture import MOBILE, Segmenter
from tbreader.research.training.lesion_samples import LesionSampler
from tbreader.research.training.loop import Recipe, map_loss
from tbreader.research.training.peak_loss import EXCLUDED, FILLED, peak_loss
from tbreader.research.training.run import TrainingRun

FILMS_SEEN = 32_000
PAIRS_SEEN = 5_000
BATCH = 16
PRIOR_LOGIT = -4.0
MAP_WEIGHTS = {"lesion": 1.0, "cavity": 0.5, "effusion": 0.25}
OTHER_MAP_WEIGHT = 0.15
SPARSE_MAPS = ("cavity", "nodule")
SPARSE_WEIGHT = 12.0  # of their positives; without it they go flat
STEADYING_RATE = 3e-4
STEADINESS_WEIGHT = 1.5
IN_PLAY = -3.0  # the logit about which a cell begins to matter to the score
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


def _unsteadiness(plain: Tensor, rendered: Tensor) -> Tensor:
    """How far the lesion maps of two renderings of one view lie apart, where either sees something."""
    weight = (torch.maximum(plain, rendered).detach() - IN_PLAY).sigmoid() ** 2
    gaps = functional.smooth_l1_loss(plain, rendered, reduction="none", beta=0.3)
    of_maps = (gaps * weight).sum((1, 2)) / (weight.sum((1, 2)) + 1)
    strongest = [logits.flatten(1).topk(TOP_CELLS).values.mean(1) for logits in (plain, rendered)]
    of_scores = functional.smooth_l1_loss(strongest[0], strongest[1], beta=0.3)
    return (of_maps.mean() + of_scores) / 2


def _paired_loss(logits: Tensor, *truth: Tensor) -> Tensor:
    labelled = _loss(logits, *(part.repeat_interleave(2, dim=0) for part in truth))
    lesion = logits[:, OUTPUTS.index("lesion")]
    return labelled + STEADINESS_WEIGHT * _unsteadiness(lesion[0::2], lesion[1::2])


def draft_name(fold: int) -> str:
    return f"draft_{LESION_NETWORKS[fold]}"


def _recipe(run: TrainingRun, fold: int, in_pairs: bool) -> Recipe:
    return Recipe(
        name=draft_name(fold),
        seed=10 + fold,
        films_seen=round(FILMS_SEEN * run.effort),
        batch=BATCH,
        build=lambda: Segmenter(MOBILE, (8, 16, 32), len(OUTPUTS), PRIOR_LOGIT),
        draw=LesionSampler(run, [case for case in run.data.cases if case.fold != fold], in_pairs),
        loss=_loss,
    )


def train_draft_lesions(run: TrainingRun, fold: int) -> None:
    """On every film outside this fold."""
    run.train_network(_recipe(run, fold, in_pairs=False), SIZE, OUTPUTS)


def train_lesion_network(run: TrainingRun, fold: int) -> None:
    """Goes on from the draft, and learns to give the same map however a film is rendered."""
    recipe = replace(
        _recipe(run, fold, in_pairs=True),
        name=LESION_NETWORKS[fold],
        seed=20 + fold,
        films_seen=round(PAIRS_SEEN * run.effort),
        batch=BATCH // 2,
        loss=_paired_loss,
        encoder_rate=STEADYING_RATE,
        head_rate=STEADYING_RATE,
        start=run.checkpoint(draft_name(fold)),
    )
    run.train_network(recipe, SIZE, OUTPUTS)
