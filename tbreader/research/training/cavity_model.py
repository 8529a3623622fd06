"""Refits Shen's parameters, and fits each contour's confidence, on real and simulated cavities."""

import itertools
from dataclasses import asdict, astuple, dataclass, replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from tbreader.common.arrays import SIDES, Array, Points
from tbreader.common.geometry import area, contains, fill
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.engine.cavities.bayes import ShenParameters
from tbreader.engine.cavities.decision import SMALLEST_MM, Limits, bayes_curves, judge, limits_of
from tbreader.engine.cavities.preparation import prepare
from tbreader.engine.cavities.search import Candidate, find_candidates, with_confidence
from tbreader.engine.cavities.seeds import PUBLISHED_COEFFICIENTS
from tbreader.engine.cavities.settings import CavitySettings
from tbreader.engine.cavities.tally import FilmDetections, Froc
from tbreader.engine.findings.lesion_maps import lesion_maps
from tbreader.research.labels.index import Case
from tbreader.research.labels.outlines import CAVITY, cavity_outlines
from tbreader.research.simulation import disease
from tbreader.research.training.workshop import Workshop, each, per_fold, some

SIMULATED_FILMS = 120
SIMULATED_WEIGHT = 0.15  # of a real cavity
FALSE_A_FILM, FALSE_A_NORMAL_FILM = 0.27, 0.04
FAINTEST = 0.003  # a confidence that no threshold goes below
# Strictest first, which wins a tie. Each prior follows its share, to keep the classes balanced.
GRID = [
    ShenParameters(r_v, round(r_v - 0.05, 2), r_m, round(r_m - 0.05, 2), c_m)
    for r_v, (r_m, c_m) in itertools.product(
        (0.7, 0.6, 0.5, 0.4, 0.3), ((0.6, 0.85), (0.9, 0.6), (0.9, 0.35), (0.9, 0.25), (0.9, 0.15))
    )
]


@dataclass(frozen=True)
class Searched:
    case: Case
    simulated: bool
    cavities: list[Points]
    candidates: list[Candidate]
    limits: list[Limits]  # under each of GRID


def _darkest_clusters(shop: Workshop, case: Case) -> list[float]:
    anatomy = shop.anatomy(case)
    prepared = prepare(anatomy, anatomy.scale(None))
    outlines = map(prepared.plain.from_file, cavity_outlines(shop.data.findings[case.path]))
    return [
        float(prepared.clustered[fill(outline, prepared.clustered.shape)].min(initial=255))
        for outline in outlines
    ]


def _with_cavity(shop: Workshop, case: Case, seed: int) -> tuple[Anatomy, list[Points]]:
    rng, anatomy = np.random.default_rng([7, seed]), shop.anatomy(case)
    picture = anatomy.picture
    lung = anatomy.lung_masks(picture)[SIDES[seed % 2]]
    lesions = np.zeros_like(lung)
    for finding in shop.data.example(case).findings:
        lesions |= fill(finding.core, lung.shape)
    pixels, truth, _ = disease.random_cavity(
        rng, picture.pixels, lung, disease.cavity_site(rng, lung, lesions)
    )
    return replace(anatomy, picture=picture.showing(pixels)), [picture.to_file(truth.lumen)]


def _search(shop: Workshop, case: Case, seed: int | None, level: float) -> Searched:
    if seed is None:
        anatomy, cavities = shop.anatomy(case), cavity_outlines(shop.data.findings.get(case.path, []))
    else:
        anatomy, cavities = _with_cavity(shop, case, seed)
    prepared, maps = (
        prepare(anatomy, anatomy.scale(None)),
        lesion_maps(anatomy, shop.models.out_of(case.fold)),
    )
    found = find_candidates(prepared, maps, CavitySettings(coefficients=(level,), confidence=0)).candidates
    settings = [CavitySettings(parameters) for parameters in GRID]
    limits = [limits_of(bayes_curves(prepared, option), option) for option in settings]
    return Searched(
        case, seed is not None, cavities, [c for c in found if c.diameter_mm > SMALLEST_MM], limits
    )


def _confidence_weights(films: list[Searched]) -> tuple[Array, Array]:
    """The logistic weights, and the mean and deviation of its logit on real cavities and the rest."""
    rows = []
    for film in films:
        for candidate in film.candidates:
            inside = [cavity for cavity in film.cavities if contains(cavity, candidate.centre)]
            if not film.simulated:
                rows.append((candidate.features, bool(inside), 1.0))
            elif inside:  # here the true size is known, so a contour that misses the wall is false
                fits = 0.5 < area(candidate.contour) / area(inside[0]) < 1.6
                rows.append((candidate.features, fits, SIMULATED_WEIGHT))
    features, labels, weights = (np.array(column) for column in zip(*rows, strict=True))
    mean, deviation = features.mean(0), features.std(0) + 1e-9
    model = LogisticRegression(C=0.3).fit((features - mean) / deviation, labels, weights)
    slopes = model.coef_[0] / deviation
    fitted = np.append(slopes, model.intercept_[0] - slopes @ mean)
    logits = features @ slopes + fitted[-1]
    classes = [logits[(labels == value) & (weights == 1)] for value in (True, False)]
    return fitted, np.array([(part.mean(), part.std() + 0.1) if len(part) else (0, 1) for part in classes])


def _detections(film: Searched, weights: Array, option: int) -> FilmDetections:
    rated = [c for c in with_confidence(film.candidates, weights) if c.confidence > FAINTEST]
    judged = judge(rated, film.limits[option], CavitySettings(confidence=0))
    accepted = [(j.candidate.confidence, j.candidate.centre) for j in judged if j.accepted]
    return FilmDetections(accepted, film.cavities, not film.case.tb)


def _merit(films: list[Searched], weights: Array, option: int) -> tuple[float, float]:
    """The share found up to the allowed false rate, simulated ones counting too; and that cut-off."""
    real, simulated = (
        Froc.of([_detections(f, weights, option) for f in films if f.simulated == kind])
        for kind in (False, True)
    )
    points = [real.last_within(share * FALSE_A_FILM, FALSE_A_NORMAL_FILM) for share in (0.25, 0.5, 1)]
    cut_off = min(float(real.cut_off[points[-1]]), 0.5)
    also = simulated.found[simulated.cut_off >= cut_off][-1]
    return round(float(real.found[points].mean() + 0.3 * also), 2), cut_off


def cavity_model(shop: Workshop) -> dict[str, Array]:
    data = shop.data
    cavitary = [case for case in data.two_class if CAVITY in data.labels(case)]
    darkest = each(lambda case: _darkest_clusters(shop, case), cavitary, "cavity greys")

    def level(left_out: int) -> float:
        greys = [
            g
            for case, found in zip(cavitary, darkest, strict=True)
            if case.fold != left_out
            for g in found
            if g < 255
        ]
        return float(np.quantile(greys, 0.75)) + 1 if greys else 100.0

    plain = some([case for case in data.two_class if case not in cavitary], SIMULATED_FILMS)
    work = [(case, None) for case in data.two_class] + [(case, seed) for seed, case in enumerate(plain)]
    films = each(lambda item: _search(shop, item[0], item[1], level(item[0].fold)), work, "cavity candidates")
    options = {}

    def fit(left_out: int) -> dict[str, Array]:
        kept = [film for film in films if film.case.fold != left_out]
        weights, curves = _confidence_weights(kept)
        merits = [_merit(kept, weights, option) for option in range(len(GRID))]
        best = options[left_out] = int(np.argmax([merit for merit, _ in merits]))
        # Gamma hardly varies between films, so only the constant of equation 5 can be refitted.
        gamma = np.median([film.limits[best]["right", "gicov"] for film in kept])
        shift = level(left_out) - np.polyval(PUBLISHED_COEFFICIENTS, gamma)
        return {
            "weights": weights,
            "curves": curves,
            "parameters": np.array(astuple(GRID[best])),
            "coefficients": np.add(PUBLISHED_COEFFICIENTS, [0.0, 0.0, float(shift)]),
            "threshold": np.array(merits[best][1]),
        }

    model = per_fold(fit)
    real = [film for film in films if not film.simulated]
    froc = Froc.of([_detections(f, model["weights"][f.case.fold], options[f.case.fold]) for f in real])
    shop.save("froc", asdict(froc) | {"counts": np.array([sum(len(f.cavities) for f in real), len(real)])})
    return model
