"""How each kind of outline is drawn. Kinds differ in line style as well as colour."""

from dataclasses import dataclass, field
from enum import Enum

from PySide6.QtCore import QT_TRANSLATE_NOOP, Qt
from PySide6.QtGui import QColor, QPen

from tbreader.common.arrays import Points
from tbreader.films.picture import Picture

SOLID, DASH, DOT = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine
DASH_DOT, DASH_DOT_DOT = Qt.PenStyle.DashDotLine, Qt.PenStyle.DashDotDotLine


class Style(Enum):
    """Legend text, colour, line, width and the fill's opacity. Drawn in this order."""

    LUNG = (QT_TRANSLATE_NOOP("Style", "Lungs"), "#6eaae6", SOLID, 1.3, 0)
    CLAVICLE = (QT_TRANSLATE_NOOP("Style", "Clavicles"), "#b79cf0", SOLID, 1.0, 45)
    ZONE = (QT_TRANSLATE_NOOP("Style", "Zones"), "#c9d3df", DOT, 1.0, 0)
    MEASURED = (QT_TRANSLATE_NOOP("Style", "Air-filled lung"), "#f0855a", SOLID, 1.8, 0)
    EXPECTED = (QT_TRANSLATE_NOOP("Style", "Nearest normal shape"), "#7fe0c0", DASH, 1.8, 0)
    CIRCLE = (QT_TRANSLATE_NOOP("Style", "Starting circles"), "#35e05a", SOLID, 1.0, 0)
    CANDIDATE = (QT_TRANSLATE_NOOP("Style", "Other candidates"), "#ffee33", DOT, 1.0, 0)
    REGION = (QT_TRANSLATE_NOOP("Style", "Suspicious regions"), "#ffaa28", SOLID, 1.8, 0)
    NODULE = (QT_TRANSLATE_NOOP("Style", "Possible nodules"), "#ffb3d9", DASH, 1.5, 0)
    UNREVIEWED = (QT_TRANSLATE_NOOP("Style", "Possible cavity, unreviewed"), "#ffffff", DASH_DOT, 2.0, 0)
    TRUE = (QT_TRANSLATE_NOOP("Style", "True (TP)"), "#ff3030", SOLID, 2.6, 0)
    FALSE = (QT_TRANSLATE_NOOP("Style", "False (FP)"), "#20e6ff", DASH, 2.2, 0)
    MISSED = (QT_TRANSLATE_NOOP("Style", "Missed"), "#ff5cf0", DASH_DOT_DOT, 2.2, 0)
    REFERENCE = (QT_TRANSLATE_NOOP("Style", "Labelled lesions"), "#7fe0c0", DASH_DOT, 1.8, 0)
    MARK = (QT_TRANSLATE_NOOP("Style", "Your marks"), "#ffffff", SOLID, 2.0, 60)
    SELECTED = (QT_TRANSLATE_NOOP("Style", "Selected"), "#ffffff", SOLID, 1.0, 0)

    def __init__(self, text: str, colour: str, line: Qt.PenStyle, width: float, fill: int) -> None:
        self.text, self.colour, self.fill = text, colour, fill
        self.pen = QPen(QColor(colour), width, line)
        self.pen.setCosmetic(True)


@dataclass
class Drawing:
    """Everything that lies over the film. Outlines are in the file's pixels."""

    outlines: dict[Style, list[Points]] = field(default_factory=dict)
    heatmap: Picture | None = None
    stage: Picture | None = None  # greys from 0 to 255 that cover the film

    def add(self, style: Style, outlines: list[Points]) -> None:
        if drawn := [outline for outline in outlines if len(outline)]:
            self.outlines.setdefault(style, []).extend(drawn)
