"""From a chest's maps to its lesions, its cavities and their names."""

from dataclasses import dataclass

from tbreader.engine.anatomy.chest import Anatomy, Scale
from tbreader.engine.cavities.candidates import CavitySearch
from tbreader.engine.cavities.decision import decide_cavities
from tbreader.engine.cavities.search import search_cavities
from tbreader.engine.cavities.settings import CavitySettings
from tbreader.engine.findings.describing import describe
from tbreader.engine.findings.finding import Finding, Kind
from tbreader.engine.findings.lesion_maps import LesionMaps
from tbreader.engine.findings.lesions import gather_lesions, has_earned_name
from tbreader.engine.findings.regions import Region, find_effusions, find_objects, find_regions
from tbreader.engine.networks import Models

CLEAR_LESION = 0.3  # the likelihood from which a lesion is pointed out


@dataclass(frozen=True)
class ChestReading:
    regions: list[Region]  # every hill of the lesion map
    lesions: list[Region]  # those, with the cavities and effusions, and with none twice
    cavities: CavitySearch
    findings: tuple[Finding, ...]


def read_chest(anatomy: Anatomy, scale: Scale, maps: LesionMaps, models: Models) -> ChestReading:
    names = models.fitted("names")
    search = search_cavities(anatomy, scale, maps, models)
    cavities = [judged for judged in decide_cavities(search, CavitySettings()).judgements if judged.accepted]
    effusions = [found for found in find_effusions(maps, anatomy, scale) if has_earned_name(found, names)]
    objects = [found for found in find_objects(maps, anatomy, scale) if has_earned_name(found, names)]
    regions = find_regions(maps, anatomy, scale)
    lesions = gather_lesions(regions, effusions, cavities)
    findings = []
    for found in lesions + objects:
        if found.likelihood >= CLEAR_LESION:
            kind = found.kind if has_earned_name(found, names) else Kind.OPACITY
            findings.append(describe(kind, found.contour, anatomy, scale, found.likelihood))
    return ChestReading(regions, lesions, search, tuple(findings))
