"""Every model in resources/, in the order that they are built."""

import re
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from tbreader.common.errors import InputError
from tbreader.common.storage import write_whole
from tbreader.engine.networks import FOLDS, LESION_NETWORKS, Models, version_of
from tbreader.research.training import anatomy_models, anatomy_network, default_profile, subscore_models
from tbreader.research.training.cavity_model import train_cavity_model
from tbreader.research.training.check_network import train_check
from tbreader.research.training.lesion_network import draft_name, train_draft_lesions, train_lesion_network
from tbreader.research.training.lumen_network import network_name, train_lumen_network
from tbreader.research.training.names import train_names
from tbreader.research.training.run import ANATOMY_MODELS, TrainingRun

OWN_IMPORT = re.compile(r"^\s*from (tbreader[\w.]*) import", re.MULTILINE)
FOLD_LUMENS = tuple(network_name(fold) for fold in range(FOLDS))
MAPS = (*ANATOMY_MODELS, *LESION_NETWORKS)


@dataclass(frozen=True)
class Stage:
    """`build` takes the run and `arguments`, and writes the files that start with `name` or `also`."""

    name: str
    build: Callable[..., None]
    needs: tuple[str, ...] = ()
    arguments: tuple[int, ...] = ()
    also: tuple[str, ...] = ()
    shipped: bool = True

    def files(self, run: TrainingRun) -> list[Path]:
        return [path for name in (self.name, *self.also) for path in sorted(run.output.glob(f"{name}.*"))]


STAGES = (
    Stage(anatomy_network.DRAFT, anatomy_network.train_draft, shipped=False),
    Stage("anatomy", anatomy_network.train_anatomy, (anatomy_network.DRAFT,)),
    Stage("lung_shape", anatomy_models.train_lung_shape),
    Stage("clavicle_shape", anatomy_models.train_clavicle_shape),
    Stage("check", train_check, ANATOMY_MODELS),
    *(
        Stage(draft_name(fold), train_draft_lesions, ANATOMY_MODELS, (fold,), shipped=False)
        for fold in range(FOLDS)
    ),
    *(
        Stage(name, train_lesion_network, (*ANATOMY_MODELS, draft_name(fold)), (fold,))
        for fold, name in enumerate(LESION_NETWORKS)
    ),
    *(
        Stage(network_name(fold), train_lumen_network, ANATOMY_MODELS, (fold,), shipped=fold == FOLDS)
        for fold in range(FOLDS + 1)
    ),
    Stage("cavities", train_cavity_model, (*MAPS, *FOLD_LUMENS), also=("froc",)),
    Stage("names", train_names, MAPS),
    Stage("population", default_profile.train_population, (*MAPS, *FOLD_LUMENS, "cavities", "names")),
    Stage("profile", default_profile.train_profile, ("population", "lumen")),
    Stage("lung_pc", anatomy_models.train_lung_prototypes),
    Stage("shape", subscore_models.train_shape_model, (*ANATOMY_MODELS, "lung_pc")),
    Stage("texture", subscore_models.train_texture_model, ANATOMY_MODELS),
    Stage("published_population", default_profile.train_published_population, (*MAPS, "shape", "texture")),
)


def _sources(module: str, found: dict[str, str]) -> dict[str, str]:
    """The source of a module, and of each of ours that it imports however indirectly."""
    spec = find_spec(module)
    assert spec and spec.origin
    found[module] = Path(spec.origin).read_text("utf-8")
    for imported in OWN_IMPORT.findall(found[module]):
        if imported not in found:
            _sources(imported, found)
    return found


def _state(stage: Stage, run: TrainingRun) -> str:
    return " ".join(f"{path.name}:{version_of(path.read_bytes())}" for path in stage.files(run))


def _inputs(stage: Stage, run: TrainingRun) -> str:
    """A digest of the films, the effort, the stage's code and the models that it builds on."""
    needed = [_state(earlier, run) for earlier in STAGES if earlier.name in stage.needs]
    code = _sources(stage.build.__module__, {}).values()
    return version_of("\n".join([run.data.version, str(run.effort), *needed, *code]).encode())


def _bring_up_to_date(stage: Stage, run: TrainingRun, redo: bool) -> None:
    """The stage's record holds its inputs once it has begun, and its files' versions once it has ended."""
    record = run.folder / f"{stage.name}.inputs"
    recorded = record.read_text("ascii") if record.exists() and not redo else ""
    inputs = _inputs(stage, run)
    if stage.files(run) and recorded == f"{inputs} {_state(stage, run)}":
        print("  unchanged", file=sys.stderr)
        return
    if not recorded.startswith(inputs):
        run.checkpoint(stage.name).unlink(missing_ok=True)
    write_whole(record, inputs.encode())
    stage.build(run, *stage.arguments)
    write_whole(record, f"{inputs} {_state(stage, run)}".encode())
    run.models = Models(run.output)  # forgets any earlier version of this stage's models


def train(index: Path, work: Path, output: Path, effort: float = 1.0, redo: str | None = None) -> None:
    """Builds every stage whose inputs changed, and `redo`. Only a whole set is copied to `output`."""
    names = [stage.name for stage in STAGES]
    if redo and redo not in names:
        raise InputError(f"There is no stage '{redo}'. The stages are: {', '.join(names)}.")
    run = TrainingRun(index, work, effort)
    for number, stage in enumerate(STAGES, 1):
        print(f"Stage {number} of {len(STAGES)}: {stage.name}", file=sys.stderr)
        _bring_up_to_date(stage, run, redo=stage.name == redo)
    output.mkdir(parents=True, exist_ok=True)
    for stage in STAGES:
        for path in stage.files(run) if stage.shipped else []:
            shutil.copyfile(path, output / path.name)
