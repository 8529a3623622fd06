"""Fits the shape models of the lungs and clavicles, and lung-PC's prototypes."""

from dataclasses import asdict

import numpy as np
from sklearn.cluster import MiniBatchKMeans

from tbreader.common.arrays import SIDES
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.engine.anatomy.lungs import lung_landmarks
from tbreader.engine.anatomy.shape_model import ShapeModel
from tbreader.engine.subscores.classic.lung_pc import pixel_features
from tbreader.research.training.examples import Example, TrainingSet
from tbreader.research.training.run import TrainingRun

PROTOTYPES = 1200
PIXELS_A_FILM = 500


def _masked_normals(data: TrainingSet) -> list[Example]:
    """Only on normal films is the mask the whole lung."""
    examples = (data.example(case) for case in data.cases if case.lungs and case.abnormal is False)
    return [example for example in examples if example.lungs and not example.covers_heart]


def train_lung_shape(run: TrainingRun) -> None:
    shapes = [
        np.vstack([lung_landmarks(lungs[side], side) for side in SIDES])
        for example in _masked_normals(run.data)
        if (lungs := example.lungs)
    ]
    run.save("lung_shape", asdict(ShapeModel.learn(shapes, 0.98)))


def train_clavicle_shape(run: TrainingRun) -> None:
    data = run.data
    pairs = [data.clavicles[case.path] for case in data.cases if case.path in data.clavicles]
    shapes = [pair["left"] for pair in pairs] + [pair["right"] * [-1, 1] for pair in pairs]
    run.save("clavicle_shape", asdict(ShapeModel.learn(shapes, 0.99)))


def train_lung_prototypes(run: TrainingRun) -> None:
    """Sampled pixels of each class, condensed by k-means."""
    rng = np.random.default_rng(0)
    rows, labels = [], []
    for example in _masked_normals(run.data):
        assert example.lungs
        lungs = {side: example.grey.to_file(lung) for side, lung in example.lungs.items()}
        anatomy = Anatomy(example.picture, lungs, {})
        picture, features = pixel_features(anatomy)
        masks = anatomy.lung_masks(picture.showing(features[..., 0]))
        chosen = rng.choice(masks["right"].size, PIXELS_A_FILM, replace=False)
        rows.append(features.reshape(-1, features.shape[-1])[chosen])
        labels.append((masks["right"] | masks["left"]).ravel()[chosen])
    pixels, is_lung = np.vstack(rows), np.concatenate(labels)
    mean, deviation = pixels.mean(0), pixels.std(0)
    deviation[:3] /= 3  # the grey and the position are three features against forty
    pixels = (pixels - mean) / deviation
    prototypes, lung = [], []
    for label in (False, True):
        members = pixels[is_lung == label]
        count = min(round(PROTOTYPES * len(members) / len(pixels)), len(members) // 4)
        means = MiniBatchKMeans(count, init="random", n_init=1, batch_size=4096, random_state=0)
        prototypes.append(means.fit(members).cluster_centers_)
        lung += [label] * count
    model = {
        "mean": mean,
        "deviation": deviation,
        "prototypes": np.vstack(prototypes),
        "lung": np.array(lung),
    }
    run.save("lung_pc", model)
