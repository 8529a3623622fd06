"""Fits the shipped score's scale and threshold, on out-of-fold subscores only."""

from collections.abc import Callable, Mapping

import numpy as np

from tbreader.common.arrays import Array
from tbreader.common.storage import write_whole
from tbreader.engine.findings.reading import read_chest
from tbreader.engine.scoring.fitting import maximum_of_logits
from tbreader.engine.scoring.population import NAMES, Population
from tbreader.engine.scoring.profiles import DEFAULT, DEFAULT_FILE, Profile
from tbreader.engine.scoring.roc import threshold_for
from tbreader.engine.subscores.measuring import place_lesions, subscore_values
from tbreader.engine.subscores.names import HOGEWEG_NAMES, HOLDERS
from tbreader.engine.subscores.published import published_subscores
from tbreader.research.labels.index import Case
from tbreader.research.training.run import TrainingRun, in_parallel

SENSITIVITY = 0.95


def _table(
    cases: list[Case], names: tuple[str, ...], measure: Callable[[Case], Mapping[str, float]]
) -> dict[str, Array]:
    """Numbers only, in an order that tells nothing of the films."""
    shuffled = [cases[number] for number in np.random.default_rng(0).permutation(len(cases))]
    measured = in_parallel(measure, shuffled, "out-of-fold subscores")
    rows = np.array([[film[name] for name in names] for film in measured], np.float32)
    return {
        "subscores": rows.reshape(-1, len(names)),
        "labels": np.array([bool(case.tb) for case in shuffled]),
    }


def train_population(run: TrainingRun) -> None:
    """`subscores` and `labels` are of the sources that have both classes; `other_` of the rest."""

    def measure(case: Case) -> dict[str, float]:
        anatomy = run.anatomy(case)
        maps = run.lesion_maps(case)
        reading = read_chest(anatomy, anatomy.scale(None), maps, run.models.out_of(case.fold))
        return subscore_values(place_lesions(reading.lesions, anatomy, maps), anatomy, maps)

    others = _table(run.data.read_normals + run.data.other_tb, NAMES, measure)
    home = _table(run.data.two_class, NAMES, measure)
    run.save("population", home | {f"other_{key}": values for key, values in others.items()})


def train_published_population(run: TrainingRun) -> None:
    """The same for the systems as published, on which `evaluate` fits the paper's rules."""

    def measure(case: Case) -> dict[str, float]:
        subscores = published_subscores(
            run.anatomy(case), run.lesion_maps(case), run.models.out_of(case.fold)
        )
        return {name: subscore.value for name, subscore in subscores.items()}

    run.save("published_population", _table(run.data.two_class, HOGEWEG_NAMES, measure))


def train_profile(run: TrainingRun) -> None:
    """Nothing is learned but the scale and the threshold, so the combination cannot learn a hospital."""
    films = Population.shipped(run.models)
    combination = maximum_of_logits(tuple(HOLDERS), films)
    threshold = threshold_for(SENSITIVITY, films.scores(combination)[films.labels])
    write_whole(
        run.output / DEFAULT_FILE, Profile(DEFAULT, run.models.version, threshold, combination).to_json()
    )
