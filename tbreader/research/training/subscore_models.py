"""Fits the model of normal lung shapes, and the texture classifiers."""

import zlib
from dataclasses import replace

import numpy as np

from tbreader.common.arrays import Array
from tbreader.common.geometry import fill
from tbreader.engine.anatomy.shape_model import principal_modes
from tbreader.engine.scoring.gentleboost import GentleBoost
from tbreader.engine.subscores.classic.patches import lung_patches
from tbreader.engine.subscores.classic.shape import shape_vector, standard_scores
from tbreader.research.labels.index import Case
from tbreader.research.simulation.rendering import random_rendering
from tbreader.research.training.run import TrainingRun, in_parallel, per_fold, sample_of

SHAPE_VARIANCE = 0.95
TEXTURE_WIDTH = 512
TYPES = {
    "texture_large": {"moderate_infiltrate", "mass"},
    "texture_small": {"small_infiltrate", "clustered_nodules", "miliary", "linear_density"},
    "texture_consolidation": {"consolidation", "pneumonia"},
}
TEXTURES = {"texture": set().union(*TYPES.values(), {"active_tb"}), **TYPES}
OTHER_FILMS = 120  # of each kind, from the sources that have one class
NORMAL_PATCHES, ABNORMAL_PATCHES = 70, 70  # from one film, for each classifier


def _normals(run: TrainingRun) -> list[Case]:
    return [case for case in run.data.two_class if not case.tb] + sample_of(
        run.data.read_normals, OTHER_FILMS
    )


def train_shape_model(run: TrainingRun) -> None:
    cases = _normals(run)
    vectors = np.array(
        in_parallel(lambda case: shape_vector(run.anatomy(case), run.models)[0], cases, "shape")
    )
    folds = np.array([case.fold for case in cases])
    count = len(principal_modes(vectors - vectors.mean(0), SHAPE_VARIANCE)[1])

    def fit(left_out: int) -> dict[str, Array]:
        rows = vectors[folds != left_out]
        modes, deviations = principal_modes(rows - rows.mean(0), 1 - 1e-9)
        # Every fold stores as many modes, so a tiny training set pads with ones that count nothing.
        spare = max(count - len(modes), 0)
        model = {
            "mean": rows.mean(0),
            "modes": np.pad(modes[:count], ((0, spare), (0, 0))),
            "deviations": np.pad(deviations[:count], (0, spare), constant_values=1),
        }
        return model | {"usual_distance": np.median(np.linalg.norm(standard_scores(rows, model), axis=1))}

    run.save("shape", per_fold(fit))


def _sampled_patches(run: TrainingRun, case: Case) -> dict[str, Array]:
    """Feature rows under "normal" and under each classifier that this film gives examples to."""
    rng = np.random.default_rng(zlib.crc32(case.path.name.encode()))
    anatomy = run.anatomy(case)
    if rng.random() < 0.5:
        anatomy = replace(
            anatomy, picture=anatomy.picture.showing(random_rendering(rng, anatomy.picture.pixels))
        )
    patches = lung_patches(anatomy, TEXTURE_WIDTH)
    findings = run.data.findings.get(case.path, [])

    def inside(labels: set[str]) -> Array:
        mask = np.zeros_like(patches.inside)
        for finding in findings:
            if finding.label in labels:
                mask |= fill(patches.grid.from_file(finding.core), mask.shape)
        return mask

    def drawn(mask: Array, count: int) -> Array:
        return patches.features[rng.permutation(np.flatnonzero(mask[patches.inside]))[:count]]

    # Where every film of a source has TB, its clear lungs keep the source from giving that away.
    normal = patches.inside & (case.abnormal is False)
    if case in run.data.other_tb:
        lesions = inside(run.data.labels(case))
        normal = np.any([lung & ~(lung & lesions).any() for lung in patches.lungs.values()], axis=0)
    abnormal = {name: drawn(inside(labels), ABNORMAL_PATCHES) for name, labels in TEXTURES.items()}
    return {"normal": drawn(normal, NORMAL_PATCHES), **abnormal}


def train_texture_model(run: TrainingRun) -> None:
    data = run.data
    typed = [case for case in data.cases if data.labels(case) & set().union(*TYPES.values())]
    cases = (
        _normals(run) + [case for case in typed if case.view != "AP"] + sample_of(data.other_tb, OTHER_FILMS)
    )
    samples = in_parallel(lambda case: _sampled_patches(run, case), cases, "texture patches")

    def fit(left_out: int) -> dict[str, Array]:
        kept = [sample for sample, case in zip(samples, cases, strict=True) if case.fold != left_out]
        normal = np.vstack([sample["normal"] for sample in kept])

        def stumps(name: str) -> Array:
            rows = np.vstack([normal, *(sample[name] for sample in kept)])
            return GentleBoost().fit(rows, np.arange(len(rows)) >= len(normal)).stumps_

        fitted = in_parallel(stumps, list(TEXTURES), "texture classifiers")
        return {"width": np.array(TEXTURE_WIDTH), **dict(zip(TEXTURES, fitted, strict=True))}

    run.save("texture", per_fold(fit))
