"""Reads and analyses one entry of the worklist."""

import hashlib
import io
from collections.abc import Callable
from dataclasses import dataclass, replace

from tbreader.app.demo import teaching_case
from tbreader.common.arrays import Points
from tbreader.common.errors import RefusedFilm
from tbreader.engine.analysis import Evidence, Progress, analyse
from tbreader.engine.decision import Decision, decide
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import Profile
from tbreader.films.film import Film, Identity
from tbreader.films.picture import Picture, shrunk
from tbreader.films.reading import decode_film, open_film
from tbreader.records.reads import Summary
from tbreader.records.worklist import Entry

OVERVIEW_SIDE = 700


@dataclass(frozen=True)
class Opened:
    """As far as it has got: a film, then its evidence or the reason that there is none."""

    key: str = ""
    film: Film | None = None
    overview: Picture | None = None
    evidence: Evidence | None = None
    reason: str = ""
    true_cavities: list[Points] | None = None  # of a teaching case

    @property
    def finished(self) -> bool:
        return bool(self.evidence or self.reason)

    def decision(self, profile: Profile, age: float | None) -> Decision | None:
        return decide(self.evidence, profile, age) if self.evidence else None

    def summary(self, profile: Profile) -> Summary:
        identity = self.film.identity if self.film else Identity()
        if decision := self.decision(profile, age=None):
            return Summary(identity, decision.score, decision.flagged, decision.doubted)
        return Summary(identity, reason=self.reason)


def content_key(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def open_entry(
    entry: Entry,
    wanted: Callable[[str], bool] = lambda key: True,
    decoded: Callable[[Opened], None] = lambda opened: None,
    progress: Progress = lambda share: None,
    spare_core: bool = False,
) -> Opened:
    """Stops after hashing the file unless its key is `wanted`. The bytes hashed are the bytes decoded."""
    opened = Opened()
    try:
        with open_film(entry.path) as stream:
            content = stream.read()
        opened = Opened(content_key(content) + entry.teaching_case)
        if not wanted(opened.key):
            return opened
        film, truth = decode_film(io.BytesIO(content)), None
        if entry.teaching_case:
            film, truth = teaching_case(film, entry.teaching_case)
        opened = replace(opened, film=film, overview=shrunk(film, OVERVIEW_SIDE), true_cavities=truth)
        decoded(opened)
        return replace(opened, evidence=analyse(film, default_models(), progress, spare_core))
    except RefusedFilm as refusal:
        return replace(opened, reason=str(refusal))
    except OSError as error:
        return replace(opened, reason=f"The file could not be read ({error.strerror}). Check the drive.")
