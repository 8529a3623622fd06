"""Colour pictures to grey, noting any colour cast."""

from typing import NamedTuple

import cv2
import numpy as np

from tbreader.common.arrays import Array, Image
from tbreader.common.geometry import resize
from tbreader.films.levels import sparse

SAMPLE_SIDE = 48
LEAST_TINT = 2 / 256  # between the channels, as a share of their range
CHROMA_TO_SPREAD = 1.772  # one step of Cb moves blue this far (PS3.3 C.7.6.3.1.2)


class Grey(NamedTuple):
    """A picture's brightness, and whether it had a colour cast."""

    pixels: Image
    tinted: bool = False


def _colours(channels: Array) -> Array:
    """A small copy as float32, averaged enough that compression noise is not taken for colour."""
    return resize(sparse(channels).astype(np.float32), SAMPLE_SIDE, SAMPLE_SIDE)


def is_tinted(rgb: Array, bits: int = 8) -> bool:
    """Whether most of a (rows, columns, 3) picture is off grey."""
    return bool(np.median(np.ptp(_colours(rgb), axis=2)) >= LEAST_TINT * 2**bits)


def grey_of_rgb(rgb: Array, bits: int) -> Grey:
    """From (rows, columns, 3 or 4) of unsigned numbers."""
    rgb = np.ascontiguousarray(rgb[..., :3], np.float32 if rgb.itemsize > 2 else None)
    return Grey(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), is_tinted(rgb, bits))


def grey_of_rgb_or_ybr(channels: Array, bits: int, declared_ybr: bool) -> Grey:
    """From three channels that the header declares to be RGB or YBR.

    Headers and JPEG markers often contradict each other. A film is nearly grey, and is vivid when
    read the wrong way, so the header is followed unless the other reading is much the greyer.
    """
    sample = _colours(channels)
    spread_as_rgb = np.ptp(sample, axis=2)
    spread_as_ybr = CHROMA_TO_SPREAD * np.abs(sample[..., 1:] - 2 ** (bits - 1)).max(axis=2)
    if declared_ybr:
        is_ybr = spread_as_ybr.mean() <= 2 * spread_as_rgb.mean()
    else:
        is_ybr = 2 * spread_as_ybr.mean() < spread_as_rgb.mean()
    if not is_ybr:
        return grey_of_rgb(channels, bits)
    tinted = bool(np.median(spread_as_ybr) >= LEAST_TINT * 2**bits)
    return Grey(np.ascontiguousarray(channels[..., 0]), tinted)
