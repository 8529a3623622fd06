"""Every model in resources/, in the order that they are built."""

import shutil
import sys
from collections.abc import Callable
from functools import cache, partial
from itertools import dropwhile
from pathlib import Path

from tbreader.common.arrays import Array
from tbreader.common.errors import InputError
from tbreader.common.storage import write_whole
from tbreader.engine.anatomy import maps
from tbreader.engine.findings import lesion_maps
from tbreader.engine.networks import FOLDS
from tbreader.engine.quality import check
from tbreader.engine.scoring.profiles import DEFAULT_FILE
from tbreader.research.training import (
    anatomy_models,
    anatomy_network,
    check_network,
    lesion_network,
    transformer,
)
from tbreader.research.training.cavity_model import cavity_model
from tbreader.research.training.default_profile import default_profile, out_of_fold_table
from tbreader.research.training.export import export
from tbreader.research.training.loop import Recipe, fit
from tbreader.research.training.subscore_models import shape_model, texture_model
from tbreader.research.training.workshop import Workshop

DRAFT_FILE = f"{anatomy_network.DRAFT}.onnx"  # not shipped
FILMS_SEEN = {"check": 22_400, "draft": 9_600, "anatomy": 9_600, "lesions": 40_000, "head": 12_800}
VIEWS = 9000  # of which the transformer's features are held for the heads, in 2 GB


def _stages(shop: Workshop, effort: float) -> dict[str, Callable[[Path], None]]:
    """Each stage by the file that it writes last."""
    data, seen = shop.data, {name: round(count * effort) for name, count in FILMS_SEEN.items()}

    def network(recipe: Callable[[], Recipe], *shape: int) -> Callable[[Path], None]:
        return lambda path: export(fit(recipe(), shop.folder / f"{path.stem}.pt"), shape, path)

    def frozen_transformer(path: Path) -> None:
        export(
            transformer.Transformer(transformer.pretrained_weights()),
            (lesion_maps.TRANSFORMER_SIZE,) * 2,
            path,
        )

    views = cache(partial(lesion_network.transformed_views, shop, max(round(VIEWS * effort), 4 * FOLDS)))

    def head_recipe(fold: int) -> Recipe:
        return lesion_network.head_recipe(views(), fold, seen["head"])

    def arrays(build: Callable[[], dict[str, Array]]) -> Callable[[Path], None]:
        return lambda path: shop.save(path.stem, build())

    return {
        "check.onnx": network(partial(check_network.recipe, data, seen["check"]), check.SIZE, check.SIZE),
        DRAFT_FILE: network(partial(anatomy_network.draft_recipe, data, seen["draft"]), maps.SIZE, maps.SIZE),
        "anatomy.onnx": network(
            partial(anatomy_network.final_recipe, shop, seen["anatomy"]), maps.SIZE, maps.SIZE
        ),
        "lung_shape.npz": arrays(partial(anatomy_models.lung_shape, data)),
        "clavicle_shape.npz": arrays(partial(anatomy_models.clavicle_shape, data)),
        **{
            f"lesions{fold}.onnx": network(
                partial(lesion_network.recipe, shop, fold, seen["lesions"]),
                lesion_maps.SIZE,
                lesion_maps.SIZE,
            )
            for fold in range(FOLDS)
        },
        f"{lesion_maps.TRANSFORMER}.onnx": frozen_transformer,
        **{
            f"head{fold}.onnx": network(partial(head_recipe, fold), transformer.ACROSS**2, transformer.WIDTH)
            for fold in range(FOLDS)
        },
        "lung_pc.npz": arrays(partial(anatomy_models.lung_prototypes, data)),
        "shape.npz": arrays(partial(shape_model, shop)),
        "texture.npz": arrays(partial(texture_model, shop)),
        "cavities.npz": arrays(partial(cavity_model, shop)),
        "population.npz": arrays(partial(out_of_fold_table, shop)),
        DEFAULT_FILE: lambda path: write_whole(path, default_profile(shop).to_json()),
    }


def train(index: Path, work: Path, output: Path, effort: float = 1.0, redo: str | None = None) -> None:
    """Builds what `work` lacks, then copies the whole set to `output`, which is never half new."""
    shop = Workshop(index, work)
    stages = _stages(shop, effort)
    names = [Path(file).stem for file in stages]
    if redo and redo not in names:
        raise InputError(f"There is no stage '{redo}'. The stages are: {', '.join(names)}.")
    if redo:
        for file in list(stages)[names.index(redo) :]:
            (shop.output / file).unlink(missing_ok=True)
            (work / file).with_suffix(".pt").unlink(missing_ok=True)
    # A stage may rest on any before it, so everything from the first unfinished one on is stale.
    for file in dropwhile(lambda file: (shop.output / file).exists(), stages):
        (shop.output / file).unlink(missing_ok=True)
    if not (shop.output / "clavicle_shape.npz").exists():
        shutil.rmtree(shop.anatomy_cache, ignore_errors=True)
    for number, (file, build) in enumerate(stages.items(), 1):
        done = (shop.output / file).exists()
        print(f"Stage {number} of {len(stages)}: {file}{' (done)' * done}", file=sys.stderr)
        if not done:
            build(shop.output / file)
    output.mkdir(parents=True, exist_ok=True)
    for path in shop.output.iterdir():
        if path.name != DRAFT_FILE:
            shutil.copyfile(path, output / path.name)
