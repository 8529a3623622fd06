"""Who is at the desk: their details, and one row of ticks for symptoms and risks."""

from functools import partial
from typing import cast

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QWidget

from tbreader.app.clinic import entering
from tbreader.app.clinic.desk import Desk
from tbreader.app.state import AppState
from tbreader.common.ages import INFANT_YEARS
from tbreader.common.language import mark, tr
from tbreader.gui.dialogs import LONGEST_NAME
from tbreader.gui.widgets import action, choice, column, label, row, set_property, tick
from tbreader.register.case import Case
from tbreader.register.people import DetailFields
from tbreader.register.records import Details, Tick

AGE_PAUSE_MS = 500  # so that "35" is not first taken for a child of 3
COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
TICK_TITLES = {
    Tick.COUGH: mark("Cough"),
    Tick.FEVER: mark("Fever"),
    Tick.NIGHT_SWEATS: mark("Night sweats"),
    Tick.WEIGHT_LOSS: mark("Weight loss"),
    Tick.HIV: mark("HIV"),
    Tick.CONTACT: mark("TB contact"),
    Tick.EARLIER_TB: mark("Earlier TB"),
}


def _age_text(case: Case) -> str:
    """In a form that `parse_age` reads back."""
    years = case.details.age if case.film.typed.age is None else case.film.typed.age
    if years is None or case.film.typed.age_unreadable:
        return ""
    if years < INFANT_YEARS:
        return f"{int(round(12 * years, 6))}/12"
    return f"{int(10 * years) / 10:g}"


class PersonForm(QWidget):
    """A field is stored when it is left, and a tick at once. What the film does not give stands out."""

    def __init__(self, state: AppState, desk: Desk) -> None:
        super().__init__()
        self._state, self._desk = state, desk
        self._film_id: str | None = None  # whose details the fields hold
        self._is_hidden = False
        self.patient_id, self.name, self.age, self.phone = (
            QLineEdit(maxLength=LONGEST_NAME) for _ in range(4)
        )
        self._texts = {"patient_id": self.patient_id, "name": self.name, "phone": self.phone}
        sexes = [("", ""), (tr("Female"), "F"), (tr("Male"), "M"), (tr("Other sex"), "O")]
        self.sex = choice(sexes, lambda: entering.type_details(desk, sex=self.sex.currentData()))
        self.sex.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.sex.installEventFilter(self)
        self.ticks = {
            kind: tick(tr(title), partial(entering.set_tick, desk, kind))
            for kind, title in TICK_TITLES.items()
        }
        self._age_pause = QTimer(self, interval=AGE_PAUSE_MS, singleShot=True)
        self._age_pause.timeout.connect(self._store_age)
        self.age.textEdited.connect(lambda: self._age_pause.start())
        for field in (*self._texts.values(), self.age):
            field.editingFinished.connect(self.store)
            field.returnPressed.connect(self.focusNextChild)
        for number, box in enumerate(self.ticks.values(), 1):
            box.setProperty("role", "large")
            box.setToolTip(action(self, box.text(), box.click, f"Alt+{number}").toolTip())
        ticks = row(*self.ticks.values(), None)
        ticks.setSpacing(16)
        layout = column(self._grid(), ticks, margin=6)
        layout.setSpacing(8)
        self.setLayout(layout)
        desk.leaving.connect(self.store)
        desk.changed.connect(self._update)
        state.preferences_changed.connect(self._update)
        self._update()

    def store(self) -> None:
        """Stores whatever has been typed and not stored yet."""
        typed = {name: field.text() for name, field in self._texts.items() if field.isModified()}
        for field in self._texts.values():
            field.setModified(False)
        if typed:
            entering.type_details(self._desk, **cast(DetailFields, typed))
        self._store_age()

    def focus_first_gap(self) -> None:
        """Goes to the first detail that is missing, or else to the ticks."""
        gaps = [field for field in self._needed() if field.property("missing")]
        (gaps[0] if gaps else self.ticks[Tick.COUGH]).setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A letter typed for the sex must not be taken for one of the viewer's keys."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(event.text().isalpha() and not event.modifiers() & COMMAND_KEYS)
        return False

    def _needed(self) -> tuple[QLineEdit | QComboBox, ...]:
        return self.patient_id, self.name, self.sex, self.age

    def _grid(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setVerticalSpacing(1)
        fields = (
            (tr("Patient ID"), self.patient_id, 3),
            (tr("Name"), self.name, 7),
            (tr("Sex"), self.sex, 2),
            (tr("Age, or year of birth"), self.age, 3),
            (tr("Phone"), self.phone, 3),
        )
        for position, (title, field, share) in enumerate(fields):
            field.setProperty("role", "large")
            field.setAccessibleName(title)
            grid.addWidget(label(title, "muted", wrap=False), 0, position)
            grid.addWidget(field, 1, position)
            grid.setColumnStretch(position, share)
        return grid

    def _store_age(self) -> None:
        self._age_pause.stop()
        if self.age.isModified():
            self.age.setModified(False)
            entering.type_age(self._desk, self.age.text())

    def _update(self) -> None:
        desk = self._desk
        case = desk.visit.case if desk.visit else None
        self._follow_hiding()
        self.setEnabled(case is not None or (desk.film_id is not None and desk.trouble is None))
        film_id = case.film.id if case else None
        if film_id != self._film_id:
            self._film_id = film_id
            for field in (*self._texts.values(), self.age):
                field.setText("")
        elif not desk.is_current:
            return  # the fields are ahead of the register
        self._fill(case)
        self._mark_gaps(case)

    def _follow_hiding(self) -> None:
        hide = self._state.preferences.hide_identity
        if hide == self._is_hidden:
            return
        self.store()
        self._is_hidden = hide
        for field in self._texts.values():
            field.setEnabled(not hide)
            field.setText("")

    def _fill(self, case: Case | None) -> None:
        """Leaves alone what is being typed, and an age that has to be mended."""
        details = case.details if case else Details()
        texts = (
            {} if self._is_hidden else {field: getattr(details, name) for name, field in self._texts.items()}
        )
        is_age_in_hand = self.age.hasFocus() or details.age_unreadable
        if case and not (is_age_in_hand and self.age.text()):
            texts[self.age] = _age_text(case)
        for field, text in texts.items():
            if not field.isModified() and field.text() != text:
                field.setText(text)
                field.setCursorPosition(len(text) if field.hasFocus() else 0)
        self.sex.setCurrentIndex(max(self.sex.findData(details.sex), 0))
        for kind, box in self.ticks.items():
            box.setChecked(case is not None and kind in case.ticks)

    def _mark_gaps(self, case: Case | None) -> None:
        details = case.details if case else Details()
        has_age = details.age is not None and not details.age_unreadable
        given = (details.patient_id, details.name, details.sex, has_age)
        for needed, is_given in zip(self._needed(), given, strict=True):
            set_property(needed, "missing", case is not None and needed.isEnabled() and not is_given)
        hint = tr("Please ask") if case else ""
        self.age.setPlaceholderText(hint)
        for field in self._texts.values():
            field.setPlaceholderText(tr("Hidden") if self._is_hidden else hint)
