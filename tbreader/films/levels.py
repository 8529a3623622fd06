"""Which greys belong to the film, and which to labels or fill that were burned in far beyond them."""

import numpy as np

from tbreader.common.arrays import Array, Image, Mask

WHITE = 65535
SAMPLE_SIDE = 128  # statistics use about this many pixels along the short side
CHEST_PERCENTILES = (2, 98)
GREY_PERCENTILES = (0.5, 99.5)  # black and white
# A film's own values lie within this many of the chest's ranges below it and above it.
REACH_BELOW, REACH_ABOVE = 2.0, 1.25
BLENDED_EDGE = np.ones((3, 3), np.uint8)  # in a reduced picture, an edge reaches into its neighbours


def centre(pixels: Image) -> Image:
    """The central two thirds, where the chest is."""
    rows, columns = pixels.shape
    return pixels[rows // 6 : rows - rows // 6, columns // 6 : columns - columns // 6]


def sparse(pixels: Image) -> Image:
    """An even sample of a picture, as a smaller picture."""
    stride = max(1, min(pixels.shape[:2]) // SAMPLE_SIDE)
    return pixels[::stride, ::stride]


def chest_values(pixels: Image, hidden: Mask | None = None) -> Array:
    """A flat sample of the centre, without what is hidden."""
    values = sparse(centre(pixels))
    return values.ravel() if hidden is None else values[~sparse(centre(hidden))]


def whole_range(pixels: Image, hidden: Mask | None = None) -> tuple[float, float]:
    """The lowest and highest value of what is not hidden."""
    shown = pixels if hidden is None or hidden.all() else pixels[~hidden]
    return float(shown.min()), float(shown.max())


def film_range(pixels: Image, hidden: Mask | None = None) -> tuple[float, float]:
    """`whole_range`, leaving out extreme labels and fill."""
    lowest, highest = whole_range(pixels, hidden)
    chest = chest_values(pixels, hidden)
    chest = chest[(chest > lowest) & (chest < highest)]  # a flat label or canvas may reach the centre
    if not chest.size:
        return lowest, highest
    dark, bright = np.percentile(chest, CHEST_PERCENTILES)
    floor = dark - REACH_BELOW * (bright - dark)
    ceiling = bright + REACH_ABOVE * (bright - dark)
    if dark == bright or (floor <= lowest and highest <= ceiling):
        return lowest, highest
    sample = sparse(pixels) if hidden is None else sparse(pixels)[~sparse(hidden)]
    sample = np.concatenate([sample.ravel(), chest])
    black, white = np.percentile(sample[(sample >= floor) & (sample <= ceiling)], GREY_PERCENTILES)
    return float(black) if lowest < floor else lowest, float(white) if highest > ceiling else highest


def finite(values: Array) -> Image:
    """Any numbers as float32, with the lowest of them in place of those that are not finite."""
    values = values.astype(np.float32)
    known = np.isfinite(values)
    return values if known.all() else np.where(known, values, values[known].min())


def stretched(values: Array, black: float, white: float) -> Image:
    """As uint16, from `black` at 0 to `white` at 65535. `black` may be the greater."""
    gain = WHITE / ((white - black) or 1)
    return np.rint((values - black) * gain).clip(0, WHITE).astype(np.uint16)
