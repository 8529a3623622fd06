import os
import subprocess
import sys

import cv2
import pytest
from pypdf import PdfReader

from tbreader.cli.main import main


def report(film, path, *options):
    status = main(["report", str(film), "--pdf", str(path), *options])
    (page,) = PdfReader(path).pages
    return status, " ".join(page.extract_text().split()), page


@pytest.mark.usefixtures("qapp")
class TestReport:
    def test_it_has_the_identity_answer_film_and_model(self, png, plain, tmp_path):
        status, text, page = report(png, tmp_path / "r.pdf", "--name", "<b>A & B</b>")
        assert status == 0 and len(page.images) == 1
        for expected in (
            "<b>A & B</b>",
            "Abnormal",
            str(plain["score"]),
            str(plain["threshold"]),
            plain["model"],
        ):
            assert expected in text

    def test_a_negative_states_its_limits(self, png, flags_nothing, tmp_path):
        text = report(png, tmp_path / "r.pdf")[1]
        assert "No signs of TB seen" in text and "Other diseases were not checked" in text and "HIV" in text

    def test_identity_can_be_left_out(self, png, tmp_path):
        _, text, page = report(png, tmp_path / "r.pdf", "--name", "Secret", "--hide-identity")
        assert "Secret" not in text and png.name not in text
        assert max(page.images[0].image.getpixel((8, 8))) < 5

    def test_an_unreadable_film_says_so(self, tmp_path):
        status, text, _ = report(tmp_path / "gone.png", tmp_path / "r.pdf")
        assert status == 1 and "Cannot read" in text and "not found" in text


@pytest.mark.parametrize(
    "words", [["--demo"], ["view", "--demo", "--mode", "triage"], ["view", "--demo", "--mode", "teach"]]
)
def test_screenshot_without_a_display(words, tmp_path):
    bare = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    done = subprocess.run(
        [sys.executable, "-m", "tbreader", *words, "--screenshot", tmp_path / "s.png"],
        env=bare,
        timeout=120,
        capture_output=True,
    )
    assert done.returncode == 0 and b"Traceback" not in done.stderr
    image = cv2.imread(str(tmp_path / "s.png"))
    assert image.shape[:2] == (728, 1366) and image[150:600, 400:700].mean() > 60
