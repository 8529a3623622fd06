"""Clinic staff, one film, no radiologist."""

from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit, QWidget

from tbreader.gui.exports import Exports
from tbreader.gui.film.viewer import Viewer
from tbreader.gui.panels.answer import Answer
from tbreader.gui.session import Session
from tbreader.gui.widgets import action, button, column, label, panel, row, scrolling
from tbreader.gui.wording import WORDS
from tbreader.records.reads import Typed
from tbreader.records.worklist import Entry

PANEL_WIDTH = 470


class Triage(QWidget):
    def __init__(self, session: Session, exports: Exports) -> None:
        super().__init__()
        self._session = session
        self._seen: set[Entry | None] = set()
        self._editing: tuple[Entry | None, str] = (None, "")  # whose fields these are
        self.viewer, self.answer = Viewer(session, simple=True), Answer(session, large=True)
        self._who, self._particulars = label(), label(role="muted")
        self._who.setStyleSheet("font-size: 20px; font-weight: 600")
        self.name = QLineEdit(placeholderText=self.tr("Type the patient's name"), maxLength=120)
        self.age = QLineEdit(placeholderText=self.tr("Age in years"))
        self.age.setValidator(QRegularExpressionValidator("1?[0-9]{0,2}", self))
        self.age.setFixedWidth(110)
        for field in (self.name, self.age):
            field.editingFinished.connect(self._store)
        self.age.textEdited.connect(lambda: self._store())  # a child's film must not stay cleared
        self._outputs = [
            button(self.tr("Print"), exports.print_report, "large"),
            button(self.tr("Save PDF"), exports.save_report, "large"),
        ]
        self.previous = button(self.tr("Back"), lambda: session.step(-1), "large")
        self.next = button("", self._show_next, "large")
        action(self, self.tr("Next film"), self.next.click, "PgDown")
        action(self, self.tr("Back"), self.previous.click, "PgUp")
        text = column(self._who, self._particulars, row(self.name, self.age), self.answer, None)
        text.setSpacing(9)
        side = column(
            scrolling(panel(text)),
            row(*self._outputs),
            row(self.previous, self.next, grow=self.next),
            margin=14,
        )
        self.setLayout(row(self.viewer, panel(side, PANEL_WIDTH)))
        session.listed.connect(self._update_queue)

    def _store(self) -> None:
        entry, key = self._editing
        if entry and entry.key == key:
            name = self.name.text().strip() if self.name.isEnabled() else entry.typed.name
            self._session.ledger.type_identity(
                entry, Typed(name, float(self.age.text()) if self.age.text() else None)
            )

    def refresh(self) -> None:
        session, entry = self._session, self._session.current
        session.order = session.entries
        self._seen.add(entry)
        hide, ready = session.preferences.hide_identity, session.opened(entry).finished
        editing = (entry, entry.key if entry else "")
        if (
            editing != self._editing
            or self.name.isEnabled() == hide
            or not (self.name.hasFocus() or self.age.hasFocus())
        ):
            if self.name.isModified() or self.age.isModified():
                self.name.setModified(False)
                self.age.setModified(False)
                self._store()
            self._editing, typed = editing, entry.typed if entry else Typed()
            self.name.setText("" if hide else typed.name)
            self.age.setText("" if typed.age is None else f"{typed.age:.0f}")
        self.name.setEnabled(bool(entry and entry.key) and not hide)
        self.age.setEnabled(bool(entry and entry.key))
        self._who.setText(entry.title(hide) if entry else "")
        self._particulars.setText(WORDS.particulars(entry, hide) if entry and ready else "")
        for output in self._outputs:
            output.setEnabled(ready)
        self.viewer.refresh()
        self.answer.refresh()
        self._update_queue()

    def _queue(self) -> list[Entry]:
        """Films not yet seen here, wherever they lie in the list, so that none is passed over."""
        return [entry for entry in self._session.entries if entry not in self._seen]

    def _show_next(self) -> None:
        self._session.select((self._queue() or self._session.following())[0])

    def _update_queue(self) -> None:
        waiting, later = len(self._queue()), bool(self._session.following())
        text = self.tr("Next film") if later else self.tr("No film is waiting")
        self.next.setText(self.tr("Next film ({0} waiting)").format(waiting) if waiting else text)
        self.next.setEnabled(bool(waiting) or later)
        self.previous.setEnabled(bool(self._session.current and self._session.following(-1)))
