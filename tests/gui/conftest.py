import cv2
import pytest
from writing import write_dicom

from tbreader.gui.application import application
from tbreader.gui.window import Window


@pytest.fixture
def open_window(qtbot):
    application()
    windows = []

    def opener(mode, *paths):
        window = Window(mode)
        windows.append(window)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        if paths:
            window.session.open(paths)
            settle(window)
        return window

    def settle(window):
        session = window.session
        qtbot.waitUntil(
            lambda: session.opened(session.current).finished and not session.loader.waiting, timeout=60_000
        )
        qtbot.wait(300)

    opener.settle = settle
    yield opener
    for window in windows:
        window.session.records.unsaved.clear()
        window.close()
        window.deleteLater()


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
