"""A DICOM file's one frame, as stored values (PS3.5 section 8)."""

import io
from functools import cached_property
from typing import NamedTuple

import numpy as np
from pydicom import encaps, uid
from pydicom.pixels.decoders.base import get_decoder
from pydicom.pixels.processing import apply_color_lut
from pydicom.pixels.utils import as_pixel_options, get_expected_length

from tbreader.common.arrays import Array, Image
from tbreader.common.codes import FilmCode
from tbreader.common.errors import RefusedFilm
from tbreader.films import codecs, jpeg2000, syntaxes
from tbreader.films.colour import Grey, grey_of_rgb, grey_of_rgb_or_ybr
from tbreader.films.dicom_file import DicomFile
from tbreader.films.dicom_header import number, text
from tbreader.films.film import check_size
from tbreader.films.levels import finite
from tbreader.films.picture import SEARCH_SIDE, block_means


class Stored(NamedTuple):
    """Stored values, as 8- or 16-bit integers or as float32, before any of the header's curves."""

    values: Image
    step: int = 1  # file pixels to one of these, along each side
    tinted: bool = False


class Frame:
    """Checks on construction that the file holds one frame that can be decoded. Decodes on demand."""

    def __init__(self, file: DicomFile) -> None:
        self._file = file
        self._header = header = file.header
        self._syntax = header.file_meta.TransferSyntaxUID
        self._colours = text(header, "PhotometricInterpretation")
        self._signed = number(header, "PixelRepresentation") == 1
        self.shape = int(number(header, "Rows")), int(number(header, "Columns"))
        check_size(self.shape[1], self.shape[0])
        _check_frames(int(number(header, "NumberOfFrames")))
        header.pop("NumberOfFrames", None)  # it is one, or is not a number and would trip pydicom up
        if not file.pixel_bytes:
            raise RefusedFilm(FilmCode.NO_PIXELS())
        if self._syntax not in syntaxes.DECODABLE:
            raise RefusedFilm(FilmCode.UNKNOWN_COMPRESSION())
        self._allocated = int(header.BitsAllocated)
        self._bits = int(number(header, "BitsStored", self._allocated))
        self._high_bit = int(number(header, "HighBit", self._bits - 1))
        _check_frames(self._count_frames())

    @cached_property
    def words(self) -> Array:
        """The decoded samples, with any bits that are not the picture's."""
        if self._syntax in syntaxes.NATIVE or self._syntax == uid.RLELossless:
            return self._decoded_by_pydicom()
        samples = int(number(self._header, "SamplesPerPixel", 1))
        return codecs.decode_stream(self._stream, self._syntax, self.shape, samples, self._allocated)

    @cached_property
    def full(self) -> Stored:
        """At the file's resolution."""
        values = self.words if self.words.dtype.kind == "f" else self._picture_bits(self.words)
        grey = Grey(values)
        if values.ndim == 3:
            bits = min(self._bits, 8 * values.itemsize)
            grey = grey_of_rgb_or_ybr(values, bits, declared_ybr=self._colours.startswith("YBR"))
        elif self._colours == "PALETTE COLOR":
            rgb = apply_color_lut(values, self._header)
            grey = grey_of_rgb(rgb, int(rgb.max()).bit_length())
        is_wide = grey.pixels.dtype.kind == "f" or grey.pixels.itemsize > 2
        return Stored(finite(grey.pixels) if is_wide else grey.pixels, tinted=grey.tinted)

    def reduced(self) -> Stored:
        """At the resolution that the analysis needs, by the quickest way."""
        is_plain_grey = self._colours.startswith("MONOCHROME") and self._high_bit == self._bits - 1
        is_wavelet = self._syntax in syntaxes.JPEG_2000
        if (
            is_plain_grey
            and is_wavelet
            and (band := jpeg2000.low_band(self._stream, self.shape, self._signed))
        ):
            return Stored(*band)
        values, step = block_means(self.full.values, SEARCH_SIDE)
        return Stored(values, step, self.full.tinted)

    @cached_property
    def _fragments(self) -> list[bytes]:
        items = io.BytesIO(self._file.pixel_bytes)
        encaps.parse_basic_offsets(items)
        return list(encaps.generate_fragments(items))

    @cached_property
    def _stream(self) -> bytes:
        return codecs.whole_stream(self._fragments, self._syntax)

    def _count_frames(self) -> int:
        """Going by the pixel data, since a header may leave further frames undeclared."""
        if self._syntax in syntaxes.NATIVE:
            return len(self._file.pixel_bytes) // get_expected_length(self._header)
        if self._syntax == uid.RLELossless:
            return len(self._fragments)
        return codecs.count_pictures(self._fragments, self._syntax)

    def _decoded_by_pydicom(self) -> Array:
        """Native pixels are a view of the file's bytes, not a copy."""
        options = as_pixel_options(self._header, number_of_frames=1, pixel_keyword=self._file.pixel_keyword)
        options.update(pixel_vr=self._file.pixel_vr, view_only=True, correct_unused_bits=False)
        source = self._file.pixel_bytes if self._syntax in syntaxes.NATIVE else bytes(self._file.pixel_bytes)
        words, _ = get_decoder(self._syntax).as_array(source, index=0, raw=True, **options)
        values = words.astype(words.dtype.newbyteorder("="), copy=False)
        return np.require(values, requirements="A")

    def _picture_bits(self, words: Array) -> Array:
        """The Bits Stored bits up to High Bit, signed if the header says so."""
        kind = "i" if self._signed else "u"
        is_compressed = self._syntax not in (*syntaxes.NATIVE, uid.RLELossless)
        if is_compressed and words.dtype.kind == kind and self._high_bit == self._bits - 1:
            return words  # the stream gives its own depth, and a lossy one may overshoot the header's
        words = words.view(f"{kind}{words.itemsize}")
        word_bits = 8 * words.itemsize
        lowest = -(2 ** (self._bits - 1)) if self._signed else 0
        has_spare_bits = self._bits < word_bits
        if has_spare_bits and not lowest <= int(words.min()) <= int(words.max()) < lowest + 2**self._bits:
            high_bit = min(max(self._high_bit, self._bits - 1), word_bits - 1)
            words = (words << (word_bits - 1 - high_bit)) >> (word_bits - self._bits)
        return words.astype(np.int16) if words.dtype == np.int8 else words


def _check_frames(frames: int) -> None:
    if frames > 1:
        raise RefusedFilm(FilmCode.SEVERAL_FRAMES(frames=frames))
