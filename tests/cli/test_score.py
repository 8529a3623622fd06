import csv
import json
import shutil
import subprocess
import sys

import pytest
from writing import write_dicom

import tbreader
from tbreader.app.demo import demo_path
from tbreader.cli.main import main

KEYS = (
    "file status reason score threshold flagged verdict notices corrections model profile lungs "
    "clavicles regions subscores cavities"
)


def score(*words):
    return main(["score", *map(str, words)])


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@pytest.fixture
def folder(png, tmp_path):
    films = tmp_path / "films"
    films.mkdir()
    for number in range(13):
        shutil.copy(png, films / f"{number:02}.png")
    return films


def test_json_has_a_line_for_every_file_and_qt_is_never_imported(tmp_path):
    script = (
        "import sys; from tbreader.cli.main import main; code = main(); assert not {'PySide6', 'torch'} "
        "& set(sys.modules); sys.exit(code + 10)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "score", "--json", demo_path(), tmp_path / "gone.png"],
        capture_output=True,
    )
    demo, gone = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 11
    assert set(KEYS.split()) <= set(demo) == set(gone)
    assert (demo["status"], demo["flagged"], demo["verdict"], demo["profile"]) == (
        "scored",
        True,
        "abnormal",
        "default",
    )
    assert (gone["status"], gone["score"], gone["flagged"], gone["verdict"]) == (
        "refused",
        None,
        None,
        "cannot read",
    )
    likelihoods = [region["likelihood"] for region in demo["regions"]]
    assert likelihoods == sorted(likelihoods, reverse=True) and likelihoods
    assert 1500 < max(x for x, _ in demo["lungs"]["left"]) < 1841


def test_help_imports_nothing_heavy():
    script = "import sys; import tbreader.cli.main; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_wrong_calls_exit_2(png, tmp_path, capsys):
    assert score(tmp_path) == score(png, "--resume") == score(png, "--profile", "none") == 2
    assert score(png, "--csv", tmp_path / "no" / "out.csv") == main(["scor"]) == 2
    assert capsys.readouterr().out == ""


def test_a_child_is_never_cleared(flags_nothing, chest, png, tmp_path):
    assert tbreader.score_file(png)["verdict"] == "no signs of TB"
    child = write_dicom(tmp_path / "x.dcm", chest, PatientAge="014Y")
    for result in (
        tbreader.score_file(png, age=14),
        tbreader.score_file(child),
        tbreader.score_file(child, age=40),
    ):
        assert (result["verdict"], result["profile"]) == ("clinician must read", "lenient")
        assert result["score"] and "under 15" in result["notices"][0]


def test_text_stays_text_and_other_files_are_not_overwritten(png, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    film = shutil.copy(png, "=1+1.png")
    assert score(film, "--csv", "out.csv") == score(film, "--csv", "out.csv", "--resume") == 0
    assert [row["file"] for row in rows(tmp_path / "out.csv")] == ["'=1+1.png"]
    assert score(png, "--csv", film) == 2
    assert (tmp_path / film).read_bytes() == png.read_bytes()


def test_a_batch_resumes_without_redoing_or_losing_rows(folder, plain, tmp_path):
    out = tmp_path / "out.csv"
    (folder / "05.png").write_bytes(b"")
    assert score(folder, "--csv", out, "--jobs", 2) == 1
    whole = out.read_bytes()
    assert {row["score"] for row in rows(out)} == {str(plain["score"]), ""}
    (folder / "00.png").write_bytes(b"")  # would be refused if it were done again
    for cut in (3, 400):
        out.write_bytes(whole[:-cut])
        assert score(folder, "--csv", out, "--resume") == 1
        assert out.read_bytes() == whole


def test_resuming_under_another_profile_is_refused(png, flags_nothing, tmp_path):
    assert score(png, "--csv", tmp_path / "o.csv", "--profile", "default") == 0
    assert score(png, "--csv", tmp_path / "o.csv", "--resume") == 2
    assert len(rows(tmp_path / "o.csv")) == 1


def test_a_cluster_that_loses_a_worker_gives_the_same_scores(folder, plain):
    distributed, psutil = pytest.importorskip("distributed"), pytest.importorskip("psutil")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        results = tbreader.score(folder, scheduler=cluster.scheduler_address)
        first = next(results)
        psutil.Process(cluster.workers[0].pid).kill()
        assert [result["score"] for result in (first, *results)] == [plain["score"]] * 13


def test_a_failed_analysis_is_a_refusal_in_every_command(png, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("tbreader.engine.analysis.lesion_maps", lambda *_: 1 / 0)
    assert tbreader.score_file(png)["verdict"] == "cannot read"
    assert main(["report", str(png), "--dicom", str(tmp_path)]) == 1
    assert "analysis failed (ZeroDivisionError)" in capsys.readouterr().err
