"""Fits each candidate's prior and our Bayes curves, on out-of-fold candidates."""

from dataclasses import asdict, dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from tbreader.common.arrays import Array
from tbreader.common.geometry import log_odds
from tbreader.engine.cavities.candidates import Candidate
from tbreader.engine.cavities.decision import decide_cavities
from tbreader.engine.cavities.likelihoods import SMALLEST
from tbreader.engine.cavities.lumens import find_lumens
from tbreader.engine.cavities.search import outline_lumens, with_priors
from tbreader.engine.cavities.settings import CavitySettings
from tbreader.engine.cavities.tally import FilmDetections, Froc
from tbreader.research.labels.cavity_films import contour_dice, film_detections, label_of
from tbreader.research.labels.index import Case
from tbreader.research.labels.outlines import LabelledCavity
from tbreader.research.training.run import TrainingRun, in_parallel, per_fold

FALSE_A_TB_FILM, FALSE_A_NORMAL_FILM = 0.1, 0.01  # at the default thresholds
POSSIBLE_WEIGHT = 0.4  # of a clear cavity
NETWORK_LOGITS = 3
# For a training set with too few cavities to learn from: plain sums, and curves of the usual size.
UNFITTED = {
    "weights": np.ones(NETWORK_LOGITS) / NETWORK_LOGITS,
    "gicov": np.array([1.7, 1.3, 0.45]),
    "circularity": np.array([-1.9, -1.5, 0.8]),
}
TRIMMED = (10, 95)  # percentiles; a GICOV near 0 has a logarithm that would set the whole spread
INTERCEPT_ROUNDS = 3  # priors are bounded, so one shift does not land exactly
FEWEST_CAVITIES = 5
LEAST_SEPARATION = 0.5  # deviations between the classes; less would put thresholds off any chart


@dataclass(frozen=True)
class Searched:
    case: Case
    labels: list[LabelledCavity]
    candidates: list[Candidate]


def _searched(run: TrainingRun, case: Case) -> Searched:
    anatomy = run.anatomy(case)
    lumens = find_lumens(anatomy, run.lesion_maps(case), run.models.out_of(case.fold))
    candidates = outline_lumens(lumens, anatomy, anatomy.scale(None))
    return Searched(case, run.data.cavities.get(case.path, []), candidates)


def _measure_model(measures: Array, is_cavity: Array, weights: Array, direction: int) -> Array:
    """`direction` is 1 for a measure that is higher on cavities, and -1 for one that is lower."""
    logs = np.log(np.maximum(measures, SMALLEST))
    logs = np.clip(logs, *np.percentile(logs, TRIMMED))
    cavity_mean = np.average(logs[is_cavity], weights=weights[is_cavity])
    other_mean = logs[~is_cavity].mean()
    deviation = np.sqrt((logs[is_cavity].var() + logs[~is_cavity].var()) / 2) + 1e-3
    separation = max(direction * (cavity_mean - other_mean), LEAST_SEPARATION * deviation)
    return np.array([cavity_mean, cavity_mean - direction * separation, deviation])


def _classes(films: list[Searched]) -> dict[str, Array]:
    candidates = [candidate for film in films for candidate in film.candidates]
    labels = [label_of(candidate, film.labels) for film in films for candidate in film.candidates]
    is_cavity = np.array([label is not None for label in labels], bool)
    if min(is_cavity.sum(), (~is_cavity).sum()) < FEWEST_CAVITIES:
        return dict(UNFITTED)
    weights = np.array([POSSIBLE_WEIGHT if label and not label.is_clear else 1 for label in labels])
    regression = LogisticRegression(C=0.3).fit([found.logits for found in candidates], is_cavity, weights)
    gicov = np.array([found.gicov for found in candidates])
    circularity = np.array([found.circularity for found in candidates])
    return {
        "weights": regression.coef_[0],
        "gicov": _measure_model(gicov, is_cavity, weights, 1),
        "circularity": _measure_model(circularity, is_cavity, weights, -1),
    }


def _detections(film: Searched, model: dict[str, Array]) -> FilmDetections:
    decision = decide_cavities(with_priors(film.candidates, model), CavitySettings())
    return film_detections(decision.judgements, film.labels, normal=not film.case.tb)


def _fitted(films: list[Searched]) -> dict[str, Array]:
    """The intercept is set so that the curves cross at the allowed rates of false marks."""
    model = _classes(films) | {"intercept": np.array(0.0)}
    for _ in range(INTERCEPT_ROUNDS):
        froc = Froc.of([_detections(film, model) for film in films])
        cut_off = froc.cut_off[froc.last_within(FALSE_A_TB_FILM, FALSE_A_NORMAL_FILM)]
        if np.isfinite(cut_off):
            model["intercept"] = np.array(model["intercept"] - log_odds(cut_off))
    return model


def train_cavity_model(run: TrainingRun) -> None:
    """Also writes `froc`: the out-of-fold figures, which `evaluate` and Teach show."""
    data = run.data
    cases = [case for case in data.cases if case.tb and case.path in data.cavities]
    cases += [case for case in data.two_class if not case.tb]
    films = in_parallel(lambda case: _searched(run, case), cases, "cavity candidates")
    model = per_fold(lambda left_out: _fitted([film for film in films if film.case.fold != left_out]))
    detections = []
    dice = []
    for film in films:
        dice += contour_dice(film.candidates, film.labels, data.example(film.case).grey)
        detections.append(_detections(film, {name: rows[film.case.fold] for name, rows in model.items()}))
    cavities = sum(len(film.cavities) for film in detections)
    normal_films = sum(film.normal for film in detections)
    figures = {
        "counts": np.array([cavities, len(films) - normal_films]),
        "normal_films": np.array(normal_films),
        "dice": np.array(dice),
    }
    run.save("froc", asdict(Froc.of(detections)) | figures)
    run.save("cavities", model)
