"""One training run: its films, its folder, and the models that it has built so far."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from tbreader.common.arrays import SIDES, Array
from tbreader.engine.anatomy.chest import Anatomy, find_anatomy
from tbreader.engine.findings.lesion_maps import LesionMaps, lesion_maps
from tbreader.engine.networks import FOLDS, Models, version_of
from tbreader.research.labels.index import Case
from tbreader.research.training.examples import TrainingSet
from tbreader.research.training.export import export, export_arrays
from tbreader.research.training.loop import Recipe, fit

ANATOMY_MODELS = ("anatomy", "lung_shape", "clavicle_shape")

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def in_parallel(job: Callable[[Item], Outcome], items: Sequence[Item], title: str) -> list[Outcome]:
    results = Parallel(-1, "threading", "generator")(delayed(job)(item) for item in items)
    return list(tqdm(results, title, len(items), mininterval=10))


def per_fold(fit_without: Callable[[int], dict[str, Array]]) -> dict[str, Array]:
    """Fits with each fold left out, then with none left out. See `Models.fitted`."""
    fits = [fit_without(fold) for fold in range(FOLDS + 1)]
    return {key: np.stack([fitted[key] for fitted in fits]) for key in fits[0]}


def sample_of(cases: list[Case], count: int) -> list[Case]:
    """The same sample on every call."""
    order = np.random.default_rng(0).permutation(len(cases))
    return [cases[number] for number in order[:count]]


class TrainingRun:
    def __init__(self, index: Path, folder: Path, effort: float = 1.0) -> None:
        self.data = TrainingSet(index)
        self.folder = folder
        self.effort = effort  # scales how long the networks train
        self.output = folder / "models"
        self.output.mkdir(parents=True, exist_ok=True)
        self.models = Models(self.output)
        self._maps: dict[Path, LesionMaps] = {}

    def checkpoint(self, name: str) -> Path:
        return self.folder / f"{name}.safetensors"

    def train_network(self, recipe: Recipe, size: int, outputs: Sequence[str]) -> None:
        network = fit(recipe, self.checkpoint(recipe.name))
        export(network, size, outputs, self.output / f"{recipe.name}.onnx")

    def save(self, name: str, arrays: dict[str, Array]) -> None:
        export_arrays(arrays, self.output / f"{name}.npz")

    def anatomy(self, case: Case) -> Anatomy:
        """What the finished anatomy models find on this film."""
        outlines = self._outlines[case.path]
        lungs = {side: outlines[f"lung {side}"] for side in SIDES}
        clavicles = {side: outlines[f"clavicle {side}"] for side in SIDES}
        return Anatomy(self.data.example(case).picture, lungs, clavicles)

    def lesion_maps(self, case: Case) -> LesionMaps:
        """From the finished lesion network that never saw this film."""
        if case.path not in self._maps:
            self._maps[case.path] = lesion_maps(self.anatomy(case), self.models.out_of(case.fold))
        return self._maps[case.path]

    @cached_property
    def _outlines(self) -> dict[Path, dict[str, Array]]:
        """Every film's, found once for these films and these anatomy models."""
        versions = [self.data.version, *(self.models.manifest(name).version for name in ANATOMY_MODELS)]
        path = self.folder / f"outlines-{version_of(' '.join(versions).encode())}.npz"
        if not path.exists():
            found = in_parallel(self._find_outlines, self.data.cases, "anatomy")
            arrays = {
                f"{row}/{part}": points for row, film in enumerate(found) for part, points in film.items()
            }
            export_arrays(arrays, path)
        outlines: dict[Path, dict[str, Array]] = {case.path: {} for case in self.data.cases}
        with np.load(path) as stored:
            for key, points in stored.items():
                row, part = key.split("/")
                outlines[self.data.cases[int(row)].path][part] = points
        return outlines

    def _find_outlines(self, case: Case) -> dict[str, Array]:
        found = find_anatomy(self.data.example(case).picture, self.models)
        lungs = {f"lung {side}": found.lungs[side] for side in SIDES}
        return lungs | {f"clavicle {side}": found.clavicles[side] for side in SIDES}
