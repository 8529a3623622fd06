"""Trains every stage, for a step or two, on copies of the demo film."""

import json

import cv2
import numpy as np
import pytest

from tbreader.cli.main import main
from tbreader.common.geometry import directions, fill
from tbreader.engine.analysis import analyse
from tbreader.engine.decision import decide
from tbreader.engine.networks import SHIPPED, Models
from tbreader.engine.scoring.profiles import load_profile
from tbreader.films.film import Film

torch = pytest.importorskip("torch")

from tbreader.research.training import (  # noqa: E402
    architecture,
    cavity_model,
    examples,
    export,
    lesion_network,
    loop,
    transformer,
)

LABELS = ("cavity", "moderate_infiltrate", "small_infiltrate", "consolidation")


def random_transformer():
    width, generator = transformer.WIDTH, torch.Generator().manual_seed(0)
    layers = {"attention.output.dense": (width, width), "mlp.fc1": (8, width), "mlp.fc2": (width, 8)}
    layers |= {f"attention.attention.{role}": (width, width) for role in ("query", "key", "value")}
    layers |= {"norm1": (width,), "norm2": (width,)}
    shapes = {"embeddings.position_embeddings": (1, 1 + 37**2, width), "embeddings.cls_token": (1, 1, width)}
    parts = {"embeddings.patch_embeddings.projection": (width, 3, 14, 14)}
    for number in range(transformer.LAYERS):
        parts |= {f"encoder.layer.{number}.{name}": shape for name, shape in layers.items()}
        shapes |= {f"encoder.layer.{number}.layer_scale{n}.lambda1": (width,) for n in (1, 2)}
    for name, shape in parts.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    return {name: 0.1 * torch.randn(shape, generator=generator) for name, shape in shapes.items()}


@pytest.fixture(autouse=True)
def no_download(monkeypatch):
    monkeypatch.setattr(architecture.Encoder, "load_imagenet", lambda encoder: None)
    monkeypatch.setattr(transformer, "pretrained_weights", random_transformer)


@pytest.fixture
def index(chest8, plain, tmp_path):
    right, left = (fill(np.array(lung), chest8.shape) for lung in plain["lungs"].values())
    (tmp_path / "not-frontal").mkdir()
    cv2.imwrite(str(tmp_path / "mask.png"), (right | left) * np.uint8(255))
    for name in ("lateral-0.png", "lateral-1.png"):
        cv2.imwrite(str(tmp_path / "not-frontal" / name), chest8[:, 250:])
    rows, findings, clavicles, rng = (
        ["file,source,split,patient,tb,abnormal,lungs"],
        [],
        [],
        np.random.default_rng(0),
    )
    for number in range(14):
        name, tb = f"{number}.png", number % 2
        cv2.imwrite(str(tmp_path / name), ((chest8 / 255) ** rng.uniform(0.7, 1.3) * 255).astype(np.uint8))
        rows.append(f"{name},site,train,p{number},{tb},{tb},mask.png")
        spot = (np.mean(plain["lungs"]["right"], 0) + 150 * directions(12)).tolist()
        findings += [{"file": name, "label": label, "points": spot} for label in LABELS * tb]
        bones = {
            side: (np.array(bone)[::4] + rng.normal(0, 1, (20, 2))).tolist()
            for side, bone in plain["clavicles"].items()
        }
        clavicles.append({"file": name, **bones})
    for name, records in (("findings", findings), ("clavicles", clavicles)):
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    (tmp_path / "index.csv").write_text("\n".join([*rows, "unreadable.png,site,test,t,1,1,"]))
    return tmp_path / "index.csv"


def test_every_stage_builds_and_is_not_built_twice(index, chest, tmp_path, monkeypatch):
    monkeypatch.setattr(examples, "HEART_BORDER", 0)
    monkeypatch.setattr(cavity_model, "SIMULATED_FILMS", 4)
    exported = []

    def checked_export(network, shape, path):
        """Two steps teach nothing, so the later stages get the shipped network instead."""
        image = np.random.default_rng(0).normal(size=shape).astype(np.float32)
        expected = network(torch.from_numpy(image)[None, None])[0].detach().numpy()
        for worth_halving, tolerance in ((np.inf, 1e-3), (export.WORTH_HALVING, 5e-3)):
            monkeypatch.setattr(export, "WORTH_HALVING", worth_halving)
            export.export(network, shape, path)
            assert Models(path.parent).run(path.stem, image) == pytest.approx(expected, abs=tolerance)
        path.write_bytes((SHIPPED / path.name.removeprefix("draft_")).read_bytes())
        exported.append(path.name)

    monkeypatch.setattr("tbreader.research.training.stages.export", checked_export)
    words = [
        "train",
        str(index),
        "--work",
        str(tmp_path / "work"),
        "--out",
        str(tmp_path / "out"),
        "--effort",
        "0.0005",
    ]
    assert main(words) == main([*words, "--redo", "profile"]) == 0
    assert len(exported) == 10
    (tmp_path / "work" / "models" / "profile.json").write_text("stale")
    (tmp_path / "work" / "models" / "population.npz").unlink()
    assert main(words) == 0
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        path.name for path in SHIPPED.iterdir()
    } - {"icon.png"}
    models = Models(tmp_path / "out")
    assert 0 <= decide(analyse(Film(chest), models), load_profile(models), None).score <= 100


def test_an_interrupted_fit_ends_with_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_EVERY", 1)

    def recipe(draws):
        budget = iter(range(draws))

        def draw(rng):
            if next(budget, None) is None:
                raise KeyboardInterrupt
            return (rng.standard_normal((64, 64), np.float32),)

        return loop.Recipe(
            "tiny",
            0,
            8,
            2,
            lambda: architecture.Classifier(2),
            draw,
            lambda logits: logits.square().mean(),
        )

    whole = loop.fit(recipe(8), tmp_path / "whole.pt").state_dict()
    with pytest.raises(KeyboardInterrupt):
        loop.fit(recipe(5), tmp_path / "cut.pt")
    resumed = loop.fit(recipe(4), tmp_path / "cut.pt").state_dict()
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)


def test_a_diseased_films_score_counts_only_at_its_lesion():
    target, weight = torch.zeros(1, 3, 36, 36), torch.zeros(1, 3, 36, 36)
    target[0, 0, 5:8, 5:8] = 1

    def loss(row, truth=target):
        logits = torch.full((1, 3, 36, 36), -6.0)
        logits[0, 0, row : row + 3, 5:8] = 6
        return float(lesion_network._loss(logits, truth, weight, torch.ones(1)))

    assert loss(5) < 0.01
    assert loss(25) == pytest.approx(loss(5, 0 * target)) and loss(25) > 2
