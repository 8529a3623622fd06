import csv
import json
import os
import shutil
import subprocess
import sys

import pytest
from writing import write_dicom

import tbreader
from tbreader.app.demo import demo_path
from tbreader.cli.main import main
from tbreader.common.log import log_path

KEYS = (
    "file status reason score threshold flagged verdict notices corrections model profile lungs "
    "clavicles regions subscores cavities sizes_estimated timika findings next_step codes"
)
CAVITY_KEYS = "contour side gicov circularity confidence accepted diameter_mm wall_mm"


def score(*words):
    return main(["score", *map(str, words)])


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.fixture
def folder(png, tmp_path):
    films = tmp_path / "films"
    films.mkdir()
    for number in range(4):
        shutil.copy(png, films / f"{number}.png")
    return films


@pytest.fixture
def scored_files(monkeypatch):
    """The names of the files that are scored from now on."""
    from tbreader.cli import score as command

    names, result_of = [], command.result_of

    def noting(path, **options):
        names.append(path.name)
        return result_of(path, **options)

    monkeypatch.setattr(command, "result_of", noting)
    return names


def test_json_has_a_line_for_every_file_and_nothing_is_stored(tmp_path, data_folder):
    script = (
        "import sys; from tbreader.cli.main import main; code = main(); "
        "assert not {'PySide6', 'torch', 'sklearn', 'scipy', 'joblib'} & set(sys.modules); "
        "sys.exit(code + 10)"
    )
    command = [sys.executable, "-c", script, "score", "--json", demo_path(), tmp_path / "gone.png"]
    done = subprocess.run(command, capture_output=True)
    demo, gone = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 11 and not data_folder.exists()
    assert set(KEYS.split()) == set(demo) == set(gone)
    outcome = ("status", "flagged", "verdict", "next_step")
    assert [demo[key] for key in outcome] == ["scored", True, "abnormal", "test"]
    assert [gone[key] for key in outcome] == ["refused", None, "cannot read", "other_picture"]
    assert gone["score"] is None and gone["codes"] == ["FilmCode.NOT_FOUND"] and not gone["notices"]
    assert set(demo["findings"][0]) == {"kind", "side", "zone", "likelihood", "contour", "size_mm"}
    likelihoods = [region["likelihood"] for region in demo["regions"]]
    assert likelihoods == sorted(likelihoods, reverse=True) and likelihoods
    assert 1500 < max(x for x, _ in demo["lungs"]["left"]) < 1841


def test_the_published_method_lists_its_own_cavities_and_leaves_the_score(png, plain, capsys):
    assert score(png, "--json", "--cavities", "published") == 0
    published = json.loads(capsys.readouterr().out)
    assert published["score"] == plain["score"] and published["cavities"] != plain["cavities"]
    assert set(published["cavities"][0]) == set(CAVITY_KEYS.split())


def test_help_imports_nothing_heavy():
    script = "import sys; import tbreader.cli.main; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_wrong_calls_exit_2(png, tmp_path, capsys):
    assert score(tmp_path) == score(png, "--resume") == score(png, "--profile", "none") == 2
    assert score(png, "--csv", tmp_path / "no" / "out.csv") == main(["scor"]) == 2
    assert score(png, "--age", "young") == score(png, "--csv", tmp_path / "out.xlsx") == 2
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("age", [float("nan"), -1, 400, "young"])
def test_what_is_no_age_is_an_error(age, png):
    with pytest.raises(tbreader.InputError, match="cannot be read"):
        tbreader.score_file(png, age=age)


def test_a_child_is_never_cleared(flags_nothing, chest, png, tmp_path, capsys):
    assert tbreader.score_file(png, age=40)["verdict"] == "no signs of TB"
    child = write_dicom(tmp_path / "x.dcm", chest, PatientAge="014Y")
    assert score(png, "--json", "--age", "18 mois") == 0
    for result in (
        json.loads(capsys.readouterr().out),
        tbreader.score_file(png, age=14),
        tbreader.score_file(child),
        tbreader.score_file(child, age=40),
    ):
        assert (result["verdict"], result["profile"]) == ("clinician must read", "lenient")
        assert result["score"] and "under 15" in result["notices"][0]


def test_text_stays_text_and_other_files_are_not_overwritten(png, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    films = [shutil.copy(png, name) for name in ("=1+1.png", "007", 'é"\n.png')]
    assert score(*films, "--csv", "out.csv") == score(*films, "--csv", "out.csv", "--resume") == 0
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbffile,")
    assert [row["file"] for row in rows(tmp_path / "out.csv")] == ["'=1+1.png", '="007"', 'é"\n.png']
    assert score(png, "--csv", films[0]) == 2
    assert (tmp_path / films[0]).read_bytes() == png.read_bytes()


def test_a_batch_resumes_without_redoing_or_losing_rows(folder, plain, tmp_path, scored_files):
    out = tmp_path / "out.csv"
    (folder / "1.png").write_bytes(b"")
    assert score(folder, "--csv", out, "--jobs", 2) == 1
    whole = out.read_bytes()
    assert {row["score"] for row in rows(out)} == {str(plain["score"]), ""}
    for cut, redone in ((0, []), (1, ["3.png"]), (100, ["3.png"])):
        scored_files.clear()
        out.write_bytes(whole[: len(whole) - cut])
        assert score(folder, "--csv", out, "--resume") == 1
        assert (out.read_bytes(), scored_files) == (whole, redone)


def test_resuming_scores_a_changed_file_again_even_with_its_old_size_and_time(folder, tmp_path, scored_files):
    out, changed = tmp_path / "out.csv", folder / "1.png"
    assert score(folder, "--csv", out) == 0
    before = changed.stat()
    changed.write_bytes(bytes(before.st_size))
    os.utime(changed, ns=(before.st_atime_ns, before.st_mtime_ns))
    scored_files.clear()
    assert score(folder, "--csv", out, "--resume") == 1
    assert scored_files == ["1.png"]
    assert [row["status"] for row in rows(out) if row["file"] == str(changed)] == ["refused"]
    assert len(rows(out)) == 4


def test_resuming_with_a_childs_age_keeps_no_cleared_row(png, flags_nothing, tmp_path):
    out = tmp_path / "out.csv"
    assert score(png, "--csv", out, "--age", 40) == score(png, "--csv", out, "--resume", "--age", 4) == 0
    assert [row["verdict"] for row in rows(out)] == ["clinician must read"]


def test_a_wrong_call_leaves_the_table_as_it_was(png, flags_nothing, tmp_path):
    out, mistyped = tmp_path / "out.csv", tmp_path / "flims"
    assert score(png, "--csv", out, "--profile", "default") == 0
    before = out.read_bytes()
    for words in (
        [mistyped],
        [png, mistyped],
        [mistyped, "--resume", "--profile", "default"],
        [png, "--resume"],
        [png, "--age", "young"],
        [png, "--profile", "none"],
        [png, "--scheduler", "no-such-scheme://"],
    ):
        assert score(*words, "--csv", out) == 2
        assert out.read_bytes() == before


def test_a_cluster_that_loses_a_worker_gives_the_same_scores(png, plain):
    distributed, psutil = pytest.importorskip("distributed"), pytest.importorskip("psutil")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        results = tbreader.score([png] * 13, scheduler=cluster.scheduler_address)
        first = next(results)
        psutil.Process(cluster.workers[0].pid).kill()
        assert [result["score"] for result in (first, *results)] == [plain["score"]] * 13


def test_a_failed_analysis_is_a_refusal_in_every_command(png, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("tbreader.engine.networks.Models.run", lambda *_: 1 / 0)
    assert tbreader.score_file(png)["verdict"] == "cannot read"
    assert main(["report", str(png), "--dicom", str(tmp_path)]) == 1
    assert "analysis failed (ZeroDivisionError)" in capsys.readouterr().err


def test_an_unexpected_error_is_logged_without_its_text(png, monkeypatch, capsys):
    def fail(path, **options):
        raise RuntimeError(f"Example^Ada in {path}")

    monkeypatch.setattr("tbreader.cli.score.result_of", fail)
    assert score(png) == 3
    for text in (capsys.readouterr().err, log_path().read_text()):
        assert "RuntimeError" in text and "Example" not in text and png.name not in text
