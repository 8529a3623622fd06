"""The first layers of DINOv2-small, which learned from photographs without labels, and a head for them.

The layers stay frozen, so every fold shares one pass through them.
"""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from tbreader.engine.findings.lesion_maps import TRANSFORMER_SIZE

PRETRAINED = "facebook/dinov2-small"
PATCH = 14
ACROSS = TRANSFORMER_SIZE // PATCH
WIDTH = 384
HEADS = 6
LAYERS = 4
HEAD_WIDTH = 64
CONTRAST = 0.8  # of a standardised film, against the photographs' scale
Weights = dict[str, Tensor]


class Layer(nn.Module):
    def __init__(self, weights: Weights, number: int) -> None:
        super().__init__()

        def part(name: str) -> Tensor:
            return weights[f"encoder.layer.{number}.{name}"]

        def linear(*names: str, scale: Tensor | float = 1.0) -> nn.Linear:
            weight, bias = (torch.cat([part(f"{n}.{kind}") for n in names]) for kind in ("weight", "bias"))
            layer = nn.Linear(*weight.shape[::-1])
            layer.load_state_dict({"weight": (weight.T * scale).T, "bias": bias * scale})
            return layer

        def norm(name: str) -> nn.LayerNorm:
            layer = nn.LayerNorm(WIDTH, 1e-6)
            layer.load_state_dict({kind: part(f"{name}.{kind}") for kind in ("weight", "bias")})
            return layer

        self.ask = nn.Sequential(
            norm("norm1"), linear(*(f"attention.attention.{role}" for role in ("query", "key", "value")))
        )
        self.answer = linear("attention.output.dense", scale=part("layer_scale1.lambda1"))
        self.mix = nn.Sequential(
            norm("norm2"), linear("mlp.fc1"), nn.GELU(), linear("mlp.fc2", scale=part("layer_scale2.lambda1"))
        )

    def forward(self, x: Tensor) -> Tensor:
        query, key, value = self.ask(x).unflatten(2, (3 * HEADS, -1)).transpose(1, 2).split(HEADS, 1)
        heard = functional.scaled_dot_product_attention(query, key, value)
        x = x + self.answer(heard.transpose(1, 2).flatten(2))
        return x + self.mix(x)


def pretrained_weights() -> Weights:
    return load_file(hf_hub_download(PRETRAINED, "model.safetensors"))


class Transformer(nn.Module):
    """(1, 1, size, size) images to (1, patches, WIDTH) features."""

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.patches = nn.Conv2d(1, WIDTH, PATCH, PATCH)
        colour, bias = (
            weights[f"embeddings.patch_embeddings.projection.{kind}"] for kind in ("weight", "bias")
        )
        self.patches.load_state_dict({"weight": CONTRAST * colour.sum(1, keepdim=True), "bias": bias})
        positions = weights["embeddings.position_embeddings"]
        side = round(positions.shape[1] ** 0.5)
        grid = positions[:, 1:].mT.reshape(1, WIDTH, side, side)
        self.positions = nn.Parameter(functional.interpolate(grid, ACROSS, mode="bicubic"))
        self.summary = nn.Parameter(weights["embeddings.cls_token"] + positions[:, :1])
        self.layers = nn.Sequential(*(Layer(weights, number) for number in range(LAYERS)))

    def forward(self, image: Tensor) -> Tensor:
        patches = (self.patches(image) + self.positions).flatten(2).transpose(1, 2)
        return functional.layer_norm(self.layers(torch.cat([self.summary, patches], 1))[:, 1:], (WIDTH,))


class Head(nn.Module):
    """(n, 1, patches, WIDTH) features to (n, maps, size, size) logits, four to a patch before resizing."""

    def __init__(self, maps: int, size: int, prior_logit: float) -> None:
        super().__init__()
        last = nn.Conv2d(HEAD_WIDTH, 4 * maps, 1)
        last.bias = nn.Parameter(torch.full((4 * maps,), prior_logit))
        self.layers = nn.Sequential(
            nn.Conv2d(WIDTH, HEAD_WIDTH, 1, bias=False),
            nn.BatchNorm2d(HEAD_WIDTH),
            nn.GELU(),
            nn.Conv2d(HEAD_WIDTH, HEAD_WIDTH, 3, padding=1, groups=HEAD_WIDTH, bias=False),
            nn.Conv2d(HEAD_WIDTH, HEAD_WIDTH, 1, bias=False),
            nn.BatchNorm2d(HEAD_WIDTH),
            nn.GELU(),
            last,
            nn.PixelShuffle(2),
            nn.Upsample(size, mode="bilinear"),
        )

    def forward(self, features: Tensor) -> Tensor:
        return self.layers(features.reshape(-1, ACROSS, ACROSS, WIDTH).permute(0, 3, 1, 2))
