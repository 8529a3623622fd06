"""Runs a copy of a bundle, away from the checkout and with an empty environment."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
from pydicom import uid

from tbreader.app.demo import demo_path
from tbreader.films.reading import read_film

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from writing import ENCODERS, write_dicom

NEEDED_BY_THE_SYSTEM = ("DISPLAY", "SYSTEMROOT")


def check(bundle: Path, folder: Path) -> None:
    program = shutil.copytree(bundle, folder / "bundle", symlinks=True) / "tbreader"
    environment = {name: os.environ[name] for name in NEEDED_BY_THE_SYSTEM if name in os.environ}
    environment |= {"TBREADER_DATA": str(folder / "data")}

    def run(*words: str) -> str:
        return subprocess.run(
            [program, *words],
            cwd=folder,
            env=environment,
            check=True,
            stdout=subprocess.PIPE,
            text=True,
            timeout=300,
        ).stdout

    pixels = cv2.resize(read_film(demo_path()).pixels, (900, 960), interpolation=cv2.INTER_AREA) >> 4
    (folder / "films").mkdir()
    syntaxes = [*ENCODERS, uid.RLELossless, uid.DeflatedExplicitVRLittleEndian] * 2  # enough to start workers
    for number, syntax in enumerate(syntaxes):
        stored = (pixels >> 4).astype("u1") if syntax == uid.JPEGBaseline8Bit else pixels
        write_dicom(folder / "films" / str(number), stored, syntax, BitsStored=min(8 * stored.itemsize, 12))
    results = [json.loads(line) for line in run("score", "films", "--json").splitlines()]
    assert [result["flagged"] for result in results] == [True] * len(syntaxes)
    run("report", "films/0", "--pdf", "report.pdf", "--dicom", "results")
    run("--demo", "--screenshot", "window.png")
    (folder / "labels.csv").write_text("file,tb\n" + "".join(f"films/{n},{n % 2}\n" for n in range(10)))
    assert "forest" in run("evaluate", "labels.csv", "--plots", "plots")
    assert all(
        (folder / name).stat().st_size > 10_000 for name in ("report.pdf", "window.png", "plots/roc.png")
    )
    print(
        f"The bundle scored {len(results)} compressed films, wrote reports, evaluated and opened its window."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        check(Path(sys.argv[1]), Path(temporary))
