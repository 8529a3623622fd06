"""PNG, JPEG, TIFF and BMP files."""

from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps

from tbreader.common.arrays import Array, Image
from tbreader.common.codes import FilmCode
from tbreader.common.errors import RefusedFilm
from tbreader.films.film import Film, check_size

FORMATS = ("PNG", "JPEG", "TIFF", "BMP")
LEAST_TINT = 2  # grey levels between the channels
DEEP_MODES = ("I", "F")  # Pillow's modes of more than 8 bits start with these

# `check_size` sets the limit. Pillow's own would warn below it and hide the size above it.
Pillow.MAX_IMAGE_PIXELS = None


def full_range(values: Array) -> Image:
    """Any numbers, stretched over uint16."""
    values = np.nan_to_num(values.astype(np.float32), posinf=0, neginf=0)
    return np.asarray(np.rint((values - values.min()) * (65535 / (np.ptp(values) or 1))), np.uint16)


def _is_tinted(image: Pillow.Image) -> bool:
    colours = np.asarray(image.resize((48, 48), Pillow.Resampling.NEAREST).convert("RGB"))
    return bool(np.median(np.ptp(colours, axis=2)) >= LEAST_TINT)


def read_raster(stream: BinaryIO) -> Film:
    """Pixels are as a picture viewer shows them, that is, after any EXIF rotation."""
    with Pillow.open(stream, formats=FORMATS) as image:
        check_size(*image.size)
        # A phone's JPEG (MPO) carries a preview as a second frame.
        if image.format != "MPO" and getattr(image, "n_frames", 1) > 1:
            raise RefusedFilm(FilmCode.SEVERAL_PICTURES())
        if (
            len(image.getbands()) > 1
            and any(";16" in str(tile.args) for tile in image.tile)
            and image.format != "BMP"
        ):
            stream.seek(0)  # Pillow would keep only the top 8 bits of 16-bit colour
            return Film(
                np.asarray(
                    cv2.imdecode(np.frombuffer(stream.read(), np.uint8), cv2.IMREAD_ANYDEPTH), np.uint16
                )
            )
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith("I;16"):
            return Film(np.asarray(image).astype(np.uint16))
        if image.mode.startswith(DEEP_MODES):
            return Film(full_range(np.asarray(image)))
        return Film(np.asarray(image.convert("L")), tinted=_is_tinted(image))
