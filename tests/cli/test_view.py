import os
import subprocess
import sys

import cv2
import pytest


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
