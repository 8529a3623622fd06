import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from tbreader.common.errors import InputError
from tbreader.engine.networks import MANIFEST_SUFFIX, SHIPPED, Models, version_of

MODEL_FILES = sorted([*SHIPPED.glob("*.onnx"), *SHIPPED.glob("*.npz")])


@pytest.mark.parametrize("path", MODEL_FILES, ids=lambda path: path.name)
def test_each_model_file_is_what_its_manifest_says(path, models):
    manifest = models.manifest(path.stem)
    assert (manifest.file, manifest.version) == (path.name, version_of(path.read_bytes()))
    if path.suffix == ".onnx":
        outputs = models.run(path.stem, np.zeros((manifest.input_size,) * 2))
    else:
        outputs = models.arrays(path.stem)
    assert tuple(outputs) == manifest.outputs


def test_only_the_scoring_models_set_the_version(models, tmp_path):
    for path in SHIPPED.glob(f"*{MANIFEST_SUFFIX}"):
        shutil.copy(path, tmp_path)
    (tmp_path / "notes.json").write_text("{}")
    shutil.copy(tmp_path / f"names{MANIFEST_SUFFIX}", tmp_path / f"texture{MANIFEST_SUFFIX}")
    assert Models(tmp_path).version == models.version
    shutil.copy(tmp_path / f"names{MANIFEST_SUFFIX}", tmp_path / f"lesions1{MANIFEST_SUFFIX}")
    assert Models(tmp_path).version != models.version


def test_a_damaged_model_is_refused_by_name(tmp_path):
    for path in SHIPPED.glob("names.*"):
        shutil.copy(path, tmp_path)
    with (tmp_path / "names.npz").open("ab") as stream:
        stream.write(b"\0")
    with pytest.raises(InputError, match=r"names\.npz is missing or damaged"):
        Models(tmp_path).arrays("names")


def test_running_a_network_starts_no_uploader_and_leaves_no_file(tmp_path):
    script = "import psutil, tbreader.engine.networks as n; n.default_models().load('check'); "
    script += "print(psutil.Process().num_threads())"
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    environment = inherited | {"HOME": str(tmp_path), "OPENBLAS_NUM_THREADS": "1"}
    threads = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert int(threads) == 1 and not list(tmp_path.iterdir())
