"""The film being read, and another beside it. Both are whole viewers, and they zoom and pan together."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tbreader.app.review import marks, wording
from tbreader.app.review.open_film import OpenFilm
from tbreader.app.review.overlay import Overlay
from tbreader.app.review.people import is_same_person
from tbreader.app.review.session import ReviewSession
from tbreader.app.viewing.drawing import Drawing
from tbreader.common.language import tr
from tbreader.gui.film.viewer import FilmViewer
from tbreader.gui.widgets import action, button, column, label, row, say, tool
from tbreader.reports.words import joined


class FilmPane(QWidget):
    """A viewer under a caption. Its measurements are kept with the film."""

    def __init__(self, session: ReviewSession) -> None:
        super().__init__()
        self._session = session
        self._film: OpenFilm | None = None
        self._measured: tuple[str, str] | None = None  # whose measurements are in the viewer
        self.viewer = FilmViewer()
        self.caption, self.banner = label(), label(role="banner")
        self.caption.setContentsMargins(5, 4, 5, 0)
        layout = column(self.caption, self.viewer, self.banner, grow=self.viewer)
        layout.setSpacing(0)
        self.setLayout(layout)
        self.viewer.view.measured.connect(self._keep_measurements)

    def show_film(self, film: OpenFilm | None, captioned: bool) -> None:
        """With `captioned`, whose film it is, its date, score and reads stand above it."""
        self._film = film
        if film is None:
            self._measured = None
            self.viewer.show_film(
                None, message=tr("Drop chest X-rays or a folder here, or choose File > Open.")
            )
            return
        loaded = film.loaded
        self.viewer.show_film(
            loaded.film or loaded.preview, film.pose, film.hide_identity, film.message, loaded.digest
        )
        if self._measured != (loaded.digest, film.reader):
            self._measured = (loaded.digest, film.reader)
            self.viewer.view.measurements.show(self._session.measuring.of(film))
        lines = (film.title, film.particulars, wording.film_summary(film.entry, self._session.blinding))
        say(self.caption, "\n".join(lines) if captioned else "")

    def _keep_measurements(self) -> None:
        if film := self._film:
            self._session.measuring.keep(film, self.viewer.view.measurements.items)
            self._session.reading.save_measurements(film)


class FilmPanes(QWidget):
    """The viewer's keys go to the pane that was last clicked."""

    def __init__(self, session: ReviewSession, overlay: Overlay) -> None:
        super().__init__()
        self._session, self._overlay = session, overlay
        self.main, self.beside = FilmPane(session), FilmPane(session)
        self.linked: QAction = action(
            self, tr("Link"), partial(self._link, self.main, self.beside), checked=True
        )
        self.linked.setToolTip(tr("Zoom, pan, rotate and flip both films together"))
        self.beside.viewer.add_control(tool(self.linked))
        self.beside.viewer.add_control(button(tr("Close"), partial(session.compare, None)))
        self.always_captioned = False
        layout = row()
        layout.setSpacing(0)
        for pane, other in ((self.main, self.beside), (self.beside, self.main)):
            layout.addWidget(pane, 1)
            pane.viewer.bar.twin = other.viewer.bar
            pane.viewer.view.pressed.connect(partial(self._give_keys, pane))
            pane.viewer.view.tool_changed.connect(partial(self._follow_tool, pane))
            pane.viewer.view.moved.connect(partial(self._link, pane, other))
            pane.viewer.scrolled.connect(session.step)
        self.setLayout(layout)
        self.main.viewer.clicked.connect(overlay.click)
        session.changed.connect(self.update_films)
        overlay.changed.connect(self._draw)
        self.update_films()

    def update_films(self) -> None:
        """Follows the session."""
        current, beside = self._session.current, self._session.beside
        self.main.show_film(current, captioned=self.always_captioned or beside is not None)
        say(self.main.banner, current.entry.caption if current else "")
        self.beside.setVisible(beside is not None)
        self.beside.show_film(beside, captioned=True)
        if current and beside:
            is_doubtful = bool(beside.entry.digest) and not is_same_person(current.entry, beside.entry)
            warning = tr("The ID, name and birth date do not all match. Check that this is the same patient.")
            say(self.beside.banner, joined(beside.entry.caption, warning if is_doubtful else ""))
            self._link(self.main, self.beside)
        else:
            self._give_keys(self.main)
        self._draw()

    def _draw(self) -> None:
        self.main.viewer.draw(self._overlay.drawing())
        drawing, film = Drawing(), self._session.beside
        if film:
            drawing = marks.background_of(film, self._overlay.layers)
            marks.add_findings(drawing, film, self._overlay.layers)
        self.beside.viewer.draw(drawing)

    def _give_keys(self, pane: FilmPane) -> None:
        for one in (self.main, self.beside):
            one.viewer.take_keys(one is pane)

    def _follow_tool(self, pane: FilmPane) -> None:
        if pane.viewer.view.hasFocus():
            self._give_keys(pane)

    def _link(self, moved: FilmPane, other: FilmPane) -> None:
        if self._session.beside and self.linked.isChecked():
            other.viewer.view.viewport.follow(moved.viewer.view.viewport)
            other.viewer.view.update()
