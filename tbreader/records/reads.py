"""What is kept about a film: a summary of its result, and each reader's read."""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from tbreader.common.arrays import Points
from tbreader.common.geometry import centroid
from tbreader.films.film import Identity

SAME_CONTOUR = 0.15  # of its size; a contour moves a little when Phase I runs again
Outline = list[list[float]]  # [x, y] in the file's pixels


class Label(StrEnum):
    NORMAL = "normal"
    TB = "tb"
    OTHER = "other abnormality"


@dataclass(frozen=True)
class Summary:
    identity: Identity
    score: float | None = None  # None for a refused film
    flagged: bool = False
    doubted: bool = False  # for a reason other than age
    reason: str = ""


@dataclass(frozen=True)
class Typed:
    """What staff typed about the patient."""

    name: str = ""
    age: float | None = None


def _same(outline: Outline, contour: Points) -> bool:
    stored, size = np.array(outline), np.ptp(contour, axis=0)
    moved = np.abs(centroid(stored) - centroid(contour)) + np.abs(np.ptp(stored, axis=0) - size)
    return bool((moved <= SAME_CONTOUR * size).all())


@dataclass(frozen=True)
class Read:
    """All that one reader has said of one film, as of `time`."""

    reader: str = ""
    time: str = ""  # ISO 8601
    model: str = ""
    label: Label | None = None
    blind: bool = False  # the label was given before the result had been shown
    note: str = ""
    confirmed: tuple[Outline, ...] = ()
    rejected: tuple[Outline, ...] = ()
    missed: tuple[Outline, ...] = ()

    def opinion(self, contour: Points) -> bool | None:
        """True if the reader confirmed this contour, False if they rejected it."""
        if any(_same(outline, contour) for outline in self.confirmed):
            return True
        return False if any(_same(outline, contour) for outline in self.rejected) else None

    def with_opinion(self, contour: Points, true: bool) -> "Read":
        confirmed, rejected = (
            tuple(o for o in kept if not _same(o, contour)) for kept in (self.confirmed, self.rejected)
        )
        outline = (contour.round(1).tolist(),)
        return replace(self, confirmed=confirmed + outline * true, rejected=rejected + outline * (not true))
