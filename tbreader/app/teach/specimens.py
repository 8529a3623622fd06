"""Films to teach on: the teaching cases, the demo film and the trainer's own."""

from dataclasses import dataclass
from pathlib import Path

from tbreader.app.demo import demo_path
from tbreader.app.teach.painting import Ring, Truth, painted
from tbreader.common.errors import RefusedFilm
from tbreader.common.language import mark
from tbreader.engine.analysis import Evidence, analyse
from tbreader.engine.networks import default_models
from tbreader.films.film import Film
from tbreader.films.reading import read_film
from tbreader.research.labels.outlines import FINDINGS_FILE, LabelledLesion, cavity_outlines

SIMULATED = mark("SIMULATED teaching case: cavities painted into the demo film, whose masses are not TB.")
TEACHING_CASES: dict[str, tuple[Ring, ...]] = {
    mark("One cavity"): (Ring((0.28, 0.27), 17, 5),),
    mark("A cavity in the left lung"): (Ring((0.72, 0.27), 17, 5),),
    mark("Behind a clavicle"): (Ring((0.29, 0.175), 15, 5),),
    mark("Thin and thick walls"): (Ring((0.25, 0.3), 20, 2.5), Ring((0.71, 0.25), 13, 8)),
}


@dataclass(frozen=True)
class Specimen:
    """A film with its evidence, or with the reason why it has none."""

    film: Film | None = None
    evidence: Evidence | None = None
    truth: Truth | None = None
    refusal: str = ""


def examined(film: Film, truth: Truth | None = None) -> Specimen:
    """Analyses a film. One that is refused can still be looked at."""
    try:
        return Specimen(film, analyse(film, default_models()), truth)
    except RefusedFilm as refusal:
        return Specimen(film, refusal=str(refusal))


def teaching_case(title: str) -> Specimen:
    """One of TEACHING_CASES, painted and analysed."""
    return examined(*painted(read_film(demo_path()), TEACHING_CASES[title]))


def labelled_truth(labelled: list[LabelledLesion]) -> Truth:
    """From one film's lines of a findings file."""
    return Truth(
        lesions=[lesion.outline for lesion in labelled if lesion.is_lesion],
        cavities=cavity_outlines(labelled),
        spared=[lesion.outline for lesion in labelled if not lesion.is_lesion],
    )


def findings_beside(labels: Path) -> Path:
    """Where the findings file of a table of labels, or of a labelled folder, would be."""
    return (labels if labels.is_dir() else labels.parent) / FINDINGS_FILE
