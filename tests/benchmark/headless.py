"""The engine, the Python interface and the command line."""

import statistics
import subprocess
import sys
import time
from contextlib import suppress

import psutil
from inputs import LARGE, copies

import tbreader
from tbreader.engine.analysis import analyse
from tbreader.engine.anatomy.chest import find_anatomy
from tbreader.engine.findings.lesion_maps import lesion_maps
from tbreader.engine.findings.reading import read_chest
from tbreader.engine.networks import default_models
from tbreader.engine.quality.check import checked_picture
from tbreader.films.reading import read_film
from tbreader.research.evaluation.markdown import table

REPEATS = 5
BATCH = 30


def median_ms(job, repeats=REPEATS):
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return round(1000 * statistics.median(times[1:]))


def _stages(path):
    models, film = default_models(), read_film(path, for_analysis=True)
    evidence = analyse(film, models)
    anatomy = evidence.anatomy
    return {
        "Read": lambda: read_film(path, for_analysis=True),
        "Shrink, check": lambda: checked_picture(film, models),
        "Anatomy": lambda: find_anatomy(anatomy.picture, models),
        "Lesion maps": lambda: lesion_maps(anatomy, models),
        "Cavities, findings": lambda: read_chest(anatomy, evidence.scale, evidence.maps, models),
        "`score_file`, two cores": lambda: tbreader.score_file(path),
    }


def engine(films):
    rows = [[name, *map(median_ms, _stages(path).values())] for name, path in films.items()]
    return table(f"Stages on one core, ms (median of {REPEATS})", ["Film", *_stages(films[LARGE])], rows)


def _run(*words):
    """Seconds by the clock, and the peak MB of the main process and of all its processes."""
    start, peaks = time.perf_counter(), [0, 0]
    process = psutil.Popen(
        [sys.executable, "-m", "tbreader", *map(str, words)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    family, looks = [process], 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = family if (looks := looks + 1) % 25 else [process, *process.children()]
            sizes = [member.memory_info().rss / 1e6 for member in family]
            peaks = [max(peaks[0], sizes[0]), max(peaks[1], sum(sizes))]
        time.sleep(0.02)
    assert process.returncode in (0, 1)
    return time.perf_counter() - start, *peaks


def commands(films):
    large, out = films[LARGE], films[LARGE].parent
    calls = {
        "--help": (1, 5, "--help"),
        "score, one 3000 px film": (1, 3, "score", large),
        f"score, {BATCH} of them": (BATCH, 3, "score", copies(large, BATCH)),
        f"score, {BATCH} 512 px films": (BATCH, 1, "score", copies(films["512 px JPEG"], BATCH)),
        "report --pdf": (1, 1, "report", large, "--pdf", out / "r.pdf"),
        "report --dicom": (1, 1, "report", large, "--dicom", out / "dicom"),
    }
    rows = []
    for name, (count, repeats, *words) in calls.items():
        seconds, _, memory = sorted(_run(*words) for _ in range(repeats))[repeats // 2]
        rows.append((name, repeats, f"{seconds:.2f}", f"{seconds / count:.2f}", f"{memory:.0f}"))
    return table(
        "Commands, with start-up (median)",
        ("Command", "Runs", "Seconds", "A film", "Peak MB, all processes"),
        rows,
    )


def scale(films):
    """One file in 50 is a film. The rest are empty, so they are refused at once but still get a row."""
    small, rows = films["512 px JPEG"], []
    for count in (1000, 10_000):
        folder = copies(small, count // 50)
        for number in range(count - count // 50):
            (folder / f"{number // 49:05}-{number}").touch()
        _, main, every = _run("score", folder, "--csv", small.parent / f"{count}.csv")
        rows.append((count, count // 50, f"{main:.0f}", f"{every:.0f}"))
    return table(
        "Memory of a batch",
        ("Files", "Films among them", "Peak MB, main process", "Peak MB, all"),
        rows,
    )


def peer(films):
    """Needs torchxrayvision. Its classifier and segmenter, with random weights, on two threads."""
    import torch
    import torchxrayvision
    from torchxrayvision.baseline_models.chestx_det.ptsemseg.pspnet import pspnet

    torch.set_num_threads(2)
    classifier, segmenter = torchxrayvision.models.DenseNet(weights=None).eval(), pspnet(14).eval()
    with torch.no_grad():
        theirs = median_ms(
            lambda: (classifier(torch.randn(1, 1, 224, 224)), segmenter(torch.randn(1, 3, 512, 512))), 3
        )
    ours = 1000 * _run("score", copies(films[LARGE], BATCH))[0] / BATCH
    header = ("TorchXRayVision, ms a film", f"tbreader in a batch of {BATCH}", "Times faster")
    return table("Against a peer", header, [(theirs, round(ours), f"{theirs / ours:.1f}")])
