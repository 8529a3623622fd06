"""Adds to a drawing what the two panels that explain a score are pointing at."""

from tbreader.app.explain.breakdown import Shown
from tbreader.app.explain.cavities import CavityLab, Outcome
from tbreader.app.viewing.drawing import Drawing, Style
from tbreader.common.language import tr

OUTCOME_STYLES = {
    Outcome.REJECTED: Style.CANDIDATE,
    Outcome.ACCEPTED: Style.UNREVIEWED,
    Outcome.TRUE: Style.TRUE,
    Outcome.FALSE: Style.FALSE,
}


def add_subscore(drawing: Drawing, shown: Shown) -> None:
    """A subscore's evidence, named in the legend. Its heatmap, or none, replaces the drawing's."""
    drawing.heatmap, drawing.heatmap_title = shown.heatmap, shown.title
    drawing.add(Style.MEASURED if shown.expected else Style.ZONE, shown.outlines)
    drawing.add(Style.EXPECTED, shown.expected)
    drawing.add(Style.NODULE, shown.marks)
    drawing.titles[Style.NODULE] = tr("Evidence for: {subscore}").format(subscore=shown.title)


def add_cavity_lab(drawing: Drawing, lab: CavityLab) -> None:
    """Every cavity candidate's own contour, under the lab's present thresholds."""
    drawing.stage = lab.stage_picture
    drawing.add(Style.CIRCLE, lab.circles)
    for contour in lab.contours:
        drawing.add(OUTCOME_STYLES[contour.outcome], [contour.points])
    drawing.add(Style.MISSED, lab.missed)
    if lab.selected is not None:
        drawing.select(lab.contours[lab.selected].points)
