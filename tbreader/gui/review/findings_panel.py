"""The findings in words, to confirm, reject, rename, redraw or add to."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QPixmap, QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QToolButton, QWidget

from tbreader.app.review import drafting, wording
from tbreader.app.review.correcting import Correcting
from tbreader.app.review.findings import Item
from tbreader.app.review.marks import style_of
from tbreader.app.review.open_film import OpenFilm
from tbreader.app.review.overlay import Overlay
from tbreader.app.review.session import ReviewSession
from tbreader.app.viewing.tools import Tool
from tbreader.common.arrays import Points
from tbreader.common.language import tr
from tbreader.engine.findings.finding import Kind
from tbreader.gui import theme
from tbreader.gui.film.flow import Flow
from tbreader.gui.film.viewer import FilmViewer, menu_button
from tbreader.gui.widgets import action, column, label, say, tool
from tbreader.register.reads import Action
from tbreader.reports import words

SWATCH = 9
LIST_FRAME = 4
LINE_PADDING = 4
TEXT_INSET = 44  # for the swatch and a scroll bar
LIST_SHARE = 0.2  # of the window's height, at the most


class FindingsPanel(QWidget):
    """`owner` holds its keys. `amend` is called in place of a change to a signed read."""

    def __init__(
        self,
        session: ReviewSession,
        correcting: Correcting,
        overlay: Overlay,
        viewer: FilmViewer,
        owner: QWidget,
        amend: Callable[[], object],
    ) -> None:
        super().__init__()
        self._session, self._correcting, self._overlay = session, correcting, overlay
        self._viewer, self._amend = viewer, amend
        self._adding: Kind | None = None  # None while the selected finding is being redrawn
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.pressed.connect(lambda index: self._go_to(index.row()))
        self.summary = label(role="muted")
        self.confirm = action(owner, tr("Confirm"), partial(self._change, overlay.confirm), "Y")
        self.reject = action(owner, tr("Reject"), partial(self._change, correcting.reject), "X")
        self.redraw = action(owner, tr("Redraw"), partial(self._change, partial(self._draw, None)), "D")
        self.rename = self._kinds_button(tr("Rename"), correcting.rename)
        self.add = self._kinds_button(tr("Add"), self._draw)
        self.outline = action(
            owner, tr("Outline a missed cavity"), partial(self._change, self._add_cavity), "O"
        )
        action(owner, tr("Rename"), partial(self._drop_menu, self.rename), "U")
        action(owner, tr("Add"), partial(self._drop_menu, self.add), "A")
        action(owner, tr("Next finding"), partial(overlay.select_next, 1), "] .")
        action(owner, tr("Previous finding"), partial(overlay.select_next, -1), "[ ,")
        buttons = Flow(tool(self.confirm), tool(self.reject), self.rename, tool(self.redraw), self.add)
        self.setLayout(column(self.list, self.summary, buttons))
        viewer.outlined.connect(self._outlined)
        viewer.view.measured.connect(self._update_list)
        session.changed.connect(self._update_list)
        overlay.changed.connect(self._update_selection)
        self._update_list()

    def _kinds_button(self, text: str, chosen: Callable[[Kind], object]) -> QToolButton:
        menu = QMenu(self)
        for kind in Kind:
            item: QAction = menu.addAction(words.kind_words(kind))
            item.triggered.connect(lambda _=False, kind=kind: self._change(partial(chosen, kind)))
        return menu_button(text, menu)

    def _drop_menu(self, source: QToolButton) -> None:
        if source.isEnabled():
            place = source if source.isVisible() else self._viewer
            source.menu().popup(place.mapToGlobal(place.rect().center()))
            source.menu().setActiveAction(source.menu().actions()[0])

    def _change(self, change: Callable[[], object]) -> None:
        film = self._session.current
        if film and film.read.signed:
            self._amend()
        else:
            change()

    def _add_cavity(self) -> None:
        self._draw(Kind.CAVITY)

    def _draw(self, kind: Kind | None) -> None:
        self._adding = kind
        self._viewer.view.use(Tool.LEVELS)
        self._viewer.toggle(Tool.OUTLINE)

    def _outlined(self, contour: Points) -> None:
        if self._adding is None:
            self._correcting.redraw(contour)
        else:
            self._correcting.add(self._adding, contour)

    def _go_to(self, position: int) -> None:
        if film := self._session.current:
            item = film.items[position]
            self._correcting.select(item)
            self._viewer.go_to(item.contour)

    def _update_list(self) -> None:
        film, position = self._session.current, self.list.verticalScrollBar().value()
        items = film.items if film else []
        self.list.clear()
        for number, item in enumerate(items, 1):
            assert film is not None
            self.list.addItem(_line(item, f"{number}. {wording.item_words(item, film)}"))
        self.list.setVisible(bool(items))
        self._fit_list()
        self.list.verticalScrollBar().setValue(position)
        say(self.summary, self._summary(film) if film else "")
        self._update_selection()

    def _summary(self, film: OpenFilm) -> str:
        """What the signed report will hold besides the findings: the Timika score and the measurements."""
        if film.read.signed:
            return wording.tally_words(film.items)
        timika = drafting.timika_of(film, film.read)
        return words.joined(
            wording.tally_words(film.items) if film.items else wording.no_findings_words(film),
            words.timika_words(timika).rstrip(".") if timika else "",
            *map(words.measurement_words, self._session.measuring.stored(film) or film.read.measurements),
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_list()

    def _fit_list(self) -> None:
        """It is as tall as its lines, up to a limit."""
        metrics, height = self.list.fontMetrics(), LIST_FRAME
        room = QRect(0, 0, self.width() - TEXT_INSET, 0)
        for position in range(self.list.count()):
            line = self.list.item(position)
            needed = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, line.text()).height() + LINE_PADDING
            line.setSizeHint(QSize(0, needed))
            height += needed
        self.list.setFixedHeight(min(height, round(LIST_SHARE * self.window().height())))

    def _update_selection(self) -> None:
        film, selected = self._session.current, self._correcting.selected
        self.list.setCurrentRow(film.items.index(selected) if film and selected else -1)
        can_draw = self._correcting.can_draw
        self.confirm.setEnabled(selected is not None or self._overlay.selected_candidate is not None)
        self.reject.setEnabled(selected is not None)
        for control in (self.rename, self.redraw):
            control.setEnabled(selected is not None and can_draw)
        for control in (self.add, self.outline):
            control.setEnabled(can_draw)


def _line(item: Item, text: str) -> QListWidgetItem:
    """The swatch has the colour of the finding's mark on the film."""
    swatch = QPixmap(SWATCH, SWATCH)
    swatch.fill(QColor(style_of(item).colour))
    line = QListWidgetItem(QIcon(swatch), words.joined(text, wording.status_words(item)))
    if item.action is Action.REJECTED:
        line.setForeground(QColor(theme.MUTED))
    return line
