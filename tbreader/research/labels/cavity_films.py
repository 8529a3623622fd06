"""A film's cavity marks beside its labels, ready to be counted."""

from tbreader.engine.cavities.judgement import Judgement
from tbreader.engine.cavities.tally import FilmDetections
from tbreader.research.labels.outlines import LabelledCavity


def film_detections(
    judgements: list[Judgement], labels: list[LabelledCavity], normal: bool
) -> FilmDetections:
    """A mark on a cavity that is only possible counts as neither a hit nor a false mark."""
    return FilmDetections(
        detections=[(judged.confidence, judged.candidate.centre) for judged in judgements],
        cavities=[cavity.lumen for cavity in labels if cavity.is_clear],
        normal=normal,
        ignored=[cavity.lumen for cavity in labels if not cavity.is_clear],
    )
