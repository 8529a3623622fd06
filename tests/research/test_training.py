"""Trains every stage, for a step or two, on copies of the demo film."""

import json
import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tbreader.cli.main import main
from tbreader.common.geometry import directions, fill
from tbreader.engine.analysis import analyse
from tbreader.engine.assessing import assess
from tbreader.engine.networks import SHIPPED, Models
from tbreader.engine.scoring.profiles import load_profile
from tbreader.films.film import Film

timm = pytest.importorskip("timm")

import torch  # noqa: E402

from tbreader.research.training import (  # noqa: E402
    architecture,
    examples,
    export,
    lesion_network,
    loop,
    lumen_network,
    run,
    stages,
)

LABELS = ("cavity", "moderate_infiltrate", "small_infiltrate", "consolidation")


@pytest.fixture(autouse=True)
def no_download(monkeypatch):
    create = timm.create_model
    monkeypatch.setattr(timm, "create_model", lambda name, pretrained, **options: create(name, **options))


@pytest.fixture
def index(chest8, plain, tmp_path):
    right, left = (fill(np.array(lung), chest8.shape) for lung in plain["lungs"].values())
    (tmp_path / "not-frontal").mkdir()
    cv2.imwrite(str(tmp_path / "mask.png"), (right | left) * np.uint8(255))
    for name in ("lateral-0.png", "lateral-1.png"):
        cv2.imwrite(str(tmp_path / "not-frontal" / name), chest8[:, 250:])
    rng = np.random.default_rng(0)
    rows = ["file,source,split,patient,tb,abnormal,age,lungs"]
    records = {"findings": [], "clavicles": [], "cavities": []}
    centre = np.mean(plain["lungs"]["right"], 0)
    for number in range(14):
        name, tb = f"{number}.png", number % 2
        cv2.imwrite(str(tmp_path / name), ((chest8 / 255) ** rng.uniform(0.7, 1.3) * 255).astype(np.uint8))
        rows.append(f"{name},site,train,p{number},{tb},{tb},40,mask.png")
        bones = {
            side: np.array(bone)[::4] + rng.normal(0, 1, (20, 2)) for side, bone in plain["clavicles"].items()
        }
        records["clavicles"].append({"file": name} | {side: bone.tolist() for side, bone in bones.items()})
        if tb:
            spot = (centre + 150 * directions(12)).tolist()
            records["findings"] += [{"file": name, "label": label, "points": spot} for label in LABELS]
            cavity = {"centre": centre.tolist(), "radii": [15, 12], "certainty": "probable"}
            records["cavities"].append({"file": name, "cavities": [cavity]})
    for name, lines in records.items():
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, lines)))
    (tmp_path / "index.csv").write_text("\n".join([*rows, "unreadable.png,site,test,t,1,1,40,"]))
    return tmp_path / "index.csv"


def command(index, *more):
    folder = index.parent
    return ["train", str(index), "--work", str(folder / "work"), "--out", str(folder / "out"), *more]


def test_every_stage_builds_a_set_of_models_that_scores_a_film(index, chest, monkeypatch):
    monkeypatch.setattr(examples, "HEART_BORDER", 0)
    monkeypatch.setattr(lumen_network, "CALIBRATION_LOOKS", 2)

    def checked_export(network, size, outputs, path):
        """One step teaches nothing, so the later stages get the shipped network instead."""
        image = np.random.default_rng(0).normal(size=(size, size)).astype(np.float32)
        expected = network(torch.from_numpy(image)[None, None])[0].detach().numpy()
        export.export(network, size, outputs, path)
        exported = Models(path.parent).run(path.stem, image)
        assert np.array(list(exported.values())) == pytest.approx(expected, abs=5e-3)
        export.write_model(path, (SHIPPED / path.name.removeprefix("draft_")).read_bytes(), outputs, size)

    monkeypatch.setattr(run, "export", checked_export)
    assert main(command(index, "--effort", "0.0005")) == 0
    built = {path.name for path in (index.parent / "out").iterdir()}
    assert built == {path.name for path in SHIPPED.iterdir() if path.is_file()} - {"icon.png"}
    models = Models(index.parent / "out")
    assert 0 <= assess(analyse(Film(chest), models), load_profile(models)).score <= 100


def test_a_stage_is_reused_only_while_its_inputs_and_files_are_unchanged(index, monkeypatch):
    built = []

    def build(training, number):
        built.append(number)
        training.save(f"stage{number}", {"value": np.array([len(built)])})

    first = stages.Stage("stage1", build, arguments=(1,))
    second = stages.Stage("stage2", build, ("stage1",), (2,))
    monkeypatch.setattr(stages, "STAGES", (first, second, replace(first, name="stage3", arguments=(3,))))
    monkeypatch.setattr(build, "__module__", stages.__name__)

    def rebuilt(*more):
        before = len(built)
        assert main(command(index, *more)) == 0
        return built[before:]

    assert rebuilt() == [1, 2, 3]
    assert rebuilt() == []
    assert rebuilt("--redo", "stage1") == [1, 2]
    (index.parent / "work" / "models" / "stage2.npz").write_text("stale")
    assert rebuilt() == [2]
    shutil.copy(index.parent / "0.png", index.parent / "1.png")
    assert rebuilt() == [1, 2, 3]
    assert rebuilt("--effort", "2") == [1, 2, 3]


def test_the_8_bit_export_agrees_with_the_network(tmp_path):
    torch.manual_seed(0)
    network = architecture.Segmenter(architecture.RESNET, (4, 8), 1, 0.0, width=8)
    images = np.random.default_rng(0).normal(size=(8, 32, 32)).astype(np.float32)
    for _ in range(30):
        network(torch.from_numpy(images)[:, None])  # settles the batch statistics
    export.export_in_8_bits(network.eval(), list(images), ["lumen"], tmp_path / "small.onnx")
    expected = network(torch.from_numpy(images[:1])[:, None])[0, 0].detach().numpy()
    exported = Models(tmp_path).run("small", images[0])["lumen"]
    assert np.abs(exported - expected).max() < 0.3 * expected.std()


def test_an_interrupted_fit_ends_with_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_EVERY", 1)

    def recipe(draws):
        budget = iter(range(draws))

        def draw(rng):
            if next(budget, None) is None:
                raise KeyboardInterrupt
            return (rng.standard_normal((64, 64), np.float32),)

        def build():
            return architecture.Segmenter(architecture.MOBILE, (8, 16), 1, -2.0, width=8)

        return loop.Recipe("tiny", 0, 8, 2, build, draw, lambda logits: logits.square().mean())

    whole = loop.fit(recipe(8), tmp_path / "whole").state_dict()
    with pytest.raises(KeyboardInterrupt):
        loop.fit(recipe(5), tmp_path / "cut")
    resumed = loop.fit(recipe(4), tmp_path / "cut").state_dict()
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)


def test_a_diseased_films_score_counts_only_at_its_lesion():
    target = torch.zeros(1, 36, 36)
    target[0, 5:8, 5:8] = 1

    def loss(row, truth=target):
        logits = torch.full((1, 36, 36), -6.0)
        logits[0, row : row + 3, 5:8] = 6
        return float(lesion_network._score_loss(logits, truth, torch.ones_like(truth), torch.ones(1)))

    assert loss(5) < 0.01
    assert loss(25) == pytest.approx(loss(5, 0 * target)) and loss(25) > 2
