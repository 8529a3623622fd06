"""Whose film it is, the answer, and what other readers said."""

from PySide6.QtWidgets import QWidget

from tbreader.app.review import wording
from tbreader.app.review.open_film import OpenFilm
from tbreader.app.review.session import ReviewSession
from tbreader.common.language import tr
from tbreader.gui import theme
from tbreader.gui.review.dialogs import SettleDialog
from tbreader.gui.widgets import button, column, label, say
from tbreader.reports import words
from tbreader.reports.lines import settlement_words

CHIP = "background: {colour}; color: white; font-size: 14px; font-weight: 600; padding: 4px 7px"


class ResultHeader(QWidget):
    """It shows the report's answer, and works nothing out."""

    def __init__(self, session: ReviewSession) -> None:
        super().__init__()
        self._session = session
        self.title, self.particulars = label(role="heading"), label(role="muted")
        self.verdict, self.score = label(), label()
        layout = column(self.title, self.particulars, self.verdict, self.score)
        layout.setSpacing(3)
        self.setLayout(layout)
        session.changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        film = self._session.current
        report = film.report if film and film.assessment else None
        say(self.title, film.title if film else "")
        say(self.particulars, film.particulars if film else "")
        self.verdict.setText(words.joined(wording.headline(film), report.answer.sentence() if report else ""))
        style = CHIP.format(colour=theme.VERDICT_COLOURS[report.answer.verdict] if report else theme.RAISED)
        if style != self.verdict.styleSheet():
            self.verdict.setStyleSheet(style)
        say(self.score, words.score_words(report.assessment) if report else "")


class ResultNotes(QWidget):
    """The answer's reasons and doubts, and the other reads. They can be long, so they scroll."""

    def __init__(self, session: ReviewSession) -> None:
        super().__init__()
        self._session = session
        self.notes, self.reads = label(role="caution"), label()
        self.settle = button(tr("Settle the disagreement…"), self._settle)
        self.setLayout(column(self.notes, self.reads, self.settle))
        session.changed.connect(self._update)
        self._update()

    def _settle(self) -> None:
        if film := self._session.current:
            SettleDialog(self, self._session.reading, film).exec()

    def _update(self) -> None:
        film = self._session.current
        notes, reads = (_notes(film), _reads(film)) if film else ("", "")
        say(self.notes, notes)
        say(self.reads, reads)
        self.settle.setVisible(film is not None and film.is_disputed)
        self.setVisible(bool(notes or reads))


def _notes(film: OpenFilm) -> str:
    report = film.report if film.assessment else None
    notes = [note.words() for note in (*film.warnings, *(report.notes if report else ()))]
    notes.append(words.correction_words(report.assessment) if report else "")
    return " ".join(note for note in dict.fromkeys(notes) if note)


def _reads(film: OpenFilm) -> str:
    lines = [wording.read_words(read, film.hide_identity) for read in film.other_reads]
    lines.append(settlement_words(film.report.settlement) if film.report else "")
    return "\n".join(line for line in lines if line)
