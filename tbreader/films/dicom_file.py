"""Splits a DICOM file into its header and its pixel bytes, parsing it once and within limits."""

import io
import warnings
import zlib
from typing import NamedTuple

from pydicom import Dataset, FileMetaDataset, filereader, uid
from pydicom.tag import BaseTag

from tbreader.common.codes import FilmCode
from tbreader.common.errors import RefusedFilm

MAX_INFLATED_BYTES = 250_000_000
INFLATE_STEP = 2**10  # deflate packs at most 1,032 bytes into one, so a step gives about 1 MB at most
MAX_HEADER_READS = 200_000  # about two for each element; a film has a few hundred elements
PIXEL_KEYWORDS = {0x7FE00008: "FloatPixelData", 0x7FE00009: "DoubleFloatPixelData", 0x7FE00010: "PixelData"}
UNDEFINED_LENGTH = 0xFFFFFFFF

# pydicom's warnings quote header values, which may be a patient's.
warnings.filterwarnings("ignore", module=r"pydicom\.")


class DicomFile(NamedTuple):
    """A parsed header, and the pixel element's value as a view of the file's bytes."""

    header: Dataset
    pixel_bytes: memoryview  # empty if there is no such element
    pixel_keyword: str
    pixel_vr: str | None  # None if the file does not say


class _HeaderStream(io.BytesIO):
    """Gives up on a header of endless tiny elements, which would take minutes to parse."""

    _reads = 0

    def read(self, size: int | None = -1, /) -> bytes:
        self._reads += 1
        if self._reads > MAX_HEADER_READS:
            raise RefusedFilm(FilmCode.DAMAGED())
        return super().read(size)


class _PixelElement:
    """Stops pydicom at the pixel element, and notes where its value lies."""

    def __init__(self, stream: io.BytesIO) -> None:
        self._stream = stream
        self.keyword = ""
        self.vr: str | None = None
        self.span = slice(0, 0)

    def reached(self, tag: BaseTag, vr: str | None, length: int) -> bool:
        if tag not in PIXEL_KEYWORDS:
            return False
        start = self._stream.tell()
        self.keyword = PIXEL_KEYWORDS[tag]
        self.vr = vr
        self.span = slice(start, None if length == UNDEFINED_LENGTH else start + length)
        return True


def split_file(content: bytes) -> DicomFile:
    """Also takes a bare data set with no preamble, whose encoding pydicom works out."""
    stream = _HeaderStream(content)
    meta = _file_meta(stream)
    header: Dataset
    if meta.get("TransferSyntaxUID") == uid.DeflatedExplicitVRLittleEndian:
        content = _inflated(memoryview(content)[stream.tell() :])  # pydicom would inflate without a limit
        stream = _HeaderStream(content)
        pixels = _PixelElement(stream)
        header = filereader.read_dataset(stream, False, True, stop_when=pixels.reached)
        header.file_meta = meta
    else:
        stream.seek(0)
        pixels = _PixelElement(stream)
        header = filereader.read_partial(stream, pixels.reached, force=True)
    if not header.file_meta.get("TransferSyntaxUID"):
        implicit, little = header.original_encoding
        explicit = uid.ExplicitVRLittleEndian if little else uid.ExplicitVRBigEndian
        header.file_meta.TransferSyntaxUID = uid.ImplicitVRLittleEndian if implicit else explicit
    return DicomFile(header, memoryview(content)[pixels.span], pixels.keyword, pixels.vr)


def _file_meta(stream: io.BytesIO) -> FileMetaDataset:
    filereader.read_preamble(stream, force=True)
    group = filereader.read_dataset(stream, False, True, stop_when=lambda tag, _vr, _length: tag.group != 2)
    return FileMetaDataset(group)


def _inflated(packed: memoryview) -> bytes:
    """Measures the content first, keeping none of it, so that a refusal takes no memory."""
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    size = 0
    for start in range(0, len(packed), INFLATE_STEP):
        size += len(inflater.decompress(packed[start : start + INFLATE_STEP]))
        if size > MAX_INFLATED_BYTES:
            raise RefusedFilm(FilmCode.INFLATES_TOO_FAR(megabytes=MAX_INFLATED_BYTES // 10**6))
        if inflater.eof:
            return zlib.decompress(packed, -zlib.MAX_WBITS, bufsize=size)
    raise RefusedFilm(FilmCode.DAMAGED())
