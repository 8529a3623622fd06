"""The trained models: where they are, and how they are loaded. Nothing here unpickles."""

import hashlib
import io
import os
import threading
from copy import copy
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from tbreader.common.arrays import Array, Image
from tbreader.common.errors import InputError
from tbreader.common.language import tr

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

FOLDS = 3
MANIFEST_SUFFIX = ".manifest.json"
LESION_NETWORKS = tuple(f"lesions{fold}" for fold in range(FOLDS))
# A profile holds for as long as these stay the same, since the subscores rest on them alone.
SCORING_MODELS = ("anatomy", "lung_shape", *LESION_NETWORKS, "lumen", "cavities", "names")
ANALYSIS_NETWORKS = ("check", "anatomy", *LESION_NETWORKS)  # those that every film needs, in that order
VERSION_LENGTH = 12
_PACKAGE = Path(__file__).parents[1]
# A wheel carries resources/ inside the package; a checkout has it beside the package.
SHIPPED = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"


class Manifest(msgspec.Struct, frozen=True):
    """What one model file is."""

    file: str
    version: str  # `version_of` the file's bytes
    outputs: tuple[str, ...]  # a network's channels in order, or the names of the stored arrays
    input_size: int | None = None  # the side of the square that a network takes


def version_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:VERSION_LENGTH]


class Models:
    """A folder of models, each loaded once, on first use, from any thread."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.left_out: int | None = None
        self._networks: dict[str, tuple[InferenceSession, Manifest]] = {}
        self._arrays: dict[str, dict[str, Array]] = {}
        self._lock = threading.Lock()

    def out_of(self, fold: int) -> "Models":
        """Only the models that never saw this fold's films. What is loaded is shared."""
        models = copy(self)
        models.left_out = fold
        return models

    @cached_property
    def version(self) -> str:
        """A digest of the models that the subscores rest on."""
        versions = [self.manifest(name).version for name in SCORING_MODELS]
        return version_of(" ".join(versions).encode())

    def path(self, name: str) -> Path:
        path = self.folder / name
        if not path.is_file():
            raise self._unusable(path)
        return path

    def manifest(self, name: str) -> Manifest:
        path = self.path(name + MANIFEST_SUFFIX)
        try:
            return msgspec.json.decode(path.read_bytes(), type=Manifest)
        except msgspec.DecodeError as error:
            raise self._unusable(path) from error

    def arrays(self, name: str) -> dict[str, Array]:
        if name not in self._arrays:
            content = self._content(self.manifest(name))
            with np.load(io.BytesIO(content), allow_pickle=False) as stored:
                self._arrays[name] = dict(stored)
        return self._arrays[name]

    def fitted(self, name: str) -> dict[str, Array]:
        """A model that is stored once without each fold, and then once fitted on every film."""
        row = FOLDS if self.left_out is None else self.left_out
        return {key: values[row] for key, values in self.arrays(name).items()}

    def load(self, network: str) -> tuple["InferenceSession", Manifest]:
        """`run` does this on first use. Call it earlier to take the wait elsewhere."""
        with self._lock:
            if network not in self._networks:
                manifest = self.manifest(network)
                self._networks[network] = _session(self._content(manifest)), manifest
        return self._networks[network]

    def load_for_analysis(self) -> None:
        for network in ANALYSIS_NETWORKS:
            self.load(network)

    def run(self, network: str, image: Image) -> dict[str, Array]:
        """A network's named outputs for one square image, on one core."""
        session, manifest = self.load(network)
        batch = np.ascontiguousarray(image[None, None], np.float32)
        (outputs,) = session.run(None, {"image": batch})
        return dict(zip(manifest.outputs, outputs[0], strict=True))

    def _content(self, manifest: Manifest) -> bytes:
        path = self.path(manifest.file)
        content = path.read_bytes()
        if version_of(content) != manifest.version:
            raise self._unusable(path)
        return content

    @staticmethod
    def _unusable(path: Path) -> InputError:
        sentence = tr(
            "The model file {path} is missing or damaged. Reinstall tbreader, or train your own models again."
        )
        return InputError(sentence.format(path=path))


def _session(content: bytes) -> "InferenceSession":
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])


@cache
def default_models() -> Models:
    """The shipped models, or those in the folder that TBREADER_MODELS names."""
    return Models(Path(os.environ.get("TBREADER_MODELS") or SHIPPED))
