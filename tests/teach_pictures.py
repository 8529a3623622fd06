"""Retakes the pictures in docs/teach.md: `python tests/teach_pictures.py`. Not a test."""

import os
import tempfile

from PySide6.QtTest import QTest
from trainer import click, sit_quiz, turn_to
from triage_pictures import save

from tbreader.app.teach.case_set import Call
from tbreader.gui.launch import Launcher
from tbreader.gui.teach.film_page import FilmPage
from tbreader.gui.teach.quiz_page import QuizPage
from tbreader.gui.teach.ring_page import RingPage
from tbreader.gui.teach.threshold_page import ThresholdPage

LAYOUT_MS = 100


def take_pictures():
    window = Launcher("teach").window

    def take(name):
        QTest.qWait(LAYOUT_MS)
        save(window, name)

    click(turn_to(window, ThresholdPage).guide.show_me)
    take("teach-threshold.png")
    guide = turn_to(window, RingPage).guide
    guide.lesson.go_to(2)
    click(guide.show_me)
    take("teach-rings.png")
    page = turn_to(window, QuizPage)
    sit_quiz(page, "Amina Example")
    sit_quiz(page, "Joseph Sample", lambda case: len(case.lesions) > 1, Call.OTHER)
    page.results.missed.selectRow(0)
    take("teach-quiz.png")
    turn_to(window, FilmPage)
    take("teach.png")
    window.shut_down()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TBREADER_DATA"] = f"{scratch}/data"
        take_pictures()
