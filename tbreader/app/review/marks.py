"""What Review draws over a film. By default nothing covers a lesion: marks go round it."""

from dataclasses import dataclass, field
from enum import Enum

import numpy as np

from tbreader.app.review.findings import Item, Key
from tbreader.app.review.open_film import OpenFilm
from tbreader.app.viewing.drawing import Drawing, Style
from tbreader.app.viewing.layers import around, unreviewed_style
from tbreader.common.arrays import Points
from tbreader.common.geometry import area, contains
from tbreader.common.language import mark, tr
from tbreader.engine.anatomy.zones import ZONES
from tbreader.engine.evidence import Evidence
from tbreader.engine.findings.finding import Kind
from tbreader.engine.subscores.names import HEATMAPS
from tbreader.register.reads import Action
from tbreader.reports.findings import own_findings

ACTION_STYLES = {
    Action.CONFIRMED: Style.TRUE,
    Action.CORRECTED: Style.TRUE,
    Action.REJECTED: Style.FALSE,
    Action.ADDED: Style.MISSED,
}


class Layer(Enum):
    """What can be switched on and off."""

    LUNGS = mark("Lungs")
    CLAVICLES = mark("Clavicles")
    CAVITIES = mark("Cavities")
    FINDINGS = mark("Other findings")
    EDGES = mark("Exact edges of findings")
    REGIONS = mark("Suspicious regions")
    ZONES = mark("Zones")


@dataclass
class Layers:
    """The reader's choice, which stays from film to film."""

    shown: set[Layer] = field(default_factory=lambda: {Layer.LUNGS, Layer.CAVITIES, Layer.FINDINGS})
    heatmap: str = ""  # one of HEATMAPS, or none

    def shows(self, item: Item) -> bool:
        """Whether this finding's layer is on."""
        return (Layer.CAVITIES if item.finding.kind is Kind.CAVITY else Layer.FINDINGS) in self.shown


def style_of(item: Item) -> Style:
    """True, false or missed once the reader has judged it."""
    return ACTION_STYLES[item.action] if item.action else unreviewed_style(item.finding)


def outline_of(item: Item, film: OpenFilm, layers: Layers) -> Points:
    """What the reader drew is shown as drawn. The model's contours are given room."""
    is_drawn = item.original is None or item.original.contour != item.finding.contour
    if is_drawn or Layer.EDGES in layers.shown or film.loaded.evidence is None:
        return item.contour
    return around(item.finding, film.loaded.evidence)


def item_at(point: Points, film: OpenFilm, layers: Layers) -> Item | None:
    """The smallest visible finding around a point."""
    visible = filter(layers.shows, film.items)
    hit = [item for item in visible if contains(outline_of(item, film, layers), point)]
    return min(hit, key=lambda item: area(item.contour), default=None)


def background_of(film: OpenFilm, layers: Layers) -> Drawing:
    """The anatomy and the heatmap. Even the lungs' outlines could lead a blind reader."""
    drawing, evidence = Drawing(), film.evidence
    if evidence is None:
        return drawing
    if layers.heatmap:
        drawing.heatmap = evidence.heatmaps[layers.heatmap]
        drawing.heatmap_title = tr(HEATMAPS[layers.heatmap])
    if Layer.LUNGS in layers.shown:
        drawing.add(Style.LUNG, evidence.anatomy.lungs.values())
    if Layer.CLAVICLES in layers.shown:
        drawing.add(Style.CLAVICLE, evidence.anatomy.clavicles.values())
    if Layer.REGIONS in layers.shown:
        drawing.add(Style.REGION, [region.contour for region in evidence.regions])
    if Layer.ZONES in layers.shown:
        drawing.add(Style.ZONE, _zone_outlines(evidence))
    return drawing


def add_findings(drawing: Drawing, film: OpenFilm, layers: Layers, selected: Key | None = None) -> None:
    """Each finding with its number in the list, and what the other readers drew."""
    for number, item in enumerate(film.items, 1):
        if layers.shows(item) or item.key == selected:
            outline = outline_of(item, film, layers)
            drawing.add(style_of(item), [outline])
            drawing.label(outline, str(number))
            if item.key == selected:
                drawing.select(outline)
    listed = {item.finding.contour for item in film.items}
    for read in film.other_reads:
        contours = [finding.contour for finding in own_findings(read)]
        contours += [outline.contour for outline in read.outlines if outline.action is not Action.REJECTED]
        drawing.add(Style.MARK, [np.array(contour) for contour in contours if contour not in listed])
    drawing.titles[Style.MARK] = tr("Drawn by another reader")


def _zone_outlines(evidence: Evidence) -> list[Points]:
    return [outline for zone in ZONES for outline in evidence.subscores[f"texture_{zone}"].outlines]
