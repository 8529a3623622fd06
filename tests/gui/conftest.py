import gc

import cv2
import pytest
from writing import write_dicom

from tbreader.gui.application import application, speak
from tbreader.gui.window import Window

PATIENCE_MS = 120_000


@pytest.fixture
def open_window(qtbot):
    """Opens real windows. `open_window.settle(window)` waits until one has nothing left to do."""
    application()
    windows = []

    def opener(mode=None, *paths):
        window = Window(mode)
        windows.append(window)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        window.open_paths(list(paths))
        settle(window)
        return window

    def settle(window):
        idle_checks = 0

        def stays_idle():
            nonlocal idle_checks
            is_busy = window.workspace.is_busy() or window.state.loader.waiting
            idle_checks = 0 if is_busy else idle_checks + 1
            return idle_checks > 10

        qtbot.waitUntil(stays_idle, timeout=PATIENCE_MS)

    opener.settle = settle
    gc.disable()  # as in the program: a worker's thread must not free Qt objects
    yield opener
    for window in windows:
        window.shut_down()
        window.hide()
        window.deleteLater()
    gc.enable()
    gc.collect()
    speak("en")


@pytest.fixture
def films(chest, tmp_path):
    """A patient's film, their earlier one, and a file that is refused."""
    folder = tmp_path / "films"
    folder.mkdir()
    patient = {"PatientName": "Secret^Sam", "PatientID": "77", "PatientBirthDate": "19800101"}
    write_dicom(folder / "a.dcm", chest, StudyDate="20260101", PixelSpacing=[0.6, 0.6], **patient)
    write_dicom(folder / "b.dcm", cv2.GaussianBlur(chest, (0, 0), 2), StudyDate="20250101", **patient)
    (folder / "c.dcm").write_text("not a film")
    return folder
