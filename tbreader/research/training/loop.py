"""Fits a network, resumably."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from tbreader.common.arrays import Array
from tbreader.research.training.architecture import Encoder

CHECKPOINT_EVERY = 50  # steps
HEAD_RATE = 3e-3
Sample = tuple[Array, ...]  # the network's input, then whatever the loss needs


@dataclass(frozen=True)
class Recipe:
    name: str
    seed: int
    films_seen: int
    batch: int
    build: Callable[[], nn.Module]
    draw: Callable[[Generator], Sample]
    loss: Callable[..., Tensor]  # of the logits and the rest of a batch of samples
    encoder_rate: float = 1e-3
    start: Path | None = None  # a checkpoint to go on from, in place of ImageNet's weights


def map_loss(logits: Tensor, target: Tensor, weight: Tensor) -> Tensor:
    """For each map, 4 x cross-entropy plus Dice over the batch, where weight is not zero."""
    over = (0, 2, 3)
    entropy = functional.binary_cross_entropy_with_logits(logits, target, weight, reduction="none")
    likelihood = logits.sigmoid() * weight
    shared = (likelihood * target).sum(over)
    dice = 1 - (2 * shared + 1) / (likelihood.sum(over) + (target * weight).sum(over) + 1)
    return 4 * entropy.sum(over) / (weight.sum(over) + 1) + dice * (shared > 0)


def fit(recipe: Recipe, checkpoint: Path) -> nn.Module:
    """Each step's batch depends only on the seed and the step, so resuming changes nothing."""
    torch.manual_seed(recipe.seed)
    network = recipe.build().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    encoders = [part for part in network.children() if isinstance(part, Encoder)]
    encoder = [p for part in encoders for p in part.parameters() if p.requires_grad]
    rest = [p for name, p in network.named_parameters() if not name.startswith("encoder.")]
    optimiser = torch.optim.AdamW([{"params": encoder}, {"params": rest}], fused=True)
    steps, done = max(1, recipe.films_seen // recipe.batch), 0
    if checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["done"]
    elif recipe.start:
        network.load_state_dict(torch.load(recipe.start, weights_only=True)["network"])
    else:
        for part in encoders:
            part.load_imagenet()
    network.train()
    progress = tqdm(range(done, steps), recipe.name, steps, initial=done, mininterval=2)
    losses = []
    for step in progress:
        cycle = min((step + 1) / (0.06 * steps), 1) * (1 + np.cos(np.pi * step / steps)) / 2
        for group, rate in zip(optimiser.param_groups, (recipe.encoder_rate, HEAD_RATE), strict=True):
            group["lr"] = float(rate * cycle)
        rng = np.random.default_rng([recipe.seed, step])
        samples = [recipe.draw(rng) for _ in range(recipe.batch)]
        images, *truth = (torch.from_numpy(np.stack(part)) for part in zip(*samples, strict=True))
        loss = recipe.loss(network(images[:, None]), *truth)
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(encoder + rest, 3.0)
        optimiser.step()
        losses.append(loss.item())
        if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == steps:
            progress.set_postfix(loss=np.mean(losses[-CHECKPOINT_EVERY:]))
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save({**state, "done": step + 1}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
    return network.eval()
