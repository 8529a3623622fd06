"""Films to teach on: the teaching cases, the demo film and the trainer's own."""

from dataclasses import dataclass, replace
from pathlib import Path

from tbreader.app.demo import demo_path
from tbreader.app.explain.cavities import CavityLab
from tbreader.app.teach.painting import Ring, Truth, painted
from tbreader.common.errors import RefusedFilm
from tbreader.common.language import mark
from tbreader.engine.analysis import Evidence, analyse
from tbreader.engine.networks import default_models
from tbreader.films.film import Film
from tbreader.films.reading import decode_film, film_bytes, read_film
from tbreader.register.ids import digest_of, film_id_of
from tbreader.research.labels.outlines import FINDINGS_FILE, LabelledLesion, cavity_outlines

SIMULATED = mark(
    "SIMULATED teaching case: TB painted into the demo film, whose round masses are real and not TB."
)
# Large enough for the method as published, which misses most small cavities.
TEACHING_CASES: dict[str, tuple[Ring, ...]] = {
    mark("One cavity"): (Ring((0.33, 0.25), 22, 3, 0.7),),
    mark("Behind a clavicle"): (Ring((0.31, 0.17), 24, 5),),
    mark("In the left lung"): (Ring((0.68, 0.175), 26, 4, 0.65),),
    mark("Thin and thick walls"): (Ring((0.34, 0.14), 24, 3), Ring((0.68, 0.175), 25, 8)),
}


@dataclass(frozen=True)
class Specimen:
    """A film with its evidence, or with the reason why it has none."""

    film: Film | None = None
    evidence: Evidence | None = None
    truth: Truth | None = None
    refusal: str = ""
    film_id: str = ""  # as the register would know it; only of the trainer's own films


def examined(film: Film, truth: Truth | None = None) -> Specimen:
    """Analyses a film. One that is refused can still be looked at."""
    try:
        return Specimen(film, analyse(film, default_models()), truth)
    except RefusedFilm as refusal:
        return Specimen(film, refusal=str(refusal))


def teaching_case(title: str) -> Specimen:
    """One of TEACHING_CASES, painted and analysed."""
    return examined(*painted(read_film(demo_path()), TEACHING_CASES[title]))


def from_file(path: Path) -> Specimen:
    """Raises RefusedFilm if the file holds no picture. Of the demo film, the masses are known."""
    content = film_bytes(path)
    film = decode_film(content)
    if path == demo_path():
        return examined(*painted(film, ()))
    return replace(examined(film), film_id=film_id_of(digest_of(content)))


def show_in_lab(lab: CavityLab, evidence: Evidence | None, truth: Truth | None) -> None:
    """With the film's true cavities, if they are known."""
    if truth is None:
        lab.show(evidence)
    else:
        lab.show(evidence, truth.cavities, doubtful=truth.doubtful)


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
