"""The networks: a MobileNetV3-Large encoder under a feature pyramid or a classifier.

Layer names follow timm, so its ImageNet weights load as they are. timm itself is not imported
because it needs torchvision, which does not install beside every CPU build of torch.
"""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

PRETRAINED = "timm/mobilenetv3_large_100.ra_in1k"
PYRAMID_CHANNELS = 48
# A block is (kernel, expanded channels, output channels, squeezed channels, stride).
STAGES = (
    ((3, 16, 16, 0, 1),),
    ((3, 64, 24, 0, 2), (3, 72, 24, 0, 1)),
    ((5, 72, 40, 24, 2), (5, 120, 40, 32, 1), (5, 120, 40, 32, 1)),
    ((3, 240, 80, 0, 2), (3, 200, 80, 0, 1), (3, 184, 80, 0, 1), (3, 184, 80, 0, 1)),
    ((3, 480, 112, 120, 1), (3, 672, 112, 168, 1)),
    ((5, 672, 160, 168, 2), (5, 960, 160, 240, 1), (5, 960, 160, 240, 1)),
)
STAGE_AT_STRIDE = {4: 1, 8: 2, 16: 4, 32: 5}
FROZEN_STAGES = 2  # generic edge filters, whose gradients would take half the training time


class SqueezeExcite(nn.Module):
    def __init__(self, channels: int, squeezed: int) -> None:
        super().__init__()
        self.conv_reduce = nn.Conv2d(channels, squeezed, 1)
        self.conv_expand = nn.Conv2d(squeezed, channels, 1)

    def forward(self, x: Tensor) -> Tensor:
        gate = self.conv_expand(self.conv_reduce(x.mean((2, 3), keepdim=True)).relu())
        return x * functional.hardsigmoid(gate)


class Block(nn.Module):
    """An inverted residual. The first stage's has no expansion."""

    def __init__(self, inputs: int, shape: tuple[int, int, int, int, int], stage: int) -> None:
        super().__init__()
        kernel, wide, outputs, squeezed, stride = shape
        self.expands = stage > 0
        self.residual = stride == 1 and inputs == outputs
        self.act = nn.Hardswish() if stage > 2 else nn.ReLU(inplace=True)
        self.conv_dw = nn.Conv2d(wide, wide, kernel, stride, kernel // 2, groups=wide, bias=False)
        self.conv_pw = nn.Conv2d(inputs, wide, 1, bias=False)
        self.bn1, self.bn2 = nn.BatchNorm2d(wide), nn.BatchNorm2d(wide)
        self.se = SqueezeExcite(wide, squeezed) if squeezed else nn.Identity()
        if self.expands:
            self.conv_pwl = nn.Conv2d(wide, outputs, 1, bias=False)
            self.bn3 = nn.BatchNorm2d(outputs)

    def forward(self, x: Tensor) -> Tensor:
        if self.expands:
            y = self.act(self.bn2(self.conv_dw(self.act(self.bn1(self.conv_pw(x))))))
            y = self.bn3(self.conv_pwl(self.se(y)))
        else:
            y = self.bn2(self.conv_pw(self.act(self.bn1(self.conv_dw(x)))))
        return x + y if self.residual else y


class Encoder(nn.Module):
    """One grey channel in; every stage's features out."""

    def __init__(self) -> None:
        super().__init__()
        self.conv_stem = nn.Conv2d(1, 16, 3, 2, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(16)
        self.blocks = nn.ModuleList()
        channels = 16
        for stage, shapes in enumerate(STAGES):
            blocks = nn.Sequential()
            for shape in shapes:
                blocks.append(Block(channels, shape, stage))
                channels = shape[2]
            self.blocks.append(blocks)
        self.frozen = (self.conv_stem, self.bn1, *self.blocks[:FROZEN_STAGES])
        for layer in self.frozen:
            layer.requires_grad_(False)

    def load_imagenet(self) -> None:
        weights = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        weights["conv_stem.weight"] = weights["conv_stem.weight"].sum(1, keepdim=True)
        self.load_state_dict({name: weights[name] for name in self.state_dict()})

    def train(self, mode: bool = True) -> "Encoder":
        super().train(mode)
        for layer in self.frozen:
            layer.eval()
        return self

    def forward(self, x: Tensor) -> list[Tensor]:
        x = functional.hardswish(self.bn1(self.conv_stem(x)))
        features = []
        for stage in self.blocks:
            x = stage(x)
            features.append(x)
        return features


def _width(stride: int) -> int:
    return STAGES[STAGE_AT_STRIDE[stride]][-1][2]


def _smoothing() -> nn.Sequential:
    width = PYRAMID_CHANNELS
    return nn.Sequential(
        nn.Conv2d(width, width, 3, padding=1, groups=width, bias=False),
        nn.Conv2d(width, width, 1, bias=False),
        nn.BatchNorm2d(width),
        nn.ReLU(inplace=True),
    )


class Segmenter(nn.Module):
    """(n, 1, h, w) images to (n, maps, h / stride, w / stride) logits."""

    def __init__(self, maps: int, stride: int, prior_logit: float) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.strides = [level for level in (32, 16, 8, 4) if level >= stride]
        self.lateral = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(_width(level), PYRAMID_CHANNELS, 1, bias=False),
                nn.BatchNorm2d(PYRAMID_CHANNELS),
            )
            for level in self.strides
        )
        self.smooth = nn.ModuleList(_smoothing() for _ in self.strides)
        last = nn.Conv2d(PYRAMID_CHANNELS, maps, 1)
        last.bias = nn.Parameter(torch.full((maps,), prior_logit))
        self.head = nn.Sequential(_smoothing(), last)

    def forward(self, images: Tensor) -> Tensor:
        features = self.encoder(images)
        merged = None
        for level, lateral, smooth in zip(self.strides, self.lateral, self.smooth, strict=True):
            x = lateral(features[STAGE_AT_STRIDE[level]])
            if merged is not None:
                x = x + functional.interpolate(merged, scale_factor=2.0, mode="bilinear")
            merged = smooth(x)
        logits: Tensor = self.head(merged)
        return logits


class Classifier(nn.Module):
    """(n, 1, h, w) images to (n, outputs) logits."""

    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.head = nn.Sequential(
            nn.Conv2d(_width(32), 384, 1, bias=False),
            nn.BatchNorm2d(384),
            nn.Hardswish(),
            nn.AdaptiveAvgPool2d(1),
            nn.Flatten(),
            nn.Linear(384, outputs),
        )

    def forward(self, images: Tensor) -> Tensor:
        logits: Tensor = self.head(self.encoder(images)[-1])
        return logits
