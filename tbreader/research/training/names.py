"""Measures, out of fold, how certain a finding must be to earn a specific name."""

from dataclasses import dataclass

import numpy as np

from tbreader.common.arrays import Array
from tbreader.engine.findings.finding import Kind
from tbreader.engine.findings.reading import CLEAR_LESION
from tbreader.engine.findings.regions import Region, find_effusions, find_regions
from tbreader.research.labels.index import Case
from tbreader.research.labels.kinds import LABELS_OF_KIND, can_judge, is_rightly_named
from tbreader.research.training.run import TrainingRun, in_parallel, per_fold

LEAST_PRECISION = 0.6  # a margin over one half, since the limit is chosen on these films
FEWEST_NAMED = 10
NEVER = np.inf
EFFUSION_ON_NORMALS = 0.02  # the most normal PA films that may be given one
# No film has labelled objects, so this limit comes from looking at what is found on the training films.
OBJECT_CERTAINTY = 4.0


@dataclass(frozen=True)
class Seen:
    case: Case
    regions: list[Region]


def _seen(run: TrainingRun, case: Case) -> Seen:
    anatomy = run.anatomy(case)
    chest = (run.lesion_maps(case), anatomy, anatomy.scale(None))
    clear = [region for region in find_regions(*chest) if region.likelihood >= CLEAR_LESION]
    solid = [region for region in clear if region.kind is not Kind.EFFUSION]
    return Seen(case, solid + find_effusions(*chest))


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


def _effusion_by_normals(films: list[Seen]) -> float:
    """The certainty that few normal films reach. It is never under even odds."""
    highest = []
    for film in films:
        if film.case.abnormal is False:
            certainties = [region.certainty for region in film.regions if region.kind is Kind.EFFUSION]
            highest.append(max([0.0, *certainties]))
    return float(np.quantile(highest, 1 - EFFUSION_ON_NORMALS)) if highest else NEVER


def train_names(run: TrainingRun) -> None:
    data = run.data
    cases = data.two_class + data.other_tb + data.read_normals
    films = in_parallel(lambda case: _seen(run, case), cases, "named findings")

    def limits_without(left_out: int) -> dict[str, Array]:
        kept = [film for film in films if film.case.fold != left_out]
        limits = {kind: _by_precision(run, kind, kept) for kind in LABELS_OF_KIND}
        limits[Kind.EFFUSION] = max(limits[Kind.EFFUSION], _effusion_by_normals(kept))
        limits[Kind.OBJECT] = OBJECT_CERTAINTY
        return {kind.value: np.array(limit) for kind, limit in limits.items()}

    run.save("names", per_fold(limits_without))
