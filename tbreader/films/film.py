"""One radiograph, whatever file it came from."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

import msgspec

from tbreader.common.arrays import Image, Mask
from tbreader.common.codes import FilmCode
from tbreader.common.errors import RefusedFilm
from tbreader.common.messages import Message

MAX_PIXELS = 100_000_000


class Identity(msgspec.Struct, frozen=True, omit_defaults=True):
    """Whose film it is and when it was taken, as far as the file says."""

    name: str = ""
    patient_id: str = ""
    sex: str = ""
    born: date | None = None
    taken: date | None = None
    age: float | None = None  # years, when the film was taken
    unreadable_age: str = ""  # an age or birth date that is there but cannot be read; never an adult's


class FilmHeader(NamedTuple):
    """What a file says about a film, known without decoding its pixels."""

    identity: Identity = Identity()
    unit: str = ""  # the X-ray unit's name
    instance: str = ""  # the SOP Instance UID


class Reduction(NamedTuple):
    """The smaller pixels that a large film is analysed from."""

    original: Image  # the film's pixels; a film that is given other pixels no longer uses this reduction
    pixels: Image
    step: int  # file pixels to one of these, along each side
    file_size: tuple[int, int]  # (width, height)


@dataclass(frozen=True)
class Film:
    """Grey pixels, and what the file says about them."""

    pixels: Image  # uint8 or uint16, bone white; at the file's resolution unless read for analysis
    spacing: tuple[float, float] | None = None  # mm a file pixel, (x, y)
    aspect: float = 1.0  # a pixel's height over its width
    window: tuple[float, float] | None = None  # the black and white levels to show it with at first
    identity: Identity = field(default_factory=Identity)
    tinted: bool = False  # the file had a colour cast, which X-ray units do not give
    mirrored: bool = False  # the header says that the pixels are a mirror image of the usual view
    overlay: Mask | None = None  # the header's overlay planes, on `pixels`; for display only
    labels: Mask | None = None  # burned-in labels, over the whole film at any size; shown but not analysed
    unit: str = ""  # the X-ray unit's name
    doubts: tuple[Message, ...] = ()
    notices: tuple[Message, ...] = ()
    corrections: tuple[Message, ...] = ()
    reduction: Reduction | None = field(default=None, repr=False)

    @property
    def reduced(self) -> Reduction | None:
        """The reduction, if it still belongs to these pixels."""
        if self.reduction is not None and self.reduction.original is self.pixels:
            return self.reduction
        return None

    @property
    def size(self) -> tuple[int, int]:
        """The file's width and height, in pixels."""
        if self.reduced:
            return self.reduced.file_size
        return int(self.pixels.shape[1]), int(self.pixels.shape[0])


def check_size(width: int, height: int) -> None:
    """Refuse an outsize picture from its header, before it is decoded."""
    if width * height > MAX_PIXELS:
        raise RefusedFilm(
            FilmCode.TOO_MANY_PIXELS(width=width, height=height, megapixels=MAX_PIXELS // 10**6)
        )
