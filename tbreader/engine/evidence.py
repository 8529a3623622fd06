"""All that was measured on one film. No setting or profile changes it."""

from dataclasses import dataclass
from functools import cached_property

from tbreader.common.messages import Message
from tbreader.engine.anatomy.chest import Anatomy, Scale
from tbreader.engine.cavities.candidates import CavitySearch
from tbreader.engine.findings.finding import Finding
from tbreader.engine.findings.lesion_maps import LesionMaps
from tbreader.engine.findings.marks import likelihood_map
from tbreader.engine.findings.regions import Region
from tbreader.engine.quality.orientation import Orientation
from tbreader.engine.subscores.measuring import PlacedLesion
from tbreader.engine.subscores.showing import shown_subscores
from tbreader.engine.subscores.subsystem import Subscore
from tbreader.films.picture import Picture


@dataclass(frozen=True, eq=False)
class Evidence:
    orientation: Orientation
    anatomy: Anatomy
    scale: Scale
    maps: LesionMaps
    regions: list[Region]  # the lesion map's hills that are worth listing, strongest first
    lesions: list[PlacedLesion]  # all that the subscores rest on, strongest first
    cavities: CavitySearch
    findings: tuple[Finding, ...]  # those clear enough to point out on any film
    values: dict[str, float]  # of the subscores
    doubts: tuple[Message, ...]
    notices: tuple[Message, ...]
    corrections: tuple[Message, ...]

    @cached_property
    def subscores(self) -> dict[str, Subscore]:
        """Each with what to show for it."""
        return shown_subscores(self.values, self.lesions, self.anatomy, self.maps)

    @cached_property
    def heatmaps(self) -> dict[str, Picture]:
        """Likelihoods from 0 to 1, under the names of `subscores.names.HEATMAPS`."""
        return {"network": likelihood_map(self.maps.lesion), "effusion": likelihood_map(self.maps.effusion)}
