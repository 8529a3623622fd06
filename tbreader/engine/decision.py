"""The instant step: evidence, a profile and the patient's age to a verdict."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from tbreader.common.arrays import Side
from tbreader.common.language import mark as tr
from tbreader.engine.analysis import Evidence
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.engine.scoring.profiles import Profile
from tbreader.engine.subscores.subsystem import Mark

ADULT_AGE = 15
CLEAR_REGION = 0.3  # the likelihood from which a region is pointed out
AT_THE_EDGE = 3  # pixels of the working picture
CUT_SHARE = 0.1  # of a lung's outline at the picture's edge
TIMIKA_CAVITY = 40
THIRDS = ("upper", "middle", "lower")

CHILD = tr("The patient is under 15, and the models are for adults. A clinician must read this film.")
LIMITS = tr(
    "Other diseases were not checked. Anyone with symptoms, HIV or a TB contact still needs a TB test."
)
HEART_ON_RIGHT = tr(
    "The heart seems to be on the right. The picture may be mirrored, so the sides may be swapped."
)
LUNG_UNSEEN = tr("A lung could not be made out: it may be airless or destroyed. Its outline is a guess.")
LUNG_CUT = tr("Part of a lung lies outside the picture and was not checked.")


class Verdict(StrEnum):
    ABNORMAL = "abnormal"
    NO_SIGNS = "no signs of TB"
    CLINICIAN = "clinician must read"
    UNREADABLE = "cannot read"


@dataclass(frozen=True)
class Decision:
    score: float
    threshold: float
    flagged: bool
    verdict: Verdict
    doubted: bool  # for a reason other than age
    notices: list[str]
    moved_by: dict[str, float]  # the points that each subscore added
    regions: list[Mark]  # those worth pointing out


def _is_cut(anatomy: Anatomy) -> bool:
    picture = anatomy.picture
    far = np.array([picture.width, picture.height]) - 1 - AT_THE_EDGE
    outlines = map(picture.from_file, anatomy.lungs.values())
    return any(((lung < AT_THE_EDGE) | (lung > far)).any(axis=1).mean() > CUT_SHARE for lung in outlines)


def verdict_of(flagged: bool, age: float | None, doubted: bool) -> Verdict:
    """A film is never cleared while there is a reason to doubt its score."""
    if flagged:
        return Verdict.ABNORMAL
    return Verdict.CLINICIAN if doubted or _is_child(age) else Verdict.NO_SIGNS


def _is_child(age: float | None) -> bool:
    return age is not None and age < ADULT_AGE


def youngest(*ages: float | None) -> float | None:
    """A typed age can only add caution to the header's."""
    return min((age for age in ages if age is not None), default=None)


def decide(evidence: Evidence, profile: Profile, age: float | None) -> Decision:
    score, moved_by = profile.combination.explain(evidence.values)
    score = round(score, 1)
    flagged = score >= profile.threshold
    doubts = [LUNG_UNSEEN] * bool(evidence.anatomy.unseen) + [LUNG_CUT] * _is_cut(evidence.anatomy)
    verdict = verdict_of(flagged, age, bool(doubts))
    notices = [CHILD] * _is_child(age) + doubts + [HEART_ON_RIGHT] * evidence.orientation.heart_on_right
    marks = evidence.subscores["network"].marks
    regions = [mark for mark in marks if mark.likelihood >= CLEAR_REGION] or (marks[:1] if flagged else [])
    return Decision(score, profile.threshold, flagged, verdict, bool(doubts), notices, moved_by, regions)


def places(anatomy: Anatomy, regions: list[Mark]) -> list[tuple[Side, str]]:
    """The lung and third of each region's peak, without repeats, strongest first."""
    picture, found = anatomy.picture, []
    lungs = {side: picture.from_file(lung) for side, lung in anatomy.lungs.items()}
    for region in regions:
        peak = picture.from_file(region.peak)
        side = min(lungs, key=lambda side: float(np.linalg.norm(lungs[side] - peak, axis=1).min()))
        depth = (peak[1] - lungs[side][:, 1].min()) / max(np.ptp(lungs[side][:, 1]), 1)
        found.append((side, THIRDS[int(np.clip(3 * depth, 0, 2))]))
    return list(dict.fromkeys(found))


def timika(evidence: Evidence, has_cavity: bool) -> float:
    """An estimate of the Timika score: the percentage of lung affected, plus 40 with a cavity."""
    heatmap = evidence.subscores["network"].heatmap
    assert heatmap
    right, left = evidence.anatomy.lung_masks(heatmap).values()
    return float(100 * (heatmap.pixels[right | left] > 0.5).mean() + TIMIKA_CAVITY * has_cavity)
