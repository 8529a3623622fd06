"""Reads and analyses one film for the window."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from tbreader.common.errors import RefusedFilm
from tbreader.common.messages import Message
from tbreader.engine.assessment import Assessment
from tbreader.engine.networks import default_models
from tbreader.films.film import Film
from tbreader.films.reading import decode_film, film_bytes

if TYPE_CHECKING:
    from tbreader.engine.analysis import Evidence
    from tbreader.engine.scoring.profiles import Profile


@dataclass(frozen=True)
class Source:
    """A film's file as it was when listed. Another film saved under the same name is another source."""

    path: Path
    stamp: tuple[int, int] | None = None  # size and time; not needed for the register's copies

    @classmethod
    def of(cls, path: Path) -> "Source":
        """The file as it is now."""
        try:
            status = path.stat()
        except OSError:
            return cls(path)  # loading it gives the reason
        return cls(path, (status.st_size, status.st_mtime_ns))


@dataclass(frozen=True)
class Loaded:
    """As far as a film has got: a preview, then its evidence or refusal, then every pixel."""

    digest: str = ""  # SHA-256 of the very bytes that were decoded; empty if the file could not be read
    preview: Film | None = None  # decoded for the analysis, so perhaps smaller than the file
    film: Film | None = None  # at full resolution; only for a wanted film
    evidence: "Evidence | None" = None
    refusal: Message | None = None

    @property
    def finished(self) -> bool:
        """Whether there is a result, be it a refusal."""
        return self.evidence is not None or self.refusal is not None

    @property
    def complete(self) -> bool:
        """Whether nothing more will come."""
        return self.finished and (self.film is not None or self.preview is None)

    def assessment(self, profile: "Profile") -> Assessment | None:
        """None until it has finished."""
        from tbreader.engine.assessing import assess, refused

        if self.evidence:
            return assess(self.evidence, profile)
        return refused(self.refusal, profile) if self.refusal else None


def load(path: Path, reached: Callable[[Loaded], None], spare_core: bool = False) -> Loaded:
    """Reads and analyses one film. `reached` hears of each step, and may raise Cancelled."""
    from tbreader.engine.analysis import analyse  # the window opens without the engine

    loaded = Loaded()
    try:
        content = film_bytes(path)
        loaded = Loaded(hashlib.sha256(content).hexdigest())
        preview = decode_film(content, for_analysis=True)
        loaded = replace(loaded, preview=preview)
        reached(loaded)
        evidence = analyse(preview, default_models(), lambda share: reached(loaded), spare_core)
    except RefusedFilm as refusal:
        return replace(loaded, refusal=refusal.message)
    return replace(loaded, evidence=evidence)


def warm_up() -> None:
    """Loads what the first film would otherwise have to wait for."""
    for module in ("tbreader.films.dicom", "tbreader.engine.assessing", "babel.dates"):
        import_module(module)
    default_models().load_for_analysis()


def with_every_pixel(path: Path, loaded: Loaded) -> Loaded:
    """Adds the film at full resolution, unless nothing more can come."""
    if loaded.complete:
        return loaded
    content = film_bytes(path)
    if hashlib.sha256(content).hexdigest() != loaded.digest:  # the file now holds another film
        return replace(loaded, film=loaded.preview)
    return replace(loaded, film=decode_film(content))
