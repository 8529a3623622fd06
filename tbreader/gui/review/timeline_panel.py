"""A person's films, scores, reads and test results. Any two of the films can be put side by side."""

from functools import partial

from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from tbreader.app.review import wording
from tbreader.app.review.entries import Entry
from tbreader.app.review.session import ReviewSession
from tbreader.app.review.timeline import Moment
from tbreader.common.language import tr
from tbreader.gui.dialogs import file_to_open
from tbreader.gui.film.flow import Flow
from tbreader.gui.widgets import action, button, column, label, panel, row, say, tool
from tbreader.reports import words
from tbreader.reports.lines import read_heading

MOST_MOMENTS = 60  # the newest; a unit's test films can share one ID by the hundred


class TimelinePanel(QWidget):
    """`owner` holds its keys."""

    def __init__(self, session: ReviewSession, owner: QWidget) -> None:
        super().__init__()
        self._session = session
        self.earlier = action(owner, tr("Earlier film"), self._toggle_earlier, "E", checked=False)
        pick = action(owner, tr("Compare with a file…"), self._pick, "Shift+E")
        self.moments = QVBoxLayout()
        self.moments.setSpacing(9)
        self.reports = label()
        self.setLayout(
            column(Flow(tool(self.earlier), tool(pick)), self.moments, self.reports, None, margin=5)
        )
        self._drawn: list[tuple[object, ...]] = []
        session.timeline_changed.connect(self._update)
        self._update()

    def _toggle_earlier(self) -> None:
        self._session.compare(None if self._session.beside else self._session.earlier)

    def _pick(self) -> None:
        if self._session.current and (path := file_to_open(self, tr("Choose a film to compare with"))):
            self._session.compare(self._session.catalogue.single(path))

    def _read(self, entry: Entry) -> None:
        """The film beside stays. If that is the one chosen, the two change places."""
        current, beside = self._session.current, self._session.beside
        other = current if beside and beside.entry is entry else beside
        self._session.select(entry, other.entry if other else None)

    def _update(self) -> None:
        session = self._session
        self.earlier.setEnabled(bool(session.beside or session.earlier))
        self.earlier.setChecked(session.beside is not None)
        say(self.reports, self._other_reports())
        moments = session.timeline[:MOST_MOMENTS]
        drawn: list[tuple[object, ...]] = [(moment.what, *self._words(moment)) for moment in moments]
        if drawn == self._drawn:
            return
        self._drawn = drawn
        while (old := self.moments.takeAt(0)) and (widget := old.widget()):
            widget.hide()
            widget.deleteLater()
        for moment in moments:
            self.moments.addWidget(self._row(moment))

    def _words(self, moment: Moment) -> tuple[str, str, str]:
        """When, what, and where it is on screen."""
        session = self._session
        when = words.date_words(moment.day) if moment.day else tr("date not known")
        if session.state.preferences.hide_identity:
            when = ""
        if not isinstance(moment.what, Entry):
            return when, words.care_words(moment.what) if when else tr("Hidden with the identity"), ""
        place = ""
        for film, name in ((session.current, tr("being read")), (session.beside, tr("beside it"))):
            if film and film.entry.digest == moment.what.digest:
                place = name
        return when or moment.what.title(True), wording.film_summary(moment.what, session.blinding), place

    def _row(self, moment: Moment) -> QWidget:
        when, what, place = self._words(moment)
        texts = column(label(words.joined(when, place), "muted"), label(what))
        texts.setSpacing(0)
        entry, current = moment.what, self._session.current
        if not isinstance(entry, Entry) or (current and current.entry is entry):
            return panel(texts)
        read = button(tr("Read"), partial(self._read, entry))
        beside = button(tr("Beside"), partial(self._session.compare, entry))
        beside.setEnabled(not place)
        return panel(row(texts, read, beside, grow=texts))

    def _other_reports(self) -> str:
        film = self._session.current
        if film is None or film.report is None:
            return ""
        reports = []
        for read in film.other_reads:
            reports += ["", read_heading(read), wording.report_text(film.shown(read), film.report)]
        return "\n".join(reports)

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = (moment.what for moment in self._session.timeline if isinstance(moment.what, Entry))
        self._session.blinding.note_shown(shown)
