"""Fits a network, resumably."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from tbreader.common.arrays import Array
from tbreader.common.storage import write_whole

CHECKPOINT_EVERY = 100  # steps
WEIGHT_DECAY = 0.05
WARM_UP = 0.05  # of the steps
LARGEST_GRADIENT = 3.0
AVERAGED_SHARE = 0.12  # of the steps, over which the weights that are kept are averaged
ENTROPY_WEIGHT = 4.0  # against Dice
Sample = tuple[Array, ...]  # one image or a stack of them, then whatever the loss needs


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
    head_rate: float = 2.5e-3
    start: Path | None = None  # a checkpoint to go on from, in place of ImageNet's weights


def map_loss(logits: Tensor, target: Tensor, weight: Tensor, rarity: Tensor | None = None) -> Tensor:
    """For each map, cross-entropy plus Dice over the batch. `rarity` weights each map's positives."""
    over = (0, 2, 3)
    entropy = functional.binary_cross_entropy_with_logits(
        logits, target, weight, reduction="none", pos_weight=rarity
    )
    likelihood = logits.sigmoid() * weight
    shared = (likelihood * target).sum(over)
    dice = 1 - (2 * shared + 1) / (likelihood.sum(over) + (target * weight).sum(over) + 1)
    return ENTROPY_WEIGHT * entropy.sum(over) / (weight.sum(over) + 1) + dice * (shared > 0)


def _part(stored: dict[str, Tensor], prefix: str) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): value for name, value in stored.items() if name.startswith(prefix)}


def _move_towards(network: nn.Module, weights: dict[str, Tensor], share: float) -> None:
    for name, own in network.state_dict().items():
        if own.is_floating_point():
            own.lerp_(weights[name], share)


class _Fitting:
    """A network, its optimiser, and the running average of its weights."""

    def __init__(self, recipe: Recipe) -> None:
        torch.manual_seed(recipe.seed)
        self.recipe = recipe
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.in_bfloat16 = self.device == "cuda" or torch.cpu._is_avx512_bf16_supported()
        self.network = recipe.build().to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        if recipe.start:
            self.network.load_state_dict(_part(load_file(recipe.start), "average/"))
        self.average = deepcopy(self.network).eval()
        learned = {name: value for name, value in self.network.named_parameters() if value.requires_grad}
        encoder = [value for name, value in learned.items() if name.startswith("encoder.")]
        head = [value for name, value in learned.items() if not name.startswith("encoder.")]
        self.learned = encoder + head
        groups = [{"params": encoder}, {"params": head}]
        self.optimiser = torch.optim.AdamW(groups, weight_decay=WEIGHT_DECAY, fused=True)
        self.steps = max(1, recipe.films_seen // recipe.batch)
        self.done = 0

    def save(self, path: Path) -> None:
        stored = {"done": torch.tensor(self.done)}
        for prefix, network in (("network/", self.network), ("average/", self.average)):
            stored |= {prefix + name: value for name, value in network.state_dict().items()}
        for number, moments in self.optimiser.state_dict()["state"].items():
            stored |= {f"moments/{number}/{name}": value for name, value in moments.items()}
        write_whole(path, save({name: value.contiguous() for name, value in stored.items()}))

    def restore(self, path: Path) -> None:
        stored = load_file(path)
        self.done = int(stored["done"])
        self.network.load_state_dict(_part(stored, "network/"))
        self.average.load_state_dict(_part(stored, "average/"))
        state = self.optimiser.state_dict()
        for number, weights in enumerate(self.learned):
            moments = _part(stored, f"moments/{number}/")
            for name in moments.keys() - {"step"}:  # the fused optimiser needs the weights' memory layout
                moments[name] = torch.empty_like(weights).copy_(moments[name])
            if moments:
                state["state"][number] = moments
        self.optimiser.load_state_dict(state)

    def step(self) -> float:
        """The batch depends only on the seed and the step, so resuming changes nothing."""
        self._set_rates()
        rng = np.random.default_rng([self.recipe.seed, self.done])
        samples = [self.recipe.draw(rng) for _ in range(self.recipe.batch)]
        columns = [np.stack(column) for column in zip(*samples, strict=True)]
        images, *truth = (torch.from_numpy(column).to(self.device) for column in columns)
        with torch.autocast(self.device, torch.bfloat16, enabled=self.in_bfloat16):
            logits = self.network(images.reshape(-1, 1, *images.shape[-2:]))
        loss = self.recipe.loss(logits.float(), *truth)
        self.optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(self.learned, LARGEST_GRADIENT)
        self.optimiser.step()
        self.done += 1
        _move_towards(self.average, self.network.state_dict(), 1 / max(AVERAGED_SHARE * self.done, 1))
        return loss.item()

    def _set_rates(self) -> None:
        warming = min((self.done + 1) / (WARM_UP * self.steps), 1)
        cooling = (1 + np.cos(np.pi * self.done / self.steps)) / 2
        rates = (self.recipe.encoder_rate, self.recipe.head_rate)
        for group, rate in zip(self.optimiser.param_groups, rates, strict=True):
            group["lr"] = float(rate * warming * cooling)


def fit(recipe: Recipe, checkpoint: Path) -> nn.Module:
    """The trained network, on the CPU. It goes on from `checkpoint` if that exists."""
    fitting = _Fitting(recipe)
    if checkpoint.exists():
        fitting.restore(checkpoint)
    fitting.network.train()
    losses = []
    with tqdm(desc=recipe.name, total=fitting.steps, initial=fitting.done, mininterval=10) as progress:
        while fitting.done < fitting.steps:
            losses.append(fitting.step())
            progress.update()
            if fitting.done % CHECKPOINT_EVERY == 0 or fitting.done == fitting.steps:
                progress.set_postfix(loss=np.mean(losses[-CHECKPOINT_EVERY:]))
                fitting.save(checkpoint)
    return fitting.average.cpu()
