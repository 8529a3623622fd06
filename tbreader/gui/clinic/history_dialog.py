"""A person's films and care, and the ways to put them right: remove, split, merge and delete."""

from functools import partial

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QListWidget, QWidget

from tbreader.app.clinic import entering
from tbreader.app.clinic.desk import Desk
from tbreader.app.clinic.rows import person_row
from tbreader.app.refreshing import Refresher
from tbreader.app.state import AppState
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.gui.clinic.list_panel import PeopleList
from tbreader.gui.dialogs import FormDialog, confirmed
from tbreader.gui.widgets import button, column, label, row, say
from tbreader.register.care import Care
from tbreader.register.case import Case
from tbreader.register.records import FilmRecord
from tbreader.register.summary import FilmSummary
from tbreader.reports import words

SIZE = (720, 380)
MATCHES_SHOWN = 50


class MergeDialog(FormDialog):
    """Finds the other record of this same person."""

    def __init__(self, parent: QWidget, state: AppState, desk: Desk, case: Case) -> None:
        super().__init__(parent, tr("Join with another record"))
        self._state, self._desk, self._case = state, desk, case
        self.search = QLineEdit(placeholderText=tr("Find by name or ID"))
        self.people = PeopleList()
        self._refresher = Refresher(state.tasks, self._show, partial(say, self.problem))
        self.search.textChanged.connect(self._find)
        self.finished.connect(lambda: self._refresher.cancel())
        self.lay_out(label(tr("Choose the other record of this same person.")), self.search, self.people)

    def submit(self) -> None:
        if self.people.film_id is None:
            raise InputError(tr("Choose the other record of this same person."))
        entering.merge(self._desk, self._case, self.people.film_id)

    def _find(self, text: str) -> None:
        self._refresher.request(partial(self._desk.register.lists.search, text, MATCHES_SHOWN))

    def _show(self, found: list[FilmSummary]) -> None:
        others = [film for film in found if film.person != self._case.person.id]
        self.people.show_rows([person_row(film, self._state.preferences) for film in others], None)


class HistoryDialog(QDialog):
    """Each of its buttons does one thing and closes it."""

    def __init__(self, parent: QWidget, state: AppState, desk: Desk, case: Case, who: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("History"))
        self.resize(*SIZE)
        self._state, self._desk, self._case = state, desk, case
        self._entries = [entry for _, entry in case.person.timeline()]
        self.entries = QListWidget()
        self.entries.addItems([self._described(entry) for entry in self._entries])
        self.open_film = button(tr("Open this film"), self._open)
        self.split = button(tr("This film is someone else's"), self._split)
        self.remove = button(tr("Remove this entry"), self._remove)
        self.merge = button(tr("Join with another record…"), self._merge)
        self.delete = button(tr("Delete this person…"), self._delete)
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.reject)
        self.open_film.setDefault(True)
        of_entry = row(self.open_film, self.split, self.remove, None)
        of_person = row(self.merge, self.delete, None, close)
        self.setLayout(column(label(who, "heading"), self.entries, of_entry, of_person, margin=14))
        self.entries.currentRowChanged.connect(self._update_buttons)
        self.entries.itemDoubleClicked.connect(lambda: self.open_film.click())
        self.entries.setCurrentRow(self._entries.index(case.film))

    @property
    def _entry(self) -> FilmRecord | Care:
        return self._entries[self.entries.currentRow()]

    def _described(self, entry: FilmRecord | Care) -> str:
        if not isinstance(entry, FilmRecord):
            return words.joined(words.date_words(entry.day), words.care_words(entry))
        is_blind = self._state.preferences.blind
        verdict = "" if is_blind else self._case.person.case(entry.id).answer.headline()
        arrived = tr("arrived {time}").format(time=words.time_words(entry.arrived))
        return words.joined(words.date_words(entry.day), tr("X-ray"), verdict, arrived)

    def _update_buttons(self) -> None:
        is_film = isinstance(self._entry, FilmRecord)
        self.open_film.setEnabled(is_film)
        self.split.setEnabled(is_film and len(self._case.person.films) > 1)
        self.remove.setEnabled(not is_film)

    def _open(self) -> None:
        if isinstance(self._entry, FilmRecord):
            self._desk.select(self._entry.id, self._desk.register)
            self.accept()

    def _split(self) -> None:
        question = tr("Give this film a record of its own? What was entered with it goes with it.")
        if isinstance(self._entry, FilmRecord) and confirmed(self, question):
            entering.split_off(self._desk, self._entry.id)
            self.accept()

    def _remove(self) -> None:
        question = tr("Remove this entry? {entry}").format(entry=self._described(self._entry))
        if not isinstance(self._entry, FilmRecord) and confirmed(self, question):
            entering.remove_care(self._desk, self._case, self._entry)
            self.accept()

    def _merge(self) -> None:
        if MergeDialog(self, self._state, self._desk, self._case).exec():
            self.accept()

    def _delete(self) -> None:
        question = tr(
            "Delete this person, with their films, reads and results? They also go from the backups, and "
            "from each laptop that imports a pack from this one. This cannot be undone."
        )
        if confirmed(self, question):
            entering.delete_person(self._desk, self._case)
            self.accept()
