"""What to show on the film for each subscore."""

from tbreader.common.arrays import SIDES
from tbreader.common.geometry import outlines
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.engine.anatomy.zones import ZONES, lung_zones
from tbreader.engine.findings.lesion_maps import LesionMaps
from tbreader.engine.findings.marks import Mark, likelihood_map, marks
from tbreader.engine.subscores.measuring import PlacedLesion, lesions_behind
from tbreader.engine.subscores.subsystem import Subscore

WORTH_SHOWING = 0.1  # likelihood; a subscore's strongest lesion is shown however faint


def shown_subscores(
    values: dict[str, float], lesions: list[PlacedLesion], anatomy: Anatomy, maps: LesionMaps
) -> dict[str, Subscore]:
    """Each subscore with the lesions that gave it its value, and the borders of its zones."""
    heatmap = likelihood_map(maps.lesion)
    zones = lung_zones(anatomy.lung_masks(heatmap))
    borders = {}
    for zone in ZONES:
        both = [heatmap.to_file(part) for side in SIDES for part in outlines(zones[side, zone])[:1]]
        borders[f"texture_{zone}"] = borders[f"texture_{zone}_asymmetry"] = both
    subscores = {}
    for name, value in values.items():
        found: list[Mark] = [lesion.region for lesion in lesions_behind(name, lesions)]
        if name == "texture_consolidation":
            found = marks(likelihood_map(maps.consolidation), WORTH_SHOWING)
        shown = found[:1] + [mark for mark in found[1:] if mark.likelihood >= WORTH_SHOWING]
        is_of_whole_map = name in ("network", "texture")
        subscores[name] = Subscore(value, heatmap if is_of_whole_map else None, shown, borders.get(name, []))
    return subscores
