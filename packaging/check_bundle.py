"""Checks a bundle's sizes, then runs a copy of it away from the checkout, with an empty environment.

The one argument is the archive or the folder. Without it, the archive that build.py wrote is checked.
"""

import csv
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import openpyxl
import pydicom
from build import ARCHIVE, megabytes
from bundle_films import person_film, write_films
from pydicom import uid
from pynetdicom import AE
from pypdf import PdfReader

import tbreader
from tbreader.common.language import ENGLISH, LANGUAGES, tr, use_language

MOST_UNPACKED_MB, MOST_DOWNLOAD_MB = 400, 130
MOST_SCORE_DIFFERENCE = 1.0  # from the ordinary install, whose OpenCV rounds a little differently
LEAST_PICTURE_BYTES = 10_000
MOST_SECONDS = 300
NEEDED_BY_THE_SYSTEM = ("DISPLAY", "SYSTEMROOT", "XAUTHORITY")
LOOPBACK = "127.0.0.1"
FILM = f"films/{uid.ExplicitVRLittleEndian}.dcm"
DISCLAIMER = "tbreader is not a certified medical device."
NAMES_BY_FONT = {"DejaVu": "Образец", "Arabic": "ٹیسٹ ہے", "Devanagari": "नमूना", "Droid": "测试样本"}


class Bundle:
    """A copy of the bundle in the working folder, with a data folder of its own."""

    def __init__(self, source: Path) -> None:
        self.folder = Path("tbreader").resolve()
        self.program = self.folder / "tbreader"
        self.data = Path("data").resolve()
        if source.is_dir():
            shutil.copytree(source, self.folder, symlinks=True)
        else:
            assert megabytes(source) <= MOST_DOWNLOAD_MB, f"{megabytes(source):.0f} MB to download"
            shutil.unpack_archive(source)
        assert megabytes(self.folder) <= MOST_UNPACKED_MB, f"{megabytes(self.folder):.0f} MB unpacked"

    def environment(self, **settings: str) -> dict[str, str]:
        """Only what the system needs, and these settings."""
        inherited = {name: os.environ[name] for name in NEEDED_BY_THE_SYSTEM if name in os.environ}
        return inherited | {"TBREADER_DATA": str(self.data), "XDG_CACHE_HOME": str(Path.cwd())} | settings

    def run(self, *words: str, **settings: str) -> str:
        """What a command prints. It must succeed, and log no unexpected error."""
        environment = self.environment(**settings)
        printed = subprocess.check_output([self.program, *words], env=environment, timeout=MOST_SECONDS)
        for log in self.data.glob("*.log"):
            assert not log.read_text("utf-8"), log.read_text("utf-8")
        return printed.decode(errors="replace")

    def run_json(self, *words: str, **settings: str) -> list[dict]:
        """The objects that a command prints, one a line."""
        return [json.loads(line) for line in self.run(*words, "--json", **settings).splitlines()]

    def set_preferences(self, **preferences: object) -> None:
        """Replaces the window's settings."""
        self.data.mkdir(exist_ok=True)
        (self.data / "preferences.json").write_text(json.dumps(preferences))


def pdf_text(path: str) -> str:
    """All of it, with single spaces."""
    return " ".join(word for page in PdfReader(path).pages for word in page.extract_text().split())


def check_films(bundle: Bundle) -> None:
    """Every transfer syntax and picture format scores as in the ordinary install, in JSON and CSV."""
    results = bundle.run_json("score", "films", "--csv", "scores.csv")
    for result, expected in zip(results, tbreader.score("films", profile="default"), strict=True):
        assert result["flagged"], (result["file"], result["reason"])
        assert result["model"] == expected["model"], "the bundle has other models than this clone"
        assert abs(result["score"] - expected["score"]) <= MOST_SCORE_DIFFERENCE, result["file"]
    rows = csv.DictReader(Path("scores.csv").read_text("utf-8-sig").splitlines())
    assert len(list(rows)) == len(results) == len(os.listdir("films"))
    assert bundle.run_json("score", FILM, "--cavities", "published")[0]["flagged"]


def check_languages(bundle: Bundle) -> None:
    """The report, the slip and the DICOM results are written in every language."""
    for language in LANGUAGES:
        outputs = ("--pdf", "report.pdf", "--slip", "slip.pdf", "--dicom", language)
        bundle.run("report", FILM, "--language", language, "--name", "Test Образец", *outputs)
        use_language(language)
        assert (tr(DISCLAIMER) == DISCLAIMER) == (language == ENGLISH), f"{language} is not translated"
        assert " ".join(tr(DISCLAIMER).split()) in pdf_text("report.pdf"), language
        assert "Образец" in pdf_text("slip.pdf"), language
        results = [pydicom.dcmread(path) for path in Path(language).iterdir()]
        assert sorted("PixelData" in result for result in results) == [False, True], language
        assert language == ENGLISH or any(bundle.folder.rglob(f"qtbase_{language}*.qm")), language
    use_language(ENGLISH)


def check_fonts(bundle: Bundle) -> None:
    """Cyrillic, Arabic, Devanagari and Chinese names print without the machine's fonts."""
    settings = bundle.folder / "_internal" / "fonts" / "fonts.conf"
    settings.write_text(settings.read_text().replace("/etc/fonts/", "/no/fonts/"))
    name = " ".join(NAMES_BY_FONT.values())
    bundle.run("report", FILM, "--name", name, "--slip", "names.pdf")
    fonts = PdfReader("names.pdf").pages[0]["/Resources"]["/Font"].values()
    embedded = " ".join(font.get_object()["/BaseFont"] for font in fonts)
    assert all(font in embedded for font in NAMES_BY_FONT), embedded


def check_register(bundle: Bundle) -> None:
    """The register takes the lab's Excel and CSV, and writes its summary and an encrypted pack."""
    person_film("003").save_as("person.dcm", enforce_file_format=True)
    bundle.run("register", "add", "person.dcm")
    workbook = openpyxl.Workbook()
    workbook.active.append(["Patient ID", "Result"])
    workbook.active.append(["003", "MTB detected"])
    workbook.save("lab.xlsx")
    Path("lab.csv").write_text("Patient ID;Result;Note\n003;MTB detected;prélevé à côté\n", "cp1252")
    for sheet in ("lab.xlsx", "lab.csv"):
        bundle.run("register", "results", sheet)

    [summary] = bundle.run_json("register", "summary", "--pdf", "month.pdf", "--xlsx", "month.xlsx")
    assert summary["screened"] == summary["confirmed"] == 1, summary
    assert "Screened" in pdf_text("month.pdf")
    assert openpyxl.load_workbook("month.xlsx").active.max_row > 1

    Path("passphrase").write_text("a made-up passphrase")
    pack = ("pack", "--passphrase-file", "passphrase")
    other_laptop = str(Path("other-data").resolve())
    bundle.run("register", "export", *pack)
    bundle.run("register", "import", *pack, TBREADER_DATA=other_laptop)
    [film] = bundle.run_json("register", "list", TBREADER_DATA=other_laptop)
    assert (film["patient_id"], film["test"]) == ("003", "positive"), film


def check_evaluation(bundle: Bundle) -> None:
    """`evaluate` fits its classifiers and draws its plots."""
    rows = [f"{path},{number % 2}\n" for number, path in enumerate(sorted(Path("films").iterdir())[:10])]
    Path("labels.csv").write_text("file,tb\n" + "".join(rows))
    assert "forest" in bundle.run("evaluate", "labels.csv", "--plots", "plots")
    assert Path("plots/roc.png").stat().st_size > LEAST_PICTURE_BYTES


def check_window(bundle: Bundle) -> None:
    """The window opens in each workspace, and in each language."""
    openings = [(mode, ENGLISH) for mode in ("review", "teach")]
    openings += [("triage", language) for language in LANGUAGES]
    for mode, language in openings:
        bundle.set_preferences(language=language)
        picture = Path(f"{mode}-{language}.png")
        bundle.run("--demo", "--mode", mode, "--screenshot", picture.name)
        assert picture.stat().st_size > LEAST_PICTURE_BYTES


def check_receiving(bundle: Bundle) -> None:
    """The window takes a film by C-STORE."""
    with socket.create_server((LOOPBACK, 0)) as free:
        port = free.getsockname()[1]
    bundle.set_preferences(receiving=True, listen_port=port, senders=f"XRAY {LOOPBACK}")
    film = person_film("SENT")
    sender = AE("XRAY")
    sender.add_requested_context(film.SOPClassUID, uid.ExplicitVRLittleEndian)
    window = subprocess.Popen([bundle.program], env=bundle.environment(QT_QPA_PLATFORM="offscreen"))
    try:
        deadline = time.monotonic() + MOST_SECONDS
        while not (association := sender.associate(LOOPBACK, port, ae_title="TBREADER")).is_established:
            assert window.poll() is None and time.monotonic() < deadline, "the window does not listen"
            time.sleep(1)
        assert association.send_c_store(film).Status == 0
        association.release()
    finally:
        window.kill()
        window.wait()
    assert "SENT" in [film["patient_id"] for film in bundle.run_json("register", "list")]


def main() -> None:
    source = Path(sys.argv[1]).resolve() if sys.argv[1:] else ARCHIVE
    checks = [check_films, check_register, check_evaluation, check_window, check_receiving, check_languages]
    if sys.platform == "linux":
        checks.append(check_fonts)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        bundle = Bundle(source)
        write_films(Path("films"))
        for check in checks:
            check(bundle)
            print(f"Passed: {check.__doc__}", flush=True)
        print(f"Passed: {megabytes(bundle.folder):.0f} MB unpacked, from {source}.")


if __name__ == "__main__":
    main()
