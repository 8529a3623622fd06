"""Recognising a film that a network transfer has encoded anew."""

import hashlib
from functools import lru_cache
from pathlib import Path

from tbreader.common.errors import RefusedFilm
from tbreader.films.film import Identity
from tbreader.films.reading import decode_film, film_bytes

MOST_WITH_ONE_UID = 20  # some units give every film the same SOP Instance UID; only the latest are compared


def whose(header: Identity) -> tuple[object, ...]:
    """What must agree in two encodings of one film."""
    return header.patient_id, header.name, header.born, header.taken


def pixel_digest(content: bytes) -> str | None:
    """None for a film that cannot be decoded."""
    try:
        pixels = decode_film(content).pixels
    except RefusedFilm:
        return None
    return f"{pixels.shape} {hashlib.sha256(pixels.tobytes()).hexdigest()}"


@lru_cache(maxsize=2 * MOST_WITH_ONE_UID)
def stored_pixel_digest(path: Path, digest: str) -> str | None:
    """As `pixel_digest`, for a file. Its `digest` only keys the cache."""
    return pixel_digest(film_bytes(path))
