"""Works the real window with the keyboard, as clinic staff would."""

import time

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

PATIENCE_SECONDS = 60
GLANCE_MS = 10


def wait_until(condition):
    """Runs the event loop meanwhile."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        loop = QEventLoop()
        QTimer.singleShot(GLANCE_MS, loop.quit)
        loop.exec()


def type_text(text):
    QTest.keyClicks(QApplication.focusWidget(), text)


def press(*keys):
    for key in keys:
        chord = QKeySequence(key)[0]
        target = QApplication.focusWidget() or QApplication.activeWindow()
        QTest.keyClick(target, chord.key(), chord.keyboardModifiers())


def choosing(path):
    """A reply to a file dialog."""

    def reply(dialog):
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return reply


def typing(*texts):
    """A reply to a dialog: a text for each field, then Enter."""

    def reply(dialog):
        for position, text in enumerate(texts):
            if position:
                press("Tab")
            type_text(text)
        press("Return")

    return reply


class Nurse:
    def __init__(self, window):
        self.window = window

    @property
    def triage(self):
        return self.window.workspace

    @property
    def sentence(self):
        return self.triage.answer.step.text()

    def settle(self):
        wait_until(lambda: not self.window.workspace.is_busy())

    def press(self, *keys):
        for key in keys:
            press(key)
            self.settle()

    def wait_for_answer(self, patient_id):
        triage = self.triage
        wait_until(lambda: triage.form.patient_id.text() == patient_id and triage.buttons.done.isEnabled())
        self.settle()

    def find(self, text):
        self.press("Ctrl+F")
        type_text(text)
        self.settle()
        self.press("Return")

    def menu(self, title, *replies):
        (item,) = (action for action in self.window.findChildren(QAction) if action.text() == title)
        self.with_dialogs(item.trigger, *replies)

    def with_dialogs(self, start, *replies):
        """Calls `start`, and gives each dialog that then opens to the next of `replies`."""
        waiting, answered, failures = list(replies), [], []

        def look():
            dialog = QApplication.activeModalWidget()
            if dialog is None or dialog in answered:
                return
            answered.append(dialog)
            QTimer.singleShot(0, lambda: reply_to(dialog))

        def reply_to(dialog):
            try:
                reply = waiting.pop(0)
                dialog.activateWindow()
                wait_until(dialog.isActiveWindow)
                reply(dialog)
            except Exception as error:
                failures.append(error)
                dialog.reject()

        timer = QTimer(interval=GLANCE_MS)
        timer.timeout.connect(look)
        timer.start()
        start()
        wait_until(lambda: failures or not (waiting or QApplication.activeModalWidget()))
        timer.stop()
        if failures:
            raise failures[0]
        self.window.activateWindow()
        wait_until(self.window.isActiveWindow)
        self.settle()
