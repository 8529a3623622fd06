"""What the training stages share: the films, the folder of models so far, and cached anatomy."""

import hashlib
import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from tbreader.common.arrays import SIDES, Array
from tbreader.common.storage import write_whole
from tbreader.engine.anatomy.chest import Anatomy, find_anatomy
from tbreader.engine.networks import FOLDS, Models
from tbreader.research.labels.index import Case
from tbreader.research.training.examples import TrainingSet

Item = TypeVar("Item")
T = TypeVar("T")


def each(job: Callable[[Item], T], items: Sequence[Item], title: str) -> list[T]:
    results = Parallel(-1, "threading", "generator")(delayed(job)(item) for item in items)
    return list(tqdm(results, title, len(items), mininterval=2))


def per_fold(fit: Callable[[int], dict[str, Array]]) -> dict[str, Array]:
    """Calls `fit` with each fold to leave out, then with one that no film is in. See `Models.fitted`."""
    fits = [fit(fold) for fold in range(FOLDS + 1)]
    return {key: np.stack([fitted[key] for fitted in fits]) for key in fits[0]}


def some(cases: list[Case], count: int) -> list[Case]:
    """A fixed sample."""
    return [cases[i] for i in np.random.default_rng(0).permutation(len(cases))[:count]]


class Workshop:
    def __init__(self, index: Path, folder: Path) -> None:
        self.data = TrainingSet(index)
        self.folder = folder
        self.output = folder / "models"
        self.anatomy_cache = folder / "anatomy"
        self.output.mkdir(parents=True, exist_ok=True)
        self.models = Models(self.output)

    def save(self, name: str, arrays: dict[str, Array]) -> None:
        _save(self.output / f"{name}.npz", arrays)

    def anatomy(self, case: Case) -> Anatomy:
        picture = self.data.example(case).picture
        path = self.anatomy_cache / f"{hashlib.sha256(bytes(case.path)).hexdigest()[:16]}.npz"
        if not path.exists():
            found = find_anatomy(picture, self.models)
            self.anatomy_cache.mkdir(exist_ok=True)
            _save(
                path,
                {
                    f"{part} {side}": getattr(found, part)[side]
                    for part in ("lungs", "clavicles")
                    for side in SIDES
                },
            )
        with np.load(path) as stored:
            lungs, clavicles = (
                {side: stored[f"{part} {side}"] for side in SIDES} for part in ("lungs", "clavicles")
            )
        return Anatomy(picture, lungs, clavicles)


def _save(path: Path, arrays: dict[str, Array]) -> None:
    content = io.BytesIO()
    np.savez_compressed(content, allow_pickle=False, **arrays)
    write_whole(path, content.getvalue())
