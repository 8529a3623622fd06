"""Adding to a signed report, and settling a disagreement."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from tbreader.app.review import wording
from tbreader.app.review.open_film import OpenFilm
from tbreader.app.review.reading import Reading
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.gui.dialogs import FormDialog
from tbreader.gui.widgets import choice, label
from tbreader.register.reads import Impression, Label
from tbreader.reports.words import impression_words, label_words


class AddendumDialog(FormDialog):
    """The signed report stays as it is."""

    def __init__(
        self, parent: QWidget, reading: Reading, film: OpenFilm, impression: Impression | None
    ) -> None:
        super().__init__(parent, tr("Addendum"))
        self._reading, self._film = reading, film
        self._impressions = [None, *Impression]
        options = [(impression_words(one) if one else tr("Unchanged"), None) for one in self._impressions]
        self.impression = choice(options, lambda: None)
        is_new = impression is not film.read.impression
        self.impression.setCurrentIndex(self._impressions.index(impression if is_new else None))
        self.text = QPlainTextEdit(tabChangesFocus=True)
        question = label(
            tr("This report is signed, so a change is added to it with the time. What has changed?")
        )
        self.lay_out(
            label(film.title, "heading"), question, self.text, label(tr("Impression")), self.impression
        )
        self.text.setFocus()

    def submit(self) -> None:
        text = self.text.toPlainText().strip()
        if not text:
            raise InputError(tr("Say in the addendum what has changed."))
        if not self._reading.add_addendum(
            self._film, text, self._impressions[self.impression.currentIndex()]
        ):
            raise InputError(self._reading.saving.problem)


class SettleDialog(FormDialog):
    """The reads stay as they are, and the settled label gives the answer."""

    def __init__(self, parent: QWidget, reading: Reading, film: OpenFilm) -> None:
        super().__init__(parent, tr("Settle the disagreement"))
        self._reading, self._film = reading, film
        self.label = choice([(label_words(one), None) for one in Label], lambda: None)
        self.label.setPlaceholderText(tr("Choose the label that stands"))
        self.label.setCurrentIndex(-1)
        self.note = QPlainTextEdit(tabChangesFocus=True, placeholderText=tr("Why"))
        reads = film.report.reads if film.report else ()
        calls = label("\n".join(wording.read_words(read, film.hide_identity) for read in reads))
        self.lay_out(label(film.title, "heading"), calls, self.label, self.note)
        self.label.setFocus()

    def submit(self) -> None:
        if self.label.currentIndex() < 0:
            raise InputError(tr("Choose the label that stands"))
        chosen = list(Label)[self.label.currentIndex()]
        if not self._reading.settle(self._film, chosen, self.note.toPlainText()):
            raise InputError(self._reading.saving.problem)
