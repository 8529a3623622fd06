"""A film's cavity marks beside its labels, ready to be counted."""

from tbreader.common.geometry import contains, fill, overlap
from tbreader.engine.cavities.candidates import Candidate
from tbreader.engine.cavities.judgement import Judgement
from tbreader.engine.cavities.tally import FilmDetections
from tbreader.films.picture import Picture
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


def label_of(candidate: Candidate, labels: list[LabelledCavity]) -> LabelledCavity | None:
    """The cavity that holds the candidate's centre."""
    return next((cavity for cavity in labels if contains(cavity.lumen, candidate.centre)), None)


def contour_dice(candidates: list[Candidate], labels: list[LabelledCavity], grid: Picture) -> list[float]:
    """For each clear cavity that holds a candidate: the first such contour against its inner edge."""
    scores = []
    for cavity in labels:
        inside = [candidate.contour for candidate in candidates if contains(cavity.lumen, candidate.centre)]
        if cavity.is_clear and inside:
            true, found = (
                fill(grid.from_file(edge), grid.pixels.shape) for edge in (cavity.lumen, inside[0])
            )
            scores.append(overlap(true, found)[0])
    return scores
