"""Turns evidence and the chosen layers into a drawing."""

from dataclasses import dataclass, field

import numpy as np

from tbreader.common.geometry import directions
from tbreader.engine.anatomy.zones import ZONES
from tbreader.engine.cavities.search import CavitySearch
from tbreader.films.picture import Picture
from tbreader.gui.film.lab import Lab
from tbreader.gui.film.styles import Drawing, Style

CAVITY_STYLES = {Style.UNREVIEWED, Style.TRUE, Style.FALSE, Style.MISSED}
CLEAR_NODULE, FAINT_NODULE = 0.1, 0.005  # faint ones are drawn only as the focal subscore's evidence


@dataclass
class Layers:
    shown: set[Style] = field(
        default_factory=lambda: {Style.LUNG, Style.CLAVICLE, Style.REGION, Style.UNREVIEWED}
    )
    heatmap: str = "network"  # a subscore's name, or none
    stage: str = ""  # of Shen's Phase I
    evidence_of: str = ""  # the subscore that was clicked

    @property
    def contour_styles(self) -> set[Style]:
        styles = self.shown | (CAVITY_STYLES if Style.UNREVIEWED in self.shown else set())
        return styles | (
            {Style.CANDIDATE} if self.stage == "snakes" or self.evidence_of == "cavity" else set()
        )


def _stage(search: CavitySearch, name: str) -> Picture:
    prepared = search.prepared
    zones = prepared.upper["right"].mask | prepared.upper["left"].mask
    images = {"clustered": prepared.clustered * zones, "thresholded": search.thresholded * 215 + zones * 40}
    return prepared.plain.showing(images.get(name, prepared.enhanced).astype(np.uint8))


def drawing_of(lab: Lab, layers: Layers) -> Drawing:
    drawing, evidence, search, shown = Drawing(), lab.opened.evidence, lab.search, layers.shown
    if evidence is None or search is None:
        return drawing
    subscores, clicked = evidence.subscores, layers.evidence_of
    if layers.stage:
        drawing.stage = _stage(search, layers.stage)
    elif name := clicked or layers.heatmap:
        drawing.heatmap = subscores[name].heatmap
    zones = [outline for zone in ZONES for outline in subscores[f"texture_{zone}"].outlines]
    clicked_zones = subscores[clicked].outlines if clicked.startswith("texture") else []
    drawing.add(Style.ZONE, zones if Style.ZONE in shown else clicked_zones)
    for style, outlines in (
        (Style.LUNG, evidence.anatomy.lungs),
        (Style.CLAVICLE, evidence.anatomy.clavicles),
    ):
        drawing.add(style, list(outlines.values()) if style in shown else [])
    if Style.MEASURED in shown or clicked == "shape":
        drawing.add(Style.MEASURED, subscores["shape"].outlines)
        drawing.add(Style.EXPECTED, subscores["shape"].expected)
    if Style.NODULE in shown or clicked == "focal":
        faintest = FAINT_NODULE if clicked == "focal" else CLEAR_NODULE
        drawing.add(
            Style.NODULE,
            [m.contour for m in subscores["focal"].marks if m.likelihood > faintest],
        )
    if Style.CIRCLE in shown or layers.stage in ("circles", "snakes"):
        drawing.add(Style.CIRCLE, [candidate.circle for candidate in search.candidates])
    styles = layers.contour_styles
    for index, contour in enumerate(lab.contours):
        if contour.style in styles or index == lab.selected:
            drawing.add(contour.style, [contour.points])
        if index == lab.selected:
            low, high = contour.points.min(0), contour.points.max(0)
            drawing.add(
                Style.SELECTED, [(low + high) / 2 + directions(48) * np.linalg.norm(high - low) * 0.6]
            )
    drawing.add(Style.MISSED, lab.missed if Style.MISSED in styles else [])
    return drawing
