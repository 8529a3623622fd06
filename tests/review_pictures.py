"""Retakes the pictures in docs/review.md: `python tests/review_pictures.py`. Not a test.

Every film is the demo film or a simulation of it, under a made-up name.
"""

import os
import tempfile
from datetime import date
from pathlib import Path

import numpy as np
from nurse import Nurse, wait_until
from PySide6.QtTest import QTest
from triage_pictures import PEOPLE, save
from writing import write_dicom

from tbreader.app.demo import demo_path
from tbreader.app.teach.specimens import TEACHING_CASES, teaching_case
from tbreader.app.viewing.measurements import Measure
from tbreader.films.reading import read_film
from tbreader.gui.launch import Launcher
from tbreader.register.care import LabResult, Result

LAYOUT_MS = 1000
KEYWORDS = ("PatientName", "PatientID", "PatientBirthDate", "PatientSex")
HEART_AND_CHEST = np.array([[0.45, 0.62], [0.82, 0.72], [0.07, 0.76], [0.91, 0.76]])  # shares of the film


def write_films(folder):
    """Four people with painted cavities. The last also has an earlier film, without any."""
    folder.mkdir()
    for number, (title, person) in enumerate(zip(TEACHING_CASES, PEOPLE, strict=False)):
        who = dict(zip(KEYWORDS, person, strict=True))
        write_dicom(folder / f"{number}.dcm", teaching_case(title).film.pixels, StudyDate="20260304", **who)
    write_dicom(folder / "earlier.dcm", read_film(demo_path()).pixels, StudyDate="20250610", **who)


def take_pictures(folder):
    write_films(folder)
    window = Launcher("review").window
    window.state.set_preferences(reader="Dr Example", reader_confirmed=True)
    window.activateWindow()
    reader, review = Nurse(window), window.workspace
    session, view = review.session, review.viewer.view

    def show(name):
        session.select(next(entry for entry in session.worklist.rows if entry.file_name == name))
        reader.settle()

    window.open_paths([folder])
    wait_until(lambda: not review.is_busy() and not window.state.loader.waiting)
    show("earlier.dcm")
    reader.press("3")
    show("0.dcm")
    reader.press("Ctrl+Return")
    show("3.dcm")
    view.measurements.show([Measure("ctr", HEART_AND_CHEST * view.film.size)])
    view.measured.emit()
    reader.press("]", "Y", "]")
    QTest.qWait(LAYOUT_MS)
    save(window, "review.png")
    result = LabResult(date(2026, 3, 6), Result.POSITIVE, "Xpert Ultra")
    window.state.register.care.add(session.current.case.person.id, result)
    reader.press("Del", "Ctrl+Return", "T", "E")
    QTest.qWait(LAYOUT_MS)
    save(window, "review-person.png")
    window.close()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TBREADER_DATA"] = f"{scratch}/data"
        take_pictures(Path(scratch, "films"))
