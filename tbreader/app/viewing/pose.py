"""How a film must be shown and measured. It tells nothing of the result, so a blind reader may have it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tbreader.common.arrays import Array, Points
from tbreader.films.film import Film

if TYPE_CHECKING:
    from tbreader.engine.evidence import Evidence


@dataclass(frozen=True, eq=False)
class Pose:
    """Which way up a chest lies in its file, and how large it is. Outlines are in the file's pixels."""

    upright: Array  # 3 x 3, from the file's pixels to square ones with the patient's right on the left
    negative: bool  # bone is stored dark
    sides_doubted: bool
    mm_per_pixel: float  # of the upright pixels
    estimated: bool  # the millimetres come from the chest's width
    lungs: tuple[Points, ...]
    chest: Points  # just around both lungs; burned-in names lie outside it

    @classmethod
    def of(cls, evidence: "Evidence | None") -> "Pose | None":
        """None for a film that has not been analysed."""
        if evidence is None:
            return None
        from tbreader.reports.display import chest_outline  # the window opens without the engine

        anatomy = evidence.anatomy
        return cls(
            upright=np.linalg.inv(anatomy.picture.transform),
            negative=evidence.orientation.negative,
            sides_doubted=evidence.orientation.heart_on_right,
            mm_per_pixel=evidence.scale.mm_per_pixel,
            estimated=evidence.scale.estimated,
            lungs=tuple(anatomy.lungs.values()),
            chest=chest_outline(anatomy),
        )


def upright_transform(film: Film, pose: Pose | None) -> Array:
    """From the file's pixels to square, upright ones; by the header alone until there is a pose."""
    if pose is not None:
        return pose.upright
    return np.diag([-1.0 if film.mirrored else 1.0, film.aspect, 1.0])
