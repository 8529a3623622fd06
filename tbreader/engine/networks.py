"""The trained models: where they are, and how they are loaded. Nothing here unpickles."""

import hashlib
import os
import threading
import zlib
from copy import copy
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tbreader.common.arrays import Array, Image
from tbreader.common.errors import InputError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

FOLDS = 3
MODEL_SUFFIXES = (".onnx", ".npz", ".json")
_PACKAGE = Path(__file__).parents[1]
# A wheel carries resources/ inside the package; a checkout has it beside the package.
SHIPPED = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"


class Models:
    """A folder of models, each loaded once, on first use, from any thread."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._fitted = FOLDS
        self.folds = range(FOLDS)
        self._sessions: dict[str, InferenceSession] = {}
        self._arrays: dict[str, dict[str, Array]] = {}
        self._version = ""
        self._lock = threading.Lock()

    def out_of(self, fold: int) -> "Models":
        """Only the models that never saw this fold's films. What is loaded is shared."""
        models = copy(self)
        models._fitted, models.folds = fold, range(fold, fold + 1)
        return models

    @property
    def version(self) -> str:
        """A digest of every model file."""
        if not self._version:
            digest = hashlib.sha256()
            for path in sorted(self.folder.iterdir()):
                if path.suffix in MODEL_SUFFIXES:
                    digest.update(zlib.crc32(path.read_bytes()).to_bytes(4))  # far faster to start
            self._version = digest.hexdigest()[:12]
        return self._version

    def path(self, name: str) -> Path:
        if not (self.folder / name).is_file():
            raise InputError(
                f"The model file {self.folder / name} is missing. Reinstall tbreader, or train your "
                "own models again."
            )
        return self.folder / name

    def arrays(self, name: str) -> dict[str, Array]:
        if name not in self._arrays:
            with np.load(self.path(f"{name}.npz"), allow_pickle=False) as stored:
                self._arrays[name] = dict(stored)
        return self._arrays[name]

    def fitted(self, name: str) -> dict[str, Array]:
        """A model stored once without each fold and then once fitted on every film."""
        return {key: values[self._fitted] for key, values in self.arrays(name).items()}

    def run(self, network: str, image: Image) -> Array:
        """A network's output for one two-dimensional input, on one core."""
        with self._lock:
            if network not in self._sessions:
                self._sessions[network] = _session(self.path(f"{network}.onnx"))
        batch = np.ascontiguousarray(image[None, None], np.float32)
        return np.asarray(self._sessions[network].run(None, {"image": batch})[0][0])


def _session(path: Path) -> "InferenceSession":
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


@cache
def default_models() -> Models:
    """The shipped models, or those in the folder that TBREADER_MODELS names."""
    return Models(Path(os.environ.get("TBREADER_MODELS") or SHIPPED))
