"""The header's curves: rescale, modality and VOI LUTs, and the sigmoid window (PS3.3 C.11)."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from pydicom import Dataset

from tbreader.common.arrays import Array
from tbreader.films.dicom_header import number, text

Curve = Callable[[Array], Array]

WORD = 2**16
MOST_TRAVEL = 1.5  # a tone curve only rises or only falls; one that travels further would scramble a film
CHEST_QUANTILES = np.linspace(0.01, 0.99, 50)
FLAT_SLOPE = 0.12  # of the curve's mean slope over the chest
MOST_FLAT_SHARE = 0.07  # of the chest


def modality_curve(header: Dataset) -> Curve:
    """From stored values to the modality's."""
    slope = number(header, "RescaleSlope") or 1
    intercept = number(header, "RescaleIntercept")
    return next(_tables(header, "ModalityLUTSequence"), lambda values: values * slope + intercept)


def display_curve(header: Dataset, chest: Array) -> Curve | None:
    """The first VOI LUT or sigmoid window that keeps the detail of `chest`, a sample of modality values."""
    curves = list(_tables(header, "VOILUTSequence"))
    width = number(header, "WindowWidth")
    if text(header, "VOILUTFunction") == "SIGMOID" and width > 0:
        curves.append(partial(_sigmoid, middle=number(header, "WindowCenter"), width=width))
    if not curves or not chest.size:
        return None
    levels = np.quantile(chest, CHEST_QUANTILES)
    for curve in curves:
        if not _flattens(curve, levels):
            return curve
    darkest, brightest = curves[0](levels[[0, -1]])
    return np.negative if brightest < darkest else None  # only its direction is kept


def _flattens(curve: Curve, levels: Array) -> bool:
    """Whether a part of the chest, given by its quantiles, would lose nearly all its contrast."""
    toned = curve(levels)
    if toned[0] == toned[-1]:
        return True
    mean_slope = abs(toned[-1] - toned[0]) / (levels[-1] - levels[0])
    flat = np.abs(np.diff(toned)) < FLAT_SLOPE * mean_slope * np.diff(levels)
    return bool(flat.mean() > MOST_FLAT_SHARE)


def _sigmoid(values: Array, middle: float, width: float) -> Array:
    """PS3.3 equation C.11-1, written with tanh, which cannot overflow."""
    return np.tanh(2 * (values - middle) / width)


def _tables(header: Dataset, keyword: str) -> Iterator[Curve]:
    """The curves of a LUT sequence, without those that are empty, short or scrambled."""
    for item in header.get(keyword) or ():
        try:
            first, table = _table(item, header.original_encoding[1] is not False)
        except (LookupError, AttributeError, TypeError, ValueError):
            continue
        if 0 < np.abs(np.diff(table)).sum() <= MOST_TRAVEL * abs(table[-1] - table[0]):
            may_be_signed = (
                number(header, "PixelRepresentation") == 1 or number(header, "RescaleIntercept") < 0
            )
            yield _unclipped(first - WORD if may_be_signed and first >= WORD // 2 else first, table)


def _table(item: Dataset, little_endian: bool) -> tuple[int, Array]:
    """The first value that a LUT maps, and its entries."""
    entries, first, _bits = (int(value) for value in item.LUTDescriptor)
    entries = entries % WORD or WORD
    data = item.LUTData
    if isinstance(data, bytes):
        word = "<u2" if little_endian else ">u2"
        data = np.frombuffer(data, word if len(data) >= 2 * entries else "u1")
    if len(data) < entries:
        raise ValueError("the LUT is shorter than its descriptor says")
    return first, np.asarray(data, float)[:entries]


def _unclipped(first: int, table: Array) -> Curve:
    """The LUT as a curve that goes on at its mean slope where the LUT would clip, at either end."""
    changes = np.flatnonzero(np.diff(table))
    live = np.arange(changes[0], changes[-1] + 2)
    inputs, outputs = first + live, table[live]
    slope = (outputs[-1] - outputs[0]) / (inputs[-1] - inputs[0])
    # Joining the middles of a coarse table's steps keeps the film's own greys apart.
    starts = np.flatnonzero(np.diff(outputs, prepend=np.nan))
    middles = np.add.reduceat(inputs, starts) / np.diff(starts, append=len(inputs))

    def curve(values: Array) -> Array:
        beyond = values - np.clip(values, middles[0], middles[-1])
        return np.interp(values, middles, outputs[starts]) + slope * beyond

    return curve
