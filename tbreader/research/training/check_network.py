"""The recipe of the picture check's network."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tbreader.engine.quality.look import FILM_OUTPUTS, NETWORK, OUTPUT_GROUPS, SIZE, Kind
from tbreader.research.training.architecture import MOBILE, Encoder
from tbreader.research.training.check_samples import CheckSamples
from tbreader.research.training.loop import Recipe
from tbreader.research.training.run import TrainingRun

OUTPUTS = tuple(name for group in OUTPUT_GROUPS for name in group)
FILMS_SEEN = 96_000
BATCH = 48
SEED = 2
FINE_STRIDE = 16
COARSE_STRIDE = 32
POOLED_CHANNELS = 256
EDGE_CHANNELS = 64
EDGE_WEIGHT = 5.0
LABEL_SMOOTHING = 0.01


def _mixing(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 1, bias=False), nn.BatchNorm2d(outputs), nn.Hardswish())


class EdgeFinder(nn.Module):
    """Features to the film's four edges. Each cell says where an edge is, and how sure it is."""

    cells: Tensor

    def __init__(self, channels: int) -> None:
        super().__init__()
        votes = nn.Conv2d(EDGE_CHANNELS, 2 * len(FILM_OUTPUTS), 1)
        self.votes = nn.Sequential(_mixing(channels, EDGE_CHANNELS), votes)
        centres = torch.arange(FINE_STRIDE / 2, SIZE, FINE_STRIDE) / SIZE
        x, y = torch.meshgrid(centres, centres, indexing="xy")
        self.register_buffer("cells", torch.stack([x, y, x, y]).flatten(1), persistent=False)

    def forward(self, features: Tensor) -> Tensor:
        sureness, offsets = self.votes(features).float().flatten(2).chunk(2, dim=1)
        return (sureness.softmax(dim=2) * (self.cells + offsets * FINE_STRIDE / SIZE)).sum(dim=2)


class CheckNetwork(nn.Module):
    """(n, 1, SIZE, SIZE) images to (n, OUTPUTS) values."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder(MOBILE, (FINE_STRIDE, COARSE_STRIDE))
        fine_channels, coarse_channels = self.encoder.channels
        self.edges = EdgeFinder(fine_channels)
        self.mixing = _mixing(coarse_channels, POOLED_CHANNELS)
        self.logits = nn.Linear(2 * POOLED_CHANNELS, len(OUTPUTS) - len(FILM_OUTPUTS))

    def forward(self, images: Tensor) -> Tensor:
        fine, coarse = self.encoder(images)
        mixed = self.mixing(coarse).flatten(2)
        pooled = torch.cat([mixed.mean(dim=2), mixed.amax(dim=2)], dim=1)  # a shield fills only one cell
        return torch.cat([self.logits(pooled).float(), self.edges(fine)], dim=1)


def _loss(
    outputs: Tensor, kind: Tensor, turns: Tensor, whole: Tensor, faults: Tensor, edges: Tensor
) -> Tensor:
    """Pose counts only for frontal chests, and faults only as the check will see them: put right."""
    sizes = [len(group) for group in OUTPUT_GROUPS]
    said_kind, said_turns, said_whole, said_faults, said_edges = torch.split(outputs, sizes, dim=1)
    negative, _, is_photograph = whole.T
    is_frontal = kind == Kind.FRONTAL
    is_put_right = is_frontal & (turns == 0) & (negative == 0) & (is_photograph == 0)
    kind_loss = functional.cross_entropy(said_kind, kind, label_smoothing=LABEL_SMOOTHING)
    turn_loss = functional.cross_entropy(said_turns, turns, reduction="none")
    whole_loss = functional.binary_cross_entropy_with_logits(said_whole, whole, reduction="none").sum(dim=1)
    fault_loss = functional.binary_cross_entropy_with_logits(said_faults, faults, reduction="none").sum(dim=1)
    edge_loss = EDGE_WEIGHT * (said_edges - edges).abs().sum(dim=1)
    losses = is_frontal * (turn_loss + whole_loss) + is_put_right * fault_loss + is_photograph * edge_loss
    return kind_loss + losses.mean()


def train_check(run: TrainingRun) -> None:
    """Trains and exports the check network. It needs the finished anatomy models."""
    films_seen = round(FILMS_SEEN * run.effort)
    recipe = Recipe(NETWORK, SEED, films_seen, BATCH, CheckNetwork, CheckSamples(run).draw, _loss)
    run.train_network(recipe, SIZE, OUTPUTS)
