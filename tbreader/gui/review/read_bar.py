"""The row under the film: the reader's label, a note, and undo."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from tbreader.app.review.drafting import IMPRESSION_OF_LABEL
from tbreader.app.review.session import ReviewSession
from tbreader.common.language import mark, tr
from tbreader.gui.review.text_boxes import NoteBox
from tbreader.gui.widgets import action, row, tool
from tbreader.register.reads import Impression

ANSWERS = {
    Impression.NORMAL: mark("Normal"),
    Impression.ACTIVE_TB: mark("TB"),
    Impression.OTHER: mark("Other"),
    Impression.HEALED_TB: mark("Healed TB"),
}
NARROWEST_NOTE = 70


class ReadBar(QWidget):
    """`amend` is called in place of a change to a signed read."""

    def __init__(self, session: ReviewSession, amend: Callable[[Impression], object]) -> None:
        super().__init__()
        self._session, self._amend = session, amend
        self.answers = {
            impression: action(self, f"{key}  {tr(text)}", partial(self._answer, impression), str(key), False)
            for key, (impression, text) in enumerate(ANSWERS.items(), 1)
        }
        for switch in self.answers.values():
            switch.setAutoRepeat(False)  # a key that is held down must not label film after film
        self.note = NoteBox(tr("Note (N)"), self._type)
        self.note.setMinimumWidth(NARROWEST_NOTE)
        self.undo = action(self, tr("Undo"), session.undo, "Ctrl+Z")
        action(self, tr("Write a note"), self.note.setFocus, "N")
        self.setLayout(
            row(*map(tool, self.answers.values()), self.note, tool(self.undo), margin=4, grow=self.note)
        )
        session.changed.connect(self._update)
        self._update()

    def _answer(self, impression: Impression) -> None:
        film = self._session.current
        if film and film.read.signed:
            self._amend(impression)
        else:
            self._session.answer(impression)
        self._update()

    def _type(self, text: str) -> None:
        if film := self._session.current:
            self._session.reading.type(film, "note", text)
            self.undo.setEnabled(True)

    def _update(self) -> None:
        film = self._session.current
        read = self._session.reading.read_of(film) if film else None
        chosen = (read.impression or IMPRESSION_OF_LABEL[read.label]) if read and read.label else None
        for impression, switch in self.answers.items():
            switch.setEnabled(film is not None)
            switch.setChecked(impression is chosen)
        may_see = film is not None and not film.hide_identity  # a note may name the patient
        self.note.show_text(read.note if read and may_see else "")
        self.note.setEnabled(may_see and read is not None and not read.signed)
        self.undo.setEnabled(self._session.reading.can_undo or self._session.reading.has_unsaved_text)
