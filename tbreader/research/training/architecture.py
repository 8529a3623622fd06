"""The networks: an encoder from timm, under a feature pyramid."""

from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

MOBILE = "mobilenetv3_large_100.ra_in1k"
RESNET = "resnet18.a1_in1k"
STRIDES = (2, 4, 8, 16, 32)  # of timm's feature levels
FROZEN_STAGES = 2  # of MobileNet
PYRAMID_CHANNELS = 64


class _InFloat32(nn.Module):
    """Keeps a layer out of bfloat16, in which a CPU is slow at strided depthwise filters."""

    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, features: Tensor) -> Tensor:
        with torch.autocast(features.device.type, enabled=False):
            return self.layer(features.float()).to(features.dtype)


class Encoder(nn.Module):
    """One grey channel in, with ImageNet's weights; the features at each of `strides` out."""

    def __init__(self, name: str, strides: tuple[int, ...]) -> None:
        super().__init__()
        levels = [STRIDES.index(stride) for stride in strides]
        body: Any = timm.create_model(
            name, pretrained=True, in_chans=1, features_only=True, out_indices=levels
        )
        self.body = body
        self.channels: list[int] = body.feature_info.channels()
        # The first layers are generic edge filters, whose gradients would take half the training time.
        if name == MOBILE:
            self._frozen = [body.conv_stem, body.bn1, *body.blocks[:FROZEN_STAGES]]
            self._spare_depthwise_filters()
        else:
            self._frozen = [body.conv1, body.bn1, body.layer1]
        for layer in self._frozen:
            layer.requires_grad_(False)

    def _spare_depthwise_filters(self) -> None:
        """They hold 2% of the weights, and learning them would double the training time."""
        blocks = [block for block in self.body.modules() if hasattr(block, "conv_dw")]
        for block in blocks:
            block.conv_dw.requires_grad_(False)
            if block.conv_dw.stride != (1, 1):
                block.conv_dw = _InFloat32(block.conv_dw)

    def train(self, mode: bool = True) -> "Encoder":
        super().train(mode)
        for layer in self._frozen:
            layer.eval()
        return self

    def forward(self, images: Tensor) -> list[Tensor]:
        return self.body(images)


def _projection(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 1, bias=False), nn.BatchNorm2d(outputs))


def _smoothing(width: int) -> nn.Sequential:
    depthwise = nn.Conv2d(width, width, 3, padding=1, groups=width, bias=False)
    return nn.Sequential(depthwise, _projection(width, width), nn.ReLU(inplace=True))


class Segmenter(nn.Module):
    """(n, 1, h, w) images to (n, maps, h / s, w / s) logits, where s is the first of `strides`."""

    def __init__(
        self,
        encoder: str,
        strides: tuple[int, ...],
        maps: int,
        prior_logit: float,
        width: int = PYRAMID_CHANNELS,
    ) -> None:
        super().__init__()
        self.encoder = Encoder(encoder, strides)
        self.lateral = nn.ModuleList(_projection(channels, width) for channels in self.encoder.channels)
        self.smooth = nn.ModuleList(_smoothing(width) for _ in strides)
        self.head = _smoothing(width)
        last = nn.Conv2d(width, maps, 1)
        last.bias = nn.Parameter(torch.full((maps,), prior_logit))
        self.logits = _InFloat32(last)

    def forward(self, images: Tensor) -> Tensor:
        levels = list(zip(self.encoder(images), self.lateral, self.smooth, strict=True))
        merged = None
        for features, lateral, smooth in reversed(levels):
            level = lateral(features)
            if merged is not None:
                level = level + functional.interpolate(merged, scale_factor=2.0, mode="bilinear")
            merged = smooth(level)
        return self.logits(self.head(merged).float())
