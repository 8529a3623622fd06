"""Runs one labelled film through the product's own path, and compares it with its labels."""

from dataclasses import dataclass, field

import numpy as np

from tbreader.common.arrays import SIDES, Points, Side
from tbreader.common.errors import RefusedFilm
from tbreader.common.geometry import contains, fill, overlap
from tbreader.engine.analysis import analyse
from tbreader.engine.assessing import assess, refused
from tbreader.engine.assessment import Assessment
from tbreader.engine.cavities.candidates import CavitySearch
from tbreader.engine.cavities.decision import decide_cavities
from tbreader.engine.cavities.published import search_as_published
from tbreader.engine.cavities.settings import RULES, CavitySettings, Limit
from tbreader.engine.cavities.tally import FilmDetections
from tbreader.engine.evidence import Evidence
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import Profile
from tbreader.engine.subscores.published import published_subscores
from tbreader.films.picture import Picture
from tbreader.films.reading import read_film
from tbreader.research.labels.cavity_films import contour_dice, film_detections
from tbreader.research.labels.index import Case
from tbreader.research.labels.outlines import LabelledCavity, LabelledLesion, read_mask

OURS, PUBLISHED = "ours", "as published"
SWEEP = "sweep"  # in place of a rule: the hybrid rule with the threshold that ranks the marks left open
GICOV_LIMITS: tuple[Limit, ...] = ("gicov", "clavicular_gicov")
REFUSED_SCORE = 100.0  # a refused film goes to a clinician, as a flagged one does


@dataclass(frozen=True)
class Labelled:
    case: Case
    findings: list[LabelledLesion]
    clavicles: dict[Side, Points] | None
    cavities: list[LabelledCavity] | None  # None where it is not known whether the film has any
    as_published: bool  # whether the papers' own methods are measured on it too


@dataclass
class Outcome:
    labelled: Labelled
    assessment: Assessment
    published_subscores: dict[str, float] = field(default_factory=dict)
    measures: dict[str, float] = field(default_factory=dict)
    cavities: dict[tuple[str, str], FilmDetections] = field(default_factory=dict)  # by method and rule
    contour_dice: list[float] = field(default_factory=list)

    @property
    def case(self) -> Case:
        return self.labelled.case

    @property
    def refusal(self) -> str:
        return self.assessment.refusal.words() if self.assessment.refusal else ""

    @property
    def score(self) -> float:
        return REFUSED_SCORE if self.assessment.score is None else self.assessment.score

    @property
    def flagged(self) -> bool:
        return self.assessment.score is None or self.assessment.flagged


def _measures(labelled: Labelled, evidence: Evidence, grid: Picture) -> dict[str, float]:
    anatomy = evidence.anatomy
    shape = grid.pixels.shape
    measures = {}
    if labelled.case.lungs:
        right, left = anatomy.lung_masks(grid).values()
        mask = grid.showing(read_mask(labelled.case.lungs)).onto(grid) > 0.5
        measures["Lung Dice"] = overlap(right | left, mask)[0]
    if labelled.clavicles:
        pairs = [(anatomy.clavicles[side], outline) for side, outline in labelled.clavicles.items()]
        jaccards = [overlap(fill(found, shape), fill(true, shape))[1] for found, true in pairs]
        measures["Clavicle Jaccard"] = float(np.mean(jaccards))
    if lesions := [finding.outline for finding in labelled.findings if finding.is_lesion]:
        peaks = [region.peak for region in evidence.regions[:1]]
        measures["Strongest peak in a lesion"] = any(contains(one, peak) for one in lesions for peak in peaks)
    return measures


def _detections(labelled: Labelled, search: CavitySearch) -> dict[tuple[str, str], FilmDetections]:
    """Ours is swept by confidence, and the published method by GICOV."""
    method = PUBLISHED if search.published else OURS
    marks = {}
    for rule in RULES:
        judgements = decide_cavities(search, CavitySettings(rule=rule)).judgements
        marks[rule] = [judged for judged in judgements if judged.accepted]
    swept = decide_cavities(search, CavitySettings()).judgements
    if search.published:
        no_gicov = CavitySettings(dragged={(side, limit): 1e-3 for side in SIDES for limit in GICOV_LIMITS})
        swept = [judged for judged in decide_cavities(search, no_gicov).judgements if judged.accepted]
    is_normal = not labelled.case.tb
    return {
        (method, rule): film_detections(judgements, labelled.cavities or [], is_normal)
        for rule, judgements in (*marks.items(), (SWEEP, swept))
    }


def outcome_of(labelled: Labelled, profile: Profile, spare_core: bool) -> Outcome:
    models = default_models()
    try:
        film = read_film(labelled.case.path)
        evidence = analyse(film, models, spare_core=spare_core)
    except RefusedFilm as refusal:
        return Outcome(labelled, refused(refusal.message, profile))
    outcome = Outcome(labelled, assess(evidence, profile))
    outcome.measures = _measures(labelled, evidence, Picture(film.pixels, np.eye(3)))
    if labelled.cavities is not None:
        outcome.cavities = _detections(labelled, evidence.cavities)
        picture = evidence.anatomy.picture
        outcome.contour_dice = contour_dice(evidence.cavities.candidates, labelled.cavities, picture)
        search = search_as_published(evidence.anatomy, evidence.scale, CavitySettings().parameters)
        outcome.cavities |= _detections(labelled, search)
    if labelled.as_published:
        subscores = published_subscores(evidence.anatomy, evidence.maps, models)
        outcome.published_subscores = {name: subscore.value for name, subscore in subscores.items()}
    return outcome
