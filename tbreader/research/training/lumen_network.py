"""The recipe of the network that looks closely for a cavity's lumen."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor

from tbreader.common.arrays import Array, Image, Mask, Points
from tbreader.common.geometry import Box, centroid, fill, resize
from tbreader.engine.cavities.lumens import CHEST_WIDTH, NETWORK, SEEN_WELL, SIZE, STRIDE, normalised
from tbreader.engine.networks import FOLDS
from tbreader.research.labels.index import Case
from tbreader.research.labels.outlines import CAVITY
from tbreader.research.simulation import disease, rendering
from tbreader.research.simulation.noise import log_uniform
from tbreader.research.simulation.worn import with_worn_things
from tbreader.research.training.architecture import RESNET, Segmenter
from tbreader.research.training.examples import Example
from tbreader.research.training.export import export_in_8_bits
from tbreader.research.training.lesion_targets import with_rim
from tbreader.research.training.loop import Recipe, Sample, fit, map_loss
from tbreader.research.training.peak_loss import peak_loss
from tbreader.research.training.run import TrainingRun

LOOKS_SEEN = 16_000
BATCH = 32
PRIOR_LOGIT = -3.5
POSITIVE_WEIGHT = 2.0
PEAK_WEIGHT = 1.3
CALIBRATION_LOOKS = 64
SHARES = {"cavity": 0.25, "simulated": 0.17, "other disease": 0.5, "normal": 0.08}
CLEAR_REPEATS = 3  # a clear cavity is shown this many times as often as a possible one
WORN_SHARE = 0.06
RENDERINGS = (
    (rendering.tone_curve, 0.8),
    (rendering.edge_enhancement, 0.45),
    (rendering.noise, 0.25),
    (rendering.small_copy, 0.2),
)


def _close_look(rng: Generator, centre: Array, zoom: float) -> Array:
    """The (2, 3) matrix from a film to a turned, scaled and perhaps mirrored look near `centre`."""
    matrix: Array = cv2.getRotationMatrix2D(
        centre.tolist(), rng.normal(0, 12), zoom * log_uniform(rng, 0.72, 1.35)
    )
    matrix[:, 2] += SIZE / 2 - centre + rng.uniform(-SEEN_WELL, SEEN_WELL, 2) * 0.8
    if rng.random() < 0.5:
        matrix[0] = [0, 0, SIZE - 1] - matrix[0]
    return matrix


def _labels(example: Example, matrix: Array) -> tuple[Mask, Mask]:
    """Where the look holds a lumen, and where nobody can say."""

    def inside(outline: Points) -> Mask:
        return fill(outline @ matrix[:, :2].T + matrix[:, 2], (SIZE, SIZE))

    lumens = np.zeros((SIZE, SIZE), bool)
    unknown = np.zeros((SIZE, SIZE), bool)
    for lesion in example.findings:
        if lesion.label == CAVITY:
            unknown |= inside(lesion.outline)
    for cavity in example.cavities or []:
        unknown &= ~inside(with_rim(cavity.lumen))
        lumens |= inside(cavity.lumen)
    return lumens, unknown


def _with_simulated(rng: Generator, look: Image) -> tuple[Image, Mask]:
    centre = SIZE / 2 + rng.uniform(-SEEN_WELL, SEEN_WELL, 2) * 0.8
    radius = log_uniform(rng, 6, 32)
    painted, cavity = disease.cavity(
        rng, look, centre, radius, log_uniform(rng, 2, 8), rng.uniform(0.15, 0.55)
    )
    return painted, fill(cavity.lumen, look.shape)


def _sampler(run: TrainingRun, cases: list[Case]) -> Callable[[Generator], Sample]:
    data = run.data
    searched = [data.example(case) for case in cases if case.path in data.cavities]
    cavities = [
        (example, cavity.lumen)
        for example in searched
        for cavity in example.cavities or []
        for _ in range(CLEAR_REPEATS if cavity.is_clear else 1)
    ]
    lesions = [(example, lesion.core) for example in searched for lesion in example.findings]
    normals = [data.example(case) for case in cases if case.abnormal is False and case.lungs]
    lungs = [(example, lung) for example in normals for lung in (example.lungs or {}).values()]
    pools = {"cavity": cavities, "simulated": lesions + lungs[::2], "other disease": lesions, "normal": lungs}
    kinds = [kind for kind in SHARES if pools[kind]]
    shares = np.array([SHARES[kind] for kind in kinds])

    def draw(rng: Generator) -> Sample:
        kind = kinds[rng.choice(len(kinds), p=shares / shares.sum())]
        example, outline = pools[kind][rng.integers(len(pools[kind]))]
        centre = centroid(outline)
        if kind != "cavity":
            centre = centre + rng.uniform(0, 0.7) * (outline[rng.integers(len(outline))] - centre)
        zoom = CHEST_WIDTH / run.anatomy(example.case).lung_box(example.grey).width
        matrix = _close_look(rng, centre, zoom)
        look = cv2.warpAffine(example.grey.pixels, matrix, (SIZE, SIZE)).astype(np.float32) / 255
        lumens, unknown = _labels(example, matrix)
        if kind == "simulated":
            look, simulated = _with_simulated(rng, look)
            lumens |= simulated
        if rng.random() < WORN_SHARE:
            look, _ = with_worn_things(rng, look, Box(0, 0, SIZE, SIZE))
        for render, chance in RENDERINGS:
            if rng.random() < chance:
                look = render(rng, look).astype(np.float32)
        cells = SIZE // STRIDE
        target, known = (
            resize(mask.astype(np.float32), cells, cells) for mask in (lumens, lumens | ~unknown)
        )
        return normalised(look), target[None], known[None]

    return draw


def _loss(logits: Tensor, target: Tensor, known: Tensor) -> Tensor:
    trust = logits.new_ones(len(logits))
    maps = map_loss(logits, target, known, logits.new_tensor(POSITIVE_WEIGHT))
    return (maps + PEAK_WEIGHT * peak_loss(logits, target, known, trust)).sum()


def network_name(left_out: int) -> str:
    """The one that leaves out no fold is shipped. The others serve to fit and check what follows it."""
    return NETWORK if left_out == FOLDS else f"{NETWORK}{left_out}"


def train_lumen_network(run: TrainingRun, left_out: int) -> None:
    recipe = Recipe(
        name=network_name(left_out),
        seed=30 + left_out,
        films_seen=round(LOOKS_SEEN * run.effort),
        batch=BATCH,
        build=lambda: Segmenter(RESNET, (4, 8, 16), 1, PRIOR_LOGIT, width=32),
        draw=_sampler(run, [case for case in run.data.cases if case.fold != left_out]),
        loss=_loss,
    )
    network = fit(recipe, run.checkpoint(recipe.name))
    rng = np.random.default_rng(0)
    looks = [recipe.draw(rng)[0] for _ in range(CALIBRATION_LOOKS)]
    export_in_8_bits(network, looks, ["lumen"], run.output / f"{recipe.name}.onnx")
