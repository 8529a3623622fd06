"""One radiograph, whatever file it came from."""

from dataclasses import dataclass, field
from datetime import date

from tbreader.common.arrays import Image
from tbreader.common.errors import RefusedFilm

MAX_PIXELS = 100_000_000


@dataclass(frozen=True)
class Identity:
    """Whose film it is and when it was taken, as far as the file says."""

    name: str = ""
    patient_id: str = ""
    sex: str = ""
    born: date | None = None
    taken: date | None = None
    age: float | None = None  # years, when the film was taken


@dataclass(frozen=True)
class Film:
    pixels: Image  # uint8 or uint16, at the file's resolution; bone white if the header is right
    spacing: tuple[float, float] | None = None  # mm a pixel, (x, y)
    aspect: float = 1.0  # a pixel's height over its width
    window: tuple[float, float] | None = None  # the header's black and white levels
    identity: Identity = field(default_factory=Identity)
    tinted: bool = False  # the file had a colour cast, which X-ray units do not give


def check_size(width: int, height: int) -> None:
    """Refuse an outsize picture from its header, before it is decoded."""
    if width * height > MAX_PIXELS:
        raise RefusedFilm(
            f"The picture is {width} x {height} pixels, over the limit of "
            f"{MAX_PIXELS // 10**6} megapixels. Export it at a smaller size."
        )
