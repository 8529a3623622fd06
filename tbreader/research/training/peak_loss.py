"""A loss on each map's peaks, which keeps sparse maps from going flat."""

from torch import Tensor
from torch.nn import functional

FILLED = 0.3  # a cell counts as a lesion's from this share
EXCLUDED = -30.0  # a logit that no peak has
MISS_WEIGHT, FALSE_WEIGHT = 0.3, 0.6


def peak_loss(logits: Tensor, target: Tensor, known: Tensor, trust: Tensor) -> Tensor:
    """For each map: a film's highest logit on its lesions should be positive, and elsewhere negative."""
    on_lesion = target > FILLED
    elsewhere = (functional.max_pool2d(target, 3, 1, 1) < 0.05) & (known > 0.9)
    true_peak = logits.masked_fill(~on_lesion, EXCLUDED).amax((2, 3))
    false_peak = logits.masked_fill(~elsewhere, EXCLUDED).amax((2, 3))
    has_lesion = on_lesion.flatten(2).any(2)
    missed = (functional.softplus(-true_peak) * has_lesion).sum(0) / has_lesion.sum(0).clamp(min=1)
    false = (functional.softplus(false_peak) * trust[:, None]).mean(0)
    return MISS_WEIGHT * missed + FALSE_WEIGHT * false
