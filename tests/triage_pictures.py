"""Retakes the pictures in docs/triage.md: `python tests/triage_pictures.py`. Not a test.

Every film is the demo film, under a made-up name.
"""

import os
import tempfile
from datetime import date
from pathlib import Path

from nurse import Nurse, press, type_text, wait_until
from PySide6.QtGui import QPainter
from writing import write_dicom

from tbreader.app.demo import demo_path
from tbreader.films.reading import read_film
from tbreader.gui.launch import Launcher

IMAGES = Path(__file__).parents[1] / "docs" / "images"
PEOPLE = (
    ("Example^Amina", "0141", "19790304", "F"),
    ("Sample^Joseph", "0142", "19661121", "M"),
    ("Madeup^Rosa", "0143", "19880715", "F"),
    ("Testperson^Ivan", "0144", "19920130", "M"),
    ("Sample^Joseph", "0145", "", "M"),
)


def write_films(folder):
    pixels = read_film(demo_path()).pixels
    keywords = ("PatientName", "PatientID", "PatientBirthDate", "PatientSex")
    return [
        write_dicom(
            folder / f"{number}.dcm",
            pixels,
            StudyDate=f"{date.today():%Y%m%d}",
            **dict(zip(keywords, person, strict=True)),
        )
        for number, person in enumerate(PEOPLE)
    ]


def save(window, name, dialog=None):
    picture = window.grab()
    if dialog:
        with QPainter(picture) as painter:
            place = dialog.rect()
            place.moveCenter(window.rect().center())
            painter.drawPixmap(place, dialog.grab())
            painter.setPen("white")
            painter.drawRect(place)
    assert picture.save(str(IMAGES / name))


def take_pictures(folder):
    window = Launcher("triage").window
    window.state.set_preferences(reader="Nurse Example", reader_confirmed=True)
    window.activateWindow()
    nurse = Nurse(window)
    window.open_paths(write_films(folder))
    nurse.wait_for_answer("0141")
    wait_until(lambda: all(row.score for row in nurse.triage.lists.waiting))
    nurse.press("F5", "Ctrl+Return", "PgDown")
    nurse.wait_for_answer("0143")
    nurse.press("Alt+1", "Alt+3")
    save(window, "triage.png")
    nurse.press("PgDown", "PgDown")
    save(window, "triage-question.png")

    def enter_result(dialog):
        for text in ("P", "N", "Xpert Ultra"):
            type_text(text)
            press("Tab")
        save(window, "triage-result.png", dialog)
        dialog.reject()

    nurse.press("F4", "F4", "PgDown")
    nurse.with_dialogs(lambda: press("F6"), enter_result)
    window.close()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TBREADER_DATA"] = f"{scratch}/data"
        take_pictures(Path(scratch))
