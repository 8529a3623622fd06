"""A finding: something seen at one place on a film."""

from enum import StrEnum
from typing import Literal

import msgspec

from tbreader.common.arrays import Side

Zone = Literal["upper", "middle", "lower"]
Outline = tuple[tuple[float, float], ...]  # [x, y] in the file's pixels


class Kind(StrEnum):
    CAVITY = "cavity"
    EFFUSION = "effusion"
    NODULE = "nodule"
    SCAR = "scar"
    OBJECT = "object"  # a button, chain or lead: not disease
    OPACITY = "opacity"  # any shadow that has earned no other name


class Finding(msgspec.Struct, frozen=True):
    kind: Kind
    side: Side
    zone: Zone
    likelihood: float  # 1 for a finding that a reader drew
    contour: Outline  # of a cavity, its inner edge
    size_mm: float
    wall_mm: float | None = None  # of a cavity
