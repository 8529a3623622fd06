"""An earlier film beside the present one, with linked zoom."""

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QWidget

from tbreader.gui.film.view import FilmView
from tbreader.gui.session import Session
from tbreader.gui.widgets import action, column, file_to_open, label
from tbreader.gui.wording import WORDS
from tbreader.records.worklist import Entry, earlier_film


class Comparison(QWidget):
    def __init__(self, session: Session, present: FilmView) -> None:
        super().__init__()
        self._session, self._linking = session, False
        self.view, self.caption = FilmView(), label()
        self.earlier = action(self, self.tr("Earlier film"), self._toggle, "E", checked=False)
        self.switches = [self.earlier, action(self, self.tr("Compare…"), self._pick, "Shift+E")]
        for switch in self.switches:  # they work while this is hidden, so the workspace owns them
            self.removeAction(switch)
        self.setLayout(column(self.view, self.caption, grow=self.view))
        self.hide()
        present.box.sigRangeChanged.connect(lambda: self._link(present, self.view))
        self.view.box.sigRangeChanged.connect(lambda: self._link(self.view, present))
        session.listed.connect(self._update_offer)

    def _link(self, moved: FilmView, other: FilmView) -> None:
        if self.isVisible() and not self._linking and not (moved.fitted and other.fitted):
            self._linking, other.fitted = True, moved.fitted
            seen = moved.box.viewRect()
            other.box.setRange(QRectF(seen.left(), seen.center().y() - 0.5, seen.width(), 1), padding=0)
            self._linking = False

    def _offered(self) -> Entry | None:
        return earlier_film(self._session.current, self._session.entries) if self._session.current else None

    def _toggle(self) -> None:
        session = self._session
        session.beside = None if session.beside else self._offered()
        session.select(session.current)

    def _pick(self) -> None:
        if self._session.current and (path := file_to_open(self, self.tr("Choose a film to compare with"))):
            self._session.select(self._session.current, beside=Entry(path, 0))

    def _update_offer(self) -> None:
        self.earlier.setEnabled(bool(self._session.beside or self._offered()))
        self.earlier.setChecked(bool(self._session.beside))

    def refresh(self) -> None:
        session, beside, hide = self._session, self._session.beside, self._session.preferences.hide_identity
        self._update_offer()
        self.setVisible(bool(beside))
        self.view.show_film(session.opened(beside), chest_only=hide)
        if beside and session.current:
            now, then = session.current.identity, beside.identity
            same = now.patient_id and now.born and (now.patient_id, now.born) == (then.patient_id, then.born)
            warning = (
                ""
                if same
                else "\n"
                + self.tr("ID and birth date do not both match. Check that this is the same patient.")
            )
            self.caption.setText(f"{beside.title(hide)} · {WORDS.particulars(beside, hide)}{warning}")
            self.view.message = "" if session.opened(beside).film else session.opened(beside).reason
