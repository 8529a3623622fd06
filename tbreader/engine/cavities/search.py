"""Our search: the networks propose a lumen, and a snake outlines it."""

from dataclasses import replace

import numpy as np

from tbreader.common.arrays import Array, Points
from tbreader.common.geometry import area, blur, centroid, contains, logistic
from tbreader.engine.anatomy.chest import Anatomy, Scale
from tbreader.engine.cavities.candidates import Candidate, CavitySearch, Seed, measured
from tbreader.engine.cavities.likelihoods import MeasureModel
from tbreader.engine.cavities.lumens import Lumen, close_grid, find_lumens
from tbreader.engine.cavities.measures import gradient
from tbreader.engine.cavities.settings import Limit
from tbreader.engine.cavities.snake import converge
from tbreader.engine.findings.lesion_maps import LesionMaps
from tbreader.engine.networks import Models

MEASURES: tuple[Limit, ...] = ("gicov", "circularity")
SMOOTHING = 2.5  # pixels, before the gradient is taken
RIGIDITY = 1.0
SMALLEST_RADIUS = 8.0  # pixels of a close look; the network draws faint lumens too small
PRIOR_LOG_ODDS = (-7.0, 2.0)  # no prior is so sure that a contour need not look like a cavity
START = 1.1  # of the proposed radius
REACH, EXTRA_REACH = 1.7, 10.0  # times the proposed radius, plus pixels


def _seed(lumen: Lumen, outline: Points) -> Seed:
    radius = max(float(np.sqrt(area(outline) / np.pi)), SMALLEST_RADIUS)
    return Seed(lumen.side, centroid(outline), START * radius, REACH * radius + EXTRA_REACH)


def outline_lumens(lumens: list[Lumen], anatomy: Anatomy, scale: Scale) -> list[Candidate]:
    """A candidate for each lumen, as yet without a prior. Of those that overlap, the clearest is kept."""
    if not lumens:
        return []
    grid = close_grid(anatomy)
    edges = gradient(blur(grid.pixels, SMOOTHING))
    lumens = sorted(lumens, key=lambda lumen: -lumen.logits[0])
    seeds = [_seed(lumen, grid.from_file(lumen.outline)) for lumen in lumens]
    candidates: list[Candidate] = []
    for lumen, seed, contour in zip(lumens, seeds, converge(edges, seeds, RIGIDITY), strict=True):
        candidate = replace(measured(seed, contour, grid, edges, anatomy, scale), logits=lumen.logits)
        if not any(_overlap(candidate, other) for other in candidates):
            candidates.append(candidate)
    return candidates


def _overlap(first: Candidate, second: Candidate) -> bool:
    return contains(first.contour, second.centre) or contains(second.contour, first.centre)


def with_priors(candidates: list[Candidate], model: dict[str, Array]) -> CavitySearch:
    """`model` has the logistic weights of the networks' logits, and each measure's two classes."""
    rated = []
    for candidate in candidates:
        odds = float(candidate.logits @ model["weights"] + model["intercept"])
        prior = logistic(np.clip(odds, *PRIOR_LOG_ODDS))
        rated.append(replace(candidate, prior=float(prior)))
    rated.sort(key=lambda candidate: -candidate.prior)
    return CavitySearch(rated, {limit: MeasureModel(*model[limit].tolist()) for limit in MEASURES})


def search_cavities(anatomy: Anatomy, scale: Scale, maps: LesionMaps, models: Models) -> CavitySearch:
    candidates = outline_lumens(find_lumens(anatomy, maps, models), anatomy, scale)
    return with_priors(candidates, models.fitted("cavities"))
