"""A radiologist, hundreds of films, all by keyboard."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from tbreader.app.results import ShownResult
from tbreader.app.review.correcting import Correcting
from tbreader.app.review.entries import Entry
from tbreader.app.review.overlay import Overlay
from tbreader.app.review.session import ReviewSession
from tbreader.app.state import AppState
from tbreader.common.language import tr
from tbreader.gui.dialogs import ask_reader, confirmed
from tbreader.gui.explain.breakdown_panel import BreakdownPanel
from tbreader.gui.explain.cavity_panel import CavityPanel
from tbreader.gui.film.viewer import menu_button
from tbreader.gui.review.dialogs import AddendumDialog
from tbreader.gui.review.file_menu import file_actions
from tbreader.gui.review.film_panes import FilmPanes
from tbreader.gui.review.findings_panel import FindingsPanel
from tbreader.gui.review.layer_menus import HeatmapMenu, layers_menu
from tbreader.gui.review.read_bar import ReadBar
from tbreader.gui.review.report_form import ReportForm
from tbreader.gui.review.result_header import ResultHeader, ResultNotes
from tbreader.gui.review.timeline_panel import TimelinePanel
from tbreader.gui.review.worklist_panel import WorklistPanel
from tbreader.gui.widgets import action, column, panel, row, scrolling
from tbreader.gui.workspace import Workspace
from tbreader.register.reads import Impression

LIST_SHARE, SIDE_SHARE = 0.295, 0.24  # of the window's width
WIDEST_LIST, NARROWEST_SIDE = 510, 378


class Review(Workspace):
    """The worklist, the film, and beside it the report. The list folds away while two films are compared."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.session = session = ReviewSession(state, partial(ask_reader, self, state))
        self.correcting = Correcting(session)
        self.overlay = Overlay(session, self.correcting)
        self._shown: Entry | None = None
        self._state_before_full_screen: Qt.WindowState | None = None
        session.changed.connect(self._follow_film)  # first, so that no text box keeps another film's text
        self.panes = FilmPanes(session, self.overlay)
        self.viewer = self.panes.main.viewer
        self.heatmaps = HeatmapMenu(self, self.overlay, self.panes)
        self.viewer.add_control(menu_button(tr("Layers"), layers_menu(self, self.overlay)))
        self.viewer.add_control(menu_button(tr("Heatmap"), self.heatmaps))
        self.worklist = WorklistPanel(session, self)
        self.read_bar = ReadBar(session, self._amend)
        self.header, self.notes = ResultHeader(session), ResultNotes(session)
        self.findings = FindingsPanel(session, self.correcting, self.overlay, self.viewer, self, self._amend)
        self.report = ReportForm(session, self, self._amend)
        self.timeline = TimelinePanel(session, self)
        self.subscores, self.cavities = BreakdownPanel(self.overlay.breakdown), CavityPanel(self.overlay.lab)
        self.tabs = self._tabs()
        self._side = panel(column(self.header, self.tabs, margin=6, grow=self.tabs))
        self._splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        for part in (self.worklist, panel(column(self.panes, self.read_bar, grow=self.panes)), self._side):
            self._splitter.addWidget(part)
        self.setLayout(row(self._splitter))
        self._file_actions = file_actions(self, session, self.overlay)
        self._add_keys()

    def open_paths(self, paths: list[Path]) -> bool:
        self.session.open(paths)
        return True

    def open_demo(self) -> bool:
        self.session.open_demo()
        return True

    def entered(self) -> None:
        self.session.enter()
        self.viewer.view.setFocus()

    def left(self) -> None:
        self._set_full_screen(False)
        self.session.leave()

    def when_stored(self, then: Callable[[], object]) -> None:
        if self.session.reading.save_all():
            then()

    def shown_result(self) -> ShownResult | None:
        film = self.session.current
        if film and film.report and film.assessment and film.entry.source and film.loaded.finished:
            return ShownResult(film.report, film.loaded, film.entry.source.path)
        return None

    def file_actions(self) -> list[QAction]:
        return self._file_actions

    def is_busy(self) -> bool:
        return self.session.is_busy

    def may_close(self) -> bool:
        self.session.blinding.store()
        if self.session.reading.saving.is_holding:
            return confirmed(self, tr("Some changes could not be saved. Close anyway, and lose them?"))
        if not self.session.reading.has_unsaved_text:
            return True
        return confirmed(self, tr("Text that you typed about a film is not saved. Close, and lose it?"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._set_full_screen(False)
            self.viewer.view.setFocus()
        else:
            super().keyPressEvent(event)

    def _tabs(self) -> QTabWidget:
        reporting = scrolling(panel(column(self.notes, self.findings, self.report, grow=self.report)))
        pages: dict[str, QWidget] = {
            tr("Report"): panel(column(reporting, self.report.footer, grow=reporting)),
            tr("Person"): scrolling(self.timeline),
            tr("Subscores"): self.subscores,
            tr("Cavities"): self.cavities,
        }
        pages[tr("Report")].setContentsMargins(0, 5, 0, 0)
        tabs = QTabWidget(elideMode=Qt.TextElideMode.ElideRight, usesScrollButtons=False)
        tabs.setStyleSheet("QTabBar::tab { padding: 5px 7px; }")
        tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for title, page in pages.items():
            tabs.addTab(page, title)
        tabs.currentChanged.connect(self._explain)
        return tabs

    def _add_keys(self) -> None:
        action(self, tr("Next film"), partial(self.session.step, 1), "Down Right PgDown J")
        action(self, tr("Previous film"), partial(self.session.step, -1), "Up Left PgUp K")
        action(self, tr("Next tab"), self._next_tab, "T")
        action(self, tr("Edit the report"), self._edit_report, "W")
        for pane in (self.panes.main, self.panes.beside):
            pane.viewer.full_screen_asked.connect(self._toggle_full_screen)
        self.read_bar.note.left.connect(self._end_typing)
        for box in self.report.texts.values():
            box.left.connect(self._end_typing)
        self.worklist.table.pressed.connect(self._end_typing)

    def _next_tab(self) -> None:
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + 1) % self.tabs.count())

    def _edit_report(self) -> None:
        self.tabs.setCurrentIndex(0)
        self.report.texts["findings_text"].setFocus()

    def _explain(self) -> None:
        page = self.tabs.currentWidget()
        self.overlay.explain(subscores=page is self.subscores, candidates=page is self.cavities)

    def _end_typing(self) -> None:
        self.viewer.view.setFocus()
        self.session.reading.save_typing()
        self.session.refresh()

    def _amend(self, impression: Impression | None = None) -> None:
        if film := self.session.current:
            AddendumDialog(self, self.session.reading, film, impression).exec()

    def _follow_film(self) -> None:
        """Keys that are pressed after a change of film are commands, never more of the last film's note."""
        film = self.session.current
        entry = film.entry if film else None
        is_typing = any(box.hasFocus() for box in (self.read_bar.note, *self.report.texts.values()))
        if is_typing and (entry is not self._shown or (film and (film.read.signed or film.hide_identity))):
            self.viewer.view.setFocus()
        self._shown = entry
        self._fold()

    def _fold(self) -> None:
        is_full_screen = self._state_before_full_screen is not None
        hidden = (is_full_screen or self.session.beside is not None, is_full_screen)
        if hidden != (self.worklist.isHidden(), self._side.isHidden()):
            self.worklist.setHidden(hidden[0])
            self._side.setHidden(hidden[1])
            self._share_width()

    def _share_width(self) -> None:
        width = self.width()
        left = 0 if self.worklist.isHidden() else min(round(LIST_SHARE * width), WIDEST_LIST)
        right = max(round(SIDE_SHARE * width), NARROWEST_SIDE)
        self._splitter.setSizes([left, width - left - right, right])

    def _toggle_full_screen(self) -> None:
        self._set_full_screen(self._state_before_full_screen is None)

    def _set_full_screen(self, wanted: bool) -> None:
        window, before = self.window(), self._state_before_full_screen
        if wanted == (before is not None):
            return
        self._state_before_full_screen = window.windowState() if wanted else None
        window.setWindowState(Qt.WindowState.WindowFullScreen if before is None else before)
        self.panes.always_captioned = wanted
        self.panes.update_films()
        self._fold()
