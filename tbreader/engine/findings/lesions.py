"""One list of a film's lesions, from the maps' regions and the accepted cavities, with none twice."""

from collections.abc import Mapping
from dataclasses import replace

from tbreader.common.arrays import Array
from tbreader.common.geometry import contains, log_odds
from tbreader.engine.cavities.decision import Judgement
from tbreader.engine.findings.finding import Kind
from tbreader.engine.findings.regions import Region

SPECIFIC_KINDS = (Kind.EFFUSION, Kind.NODULE, Kind.SCAR, Kind.OBJECT)  # each has its least certainty
OWN_SHADOW = 2.0  # a region no wider than this many times a cavity with its wall is that cavity's shadow
EVEN_ODDS = 0.0  # the least strength of an effusion that is called one


def has_earned_name(region: Region, least_certainty: Mapping[str, Array]) -> bool:
    """Whether it is as certain as those that were measured to be right."""
    return region.kind not in SPECIFIC_KINDS or bool(region.certainty >= least_certainty[region.kind])


def _overlap(first: Region, second: Region) -> bool:
    return contains(first.contour, second.peak) or contains(second.contour, first.peak)


def _as_region(cavity: Judgement) -> Region:
    candidate = cavity.candidate
    logit = float(log_odds(cavity.confidence))
    size_mm = candidate.diameter_mm + 2 * candidate.wall_mm
    return Region(candidate.centre, cavity.confidence, candidate.contour, logit, size_mm, Kind.CAVITY, logit)


def _absorbing(lesion: Region, shadows: list[Region]) -> Region:
    return replace(lesion, strength=max([lesion.strength, *(shadow.strength for shadow in shadows)]))


def gather_lesions(regions: list[Region], effusions: list[Region], cavities: list[Judgement]) -> list[Region]:
    """Strongest first. A cavity or an effusion takes over the regions that are only its own shadow."""
    lesions = []
    for cavity in map(_as_region, cavities):
        widest = OWN_SHADOW * cavity.size_mm
        shadows = [region for region in regions if _overlap(cavity, region) and region.size_mm <= widest]
        regions = [region for region in regions if not any(region is shadow for shadow in shadows)]
        lesions.append(_absorbing(cavity, shadows))
    for effusion in effusions:
        shadows = [region for region in regions if contains(effusion.contour, region.peak)]
        regions = [region for region in regions if not any(region is shadow for shadow in shadows)]
        lesions.append(_absorbing(replace(effusion, strength=EVEN_ODDS), shadows))
    return sorted(lesions + regions, key=lambda lesion: -lesion.strength)
