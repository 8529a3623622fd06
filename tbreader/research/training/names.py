"""Measures, out of fold, how certain a finding must be to earn a specific name."""

from dataclasses import dataclass

import numpy as np

from tbreader.common.arrays import Array
from tbreader.engine.findings.finding import Kind
from tbreader.engine.findings.reading import CLEAR_LESION
from tbreader.engine.findings.regions import Region, find_effusions, find_objects, find_regions
from tbreader.research.labels.index import Case
from tbreader.research.labels.kinds import can_judge, is_rightly_named
from tbreader.research.training.run import TrainingRun, in_parallel, per_fold

LEAST_PRECISION = 0.6  # a margin over one half, since the limit is chosen on these films
FEWEST_NAMED = 10
NEVER = np.inf
# No film has labelled objects, and few normal ones have an effusion. Their limits go by how many normal
# PA films get the finding, and never fall under even odds.
NORMAL_SHARES = {Kind.EFFUSION: 0.02, Kind.OBJECT: 0.01}


@dataclass(frozen=True)
class Seen:
    case: Case
    regions: list[Region]


def _seen(run: TrainingRun, case: Case) -> Seen:
    anatomy = run.anatomy(case)
    chest = (run.lesion_maps(case), anatomy, anatomy.scale(None))
    clear = [region for region in find_regions(*chest) if region.likelihood >= CLEAR_LESION]
    solid = [region for region in clear if region.kind is not Kind.EFFUSION]
    return Seen(case, solid + find_effusions(*chest) + find_objects(*chest))


def _by_precision(run: TrainingRun, kind: Kind, films: list[Seen]) -> float:
    """The lowest certainty from which enough of the findings are right."""
    named = []
    for film in films:
        lesions = run.data.findings.get(film.case.path, [])
        for region in film.regions:
            if region.kind is kind and can_judge(kind, film.case, lesions):
                named.append((region.certainty, is_rightly_named(kind, region.peak, region.contour, lesions)))
    named.sort(reverse=True)
    counts = np.arange(1, len(named) + 1)
    precision = np.cumsum([is_right for _, is_right in named]) / counts
    good_enough = np.flatnonzero((precision >= LEAST_PRECISION) & (counts >= FEWEST_NAMED))
    return named[good_enough[-1]][0] if len(good_enough) else NEVER


def _by_normals(kind: Kind, films: list[Seen]) -> float:
    highest = []
    for film in films:
        if film.case.abnormal is False:
            highest.append(max([0.0, *(region.certainty for region in film.regions if region.kind is kind)]))
    return float(np.quantile(highest, 1 - NORMAL_SHARES[kind])) if highest else NEVER


def train_names(run: TrainingRun) -> None:
    data = run.data
    cases = data.two_class + data.other_tb + data.read_normals
    films = in_parallel(lambda case: _seen(run, case), cases, "named findings")

    def limits_without(left_out: int) -> dict[str, Array]:
        kept = [film for film in films if film.case.fold != left_out]
        limits = {kind: _by_precision(run, kind, kept) for kind in (Kind.NODULE, Kind.SCAR)}
        limits |= {kind: _by_normals(kind, kept) for kind in NORMAL_SHARES}
        return {kind.value: np.array(limit) for kind, limit in limits.items()}

    run.save("names", per_fold(limits_without))
