"""PNG, JPEG, TIFF and BMP files."""

import io

import imagecodecs
import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps
from PIL.ImageFile import ImageFile
from PIL.TiffImagePlugin import PHOTOMETRIC_INTERPRETATION, TiffImageFile

from tbreader.common.codes import FilmCode
from tbreader.common.errors import RefusedFilm
from tbreader.films.colour import Grey, grey_of_rgb, is_tinted
from tbreader.films.film import Film, check_size
from tbreader.films.labels import marginal_labels
from tbreader.films.levels import film_range, finite, stretched

FORMATS = ("PNG", "JPEG", "TIFF", "BMP")
DEEP_MODES = ("I", "F")  # Pillow's modes of more than 8 bits start with these
TINT_SAMPLE = (48, 48)

NEW_SUBFILE_TYPE = 254
REDUCED_OR_MASK = 0b101  # the bits of that tag which mark a page as not a picture of its own
WHITE_IS_ZERO = 0
THUMBNAIL_SIDE = 200  # an unmarked page no longer than this is a thumbnail too
MAX_PAGES = 16

# `check_size` sets the limit. Pillow's own would warn below it and hide the size above it.
Pillow.MAX_IMAGE_PIXELS = None


def read_raster(content: bytes) -> Film:
    """Pixels are as a picture viewer shows them, that is, after any EXIF rotation."""
    with Pillow.open(io.BytesIO(content), formats=FORMATS) as image:
        _seek_film(image)
        check_size(*image.size)
        pixels, tinted = _deep_colour(image, content) if _is_deep_colour(image) else _grey(image)
    black, white = film_range(pixels)
    labels = marginal_labels(pixels, black, white)
    if pixels.dtype.kind == "f":
        return Film(stretched(pixels, black, white), labels=labels)
    return Film(pixels.clip(round(black), round(white)), tinted=tinted, labels=labels)


def _seek_film(image: ImageFile) -> None:
    """Goes to the file's one picture, past any thumbnails."""
    if isinstance(image, TiffImageFile):
        pages = _tiff_pictures(image)
        if len(pages) > 1:
            raise RefusedFilm(FilmCode.SEVERAL_PICTURES())
        image.seek(pages[0] if pages else 0)
    elif image.format != "MPO" and getattr(image, "n_frames", 1) > 1:  # a phone's MPO holds a preview
        raise RefusedFilm(FilmCode.SEVERAL_PICTURES())


def _tiff_pictures(image: TiffImageFile) -> list[int]:
    """The numbers of the pages that are neither thumbnails nor masks."""
    sides = {}
    for page in range(MAX_PAGES):
        try:
            image.seek(page)
        except EOFError:
            break
        if not image.tag_v2.get(NEW_SUBFILE_TYPE, 0) & REDUCED_OR_MASK:
            sides[page] = max(image.size)
    else:
        raise RefusedFilm(FilmCode.SEVERAL_PICTURES())
    return [page for page, side in sides.items() if side > THUMBNAIL_SIDE] or list(sides)


def _is_deep_colour(image: ImageFile) -> bool:
    """Several channels of 16 bits, of which Pillow would keep only the top 8."""
    sixteen_bits = any(";16" in str(tile.args) for tile in image.tile)
    return sixteen_bits and len(image.getbands()) > 1 and image.format != "BMP"


def _deep_colour(image: ImageFile, content: bytes) -> Grey:
    if image.format == "PNG":
        channels = imagecodecs.png_decode(content)
    else:
        channels = imagecodecs.tiff_decode(content, image.tell())
    if channels.shape[:2] != (image.height, image.width):  # stored plane by plane
        channels = np.moveaxis(channels, 0, -1)
    if channels.shape[2] < 3:  # grey and alpha
        return Grey(channels[..., 0])
    return grey_of_rgb(channels, int(channels[..., :3].max()).bit_length())


def _grey(image: ImageFile) -> Grey:
    negative = (
        isinstance(image, TiffImageFile) and image.tag_v2.get(PHOTOMETRIC_INTERPRETATION) == WHITE_IS_ZERO
    )
    ImageOps.exif_transpose(image, in_place=True)
    if not image.mode.startswith(DEEP_MODES):
        sample = np.asarray(image.resize(TINT_SAMPLE, Pillow.Resampling.NEAREST).convert("RGB"))
        return Grey(np.asarray(image.convert("L")), is_tinted(sample))
    values = np.asarray(image)
    values = values.astype(np.uint16) if image.mode.startswith("I;16") else finite(values)
    # Pillow turns a white-is-zero TIFF over only up to 8 bits.
    return Grey(values.max() - values if negative else values)
