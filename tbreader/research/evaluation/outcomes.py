"""Runs one labelled film through the product's own path, and compares it with its labels."""

from dataclasses import dataclass, field, replace

import numpy as np

from tbreader.common.arrays import SIDES, Points, Side
from tbreader.common.errors import RefusedFilm
from tbreader.common.geometry import contains, fill, overlap
from tbreader.engine.analysis import Evidence, analyse
from tbreader.engine.cavities.decision import decide_cavities
from tbreader.engine.cavities.settings import RULES, CavitySettings, Limit
from tbreader.engine.cavities.tally import FilmDetections
from tbreader.engine.decision import decide
from tbreader.engine.networks import Models, default_models
from tbreader.engine.scoring.profiles import Profile
from tbreader.films.picture import Picture
from tbreader.films.reading import read_film
from tbreader.research.labels.index import Case
from tbreader.research.labels.outlines import Finding, cavity_outlines, read_mask

SWEEP = "sweep"  # in place of a rule: the hybrid rule with its ranking measure left open
GICOV_LIMITS: tuple[Limit, ...] = ("gicov", "clavicular_gicov")


@dataclass(frozen=True)
class Labelled:
    case: Case
    findings: list[Finding]
    clavicles: dict[Side, Points] | None
    out_of_fold: bool = False


@dataclass
class Outcome:
    labelled: Labelled
    refusal: str = ""
    score: float = 100.0  # a refused film goes to a clinician, as a flagged one does
    flagged: bool = True
    corrected: bool = False
    doubted: bool = False  # has a notice other than the patient's age
    subscores: dict[str, float] = field(default_factory=dict)
    measures: dict[str, float] = field(default_factory=dict)
    cavities: dict[tuple[str, str], FilmDetections] = field(default_factory=dict)  # by method and rule

    @property
    def case(self) -> Case:
        return self.labelled.case


def _measures(labelled: Labelled, evidence: Evidence, grid: Picture) -> dict[str, float]:
    measures, anatomy, shape = {}, evidence.anatomy, grid.pixels.shape
    if labelled.case.lungs:
        right, left = anatomy.lung_masks(grid).values()
        mask = grid.showing(read_mask(labelled.case.lungs)).onto(grid) > 0.5
        measures["Lung Dice"] = overlap(right | left, mask)[0]
    if labelled.clavicles:
        bones = [
            overlap(fill(anatomy.clavicles[s], shape), fill(o, shape))[1]
            for s, o in labelled.clavicles.items()
        ]
        measures["Clavicle Jaccard"] = float(np.mean(bones))
    if lesions := [finding.outline for finding in labelled.findings if finding.is_lesion]:
        peaks = [mark.peak for mark in evidence.subscores["network"].marks[:1]]
        measures["Strongest peak in a lesion"] = any(
            contains(lesion, peak) for lesion in lesions for peak in peaks
        )
    return measures


def _cavities(
    labelled: Labelled, evidence: Evidence, models: Models
) -> dict[tuple[str, str], FilmDetections]:
    """The default method is swept by confidence, and the published one by GICOV."""
    found, default = {}, CavitySettings.default(models)
    for method, base in (("default", default), ("published", CavitySettings())):
        search = (evidence.searched_again(base, models) if base.published else evidence).cavities
        no_gicov = {(side, name): -np.inf for side in SIDES for name in GICOV_LIMITS}
        sweep = replace(base, dragged=no_gicov) if base.published else replace(base, confidence=0.0)
        for rule, settings in (*((rule, replace(base, rule=rule)) for rule in RULES), (SWEEP, sweep)):
            accepted = [j.candidate for j in decide_cavities(search, settings) if j.accepted]
            detections = [(c.gicov if base.published else c.confidence, c.centre) for c in accepted]
            found[method, rule] = FilmDetections(
                detections, cavity_outlines(labelled.findings), labelled.case.tb is False
            )
    return found


def outcome_of(labelled: Labelled, profile: Profile, spare_core: bool) -> Outcome:
    models = default_models().out_of(labelled.case.fold) if labelled.out_of_fold else default_models()
    try:
        film = read_film(labelled.case.path)
        evidence = analyse(film, models, spare_core=spare_core)
    except RefusedFilm as refusal:
        return Outcome(labelled, str(refusal))
    decision = decide(evidence, profile, age=None)
    return Outcome(
        labelled,
        score=decision.score,
        flagged=decision.flagged,
        corrected=bool(evidence.orientation.corrections),
        doubted=bool(decision.notices),
        subscores=evidence.values,
        measures=_measures(labelled, evidence, Picture(film.pixels, np.eye(3))),
        cavities=_cavities(labelled, evidence, models),
    )
