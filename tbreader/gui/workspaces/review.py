"""A radiologist, hundreds of films, all by keyboard."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QSplitter, QTabWidget, QWidget

from tbreader.common.arrays import Points
from tbreader.gui.film.styles import Drawing, Style
from tbreader.gui.film.view import Tool
from tbreader.gui.film.viewer import Viewer
from tbreader.gui.panels.answer import Answer
from tbreader.gui.panels.breakdown import Breakdown
from tbreader.gui.panels.cavities import CavityPanel
from tbreader.gui.panels.comparison import Comparison
from tbreader.gui.panels.worklist import Worklist
from tbreader.gui.session import Session
from tbreader.gui.widgets import action, column, label, panel, row, scrolling, tool
from tbreader.gui.wording import WORDS
from tbreader.records.reads import Label
from tbreader.records.worklist import Entry


class Review(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: Entry | None = None
        self.worklist, self.viewer, self.answer = (
            Worklist(session),
            Viewer(session),
            Answer(session, large=False),
        )
        self.comparison = Comparison(session, self.viewer.view)
        self.viewer.films.addWidget(self.comparison, 1)
        self.viewer.films.setStretch(0, 1)
        self._who, self._particulars = label(role="heading"), label(role="muted")
        self.note = QLineEdit(placeholderText=self.tr("Note (N)"))
        self.note.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.note.editingFinished.connect(self._store_note)
        self.note.returnPressed.connect(self.note.clearFocus)
        self.breakdown, self.cavities, self.tabs = (
            Breakdown(session, self.viewer),
            CavityPanel(self.viewer),
            QTabWidget(),
        )
        self.tabs.addTab(scrolling(self.breakdown), self.tr("Subscores"))
        self.tabs.addTab(scrolling(self.cavities), self.tr("Cavities"))
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        splitter.addWidget(panel(column(self.worklist, self._reading_controls(), grow=self.worklist)))
        splitter.addWidget(self.viewer)
        splitter.addWidget(
            panel(column(self._who, self._particulars, self.answer, self.tabs, margin=7, grow=self.tabs))
        )
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([310, 656, 400])
        self.setLayout(row(splitter))
        view, lab = self.viewer.view, self.viewer.lab
        view.clicked.connect(lambda point: lab.select_at(point, self.viewer.layers.contour_styles))
        view.outlined.connect(self._add_missed)
        view.scrolled.connect(session.step)
        lab.changed.connect(self._update_selection)

    def _reading_controls(self) -> QWidget:
        session, lab, layers = self._session, self.viewer.lab, self.viewer.layers
        self.labels = {
            kind: action(
                self, f"{key}  {WORDS.label(kind)}", partial(self._answer, kind), str(key), checked=False
            )
            for key, kind in enumerate(Label, 1)
        }
        self._opinions = [
            action(self, self.tr("Confirm"), partial(self._judge_contour, True), "Y"),
            action(self, self.tr("Reject"), partial(self._judge_contour, False), "X"),
        ]
        outline = self.viewer.tools[Tool.OUTLINE] = action(
            self, self.tr("Outline"), partial(self.viewer.toggle, Tool.OUTLINE), "O", False
        )
        self.blind = action(
            self, self.tr("Blind"), lambda: session.set_preferences(blind=self.blind.isChecked()), "B", False
        )
        undo = action(self, self.tr("Undo"), self._undo, "Ctrl+Z")
        action(self, self.tr("Next film"), partial(session.step, 1), "Down Right PgDown J")
        action(self, self.tr("Previous film"), partial(session.step, -1), "Up Left PgUp K")
        action(self, self.tr("Next contour"), lambda: lab.select_next(1, layers.contour_styles), "] .")
        action(self, self.tr("Previous contour"), lambda: lab.select_next(-1, layers.contour_styles), "[ ,")
        action(self, self.tr("Write a note"), self.note.setFocus, "N")
        action(self, self.tr("Search the list"), self.worklist.search.setFocus, "Ctrl+F")
        action(
            self,
            self.tr("Subscores or cavities"),
            lambda: self.tabs.setCurrentIndex(1 - self.tabs.currentIndex()),
            "T",
        )
        self.addActions(self.comparison.switches)
        rows = (
            self.labels.values(),
            (*self._opinions, outline, undo),
            (self.blind, *self.comparison.switches),
        )
        first, second, third = (row(*(tool(each, fill=True) for each in actions)) for actions in rows)
        return panel(
            column(label(self.tr("Your read"), "heading"), first, second, self.note, third, margin=5)
        )

    def _answer(self, kind: Label) -> None:
        """Moves on to an unread film, which may have been sorted above. A blind read stays for its result."""
        session, entry = self._session, self._session.current
        if (
            entry
            and session.ledger.answer(entry, kind, session.is_concealed(entry))
            and not session.preferences.blind
        ):
            unread = (other for other in session.following() + session.order if other.read.label is None)
            session.select(next(unread, entry))
        else:
            self.refresh()

    def _undo(self) -> None:
        if entry := self._session.ledger.undo():
            self._session.select(entry)

    def _judge_contour(self, true: bool) -> None:
        lab = self.viewer.lab
        if lab.selected is not None:
            points = lab.contours[lab.selected].points
            self._session.ledger.edit(self._shown, lambda read: read.with_opinion(points, true))

    def _add_missed(self, points: Points) -> None:
        self._session.ledger.edit(
            self._shown, lambda read: replace(read, missed=(*read.missed, points.round(1).tolist()))
        )

    def _store_note(self) -> None:
        if self.note.isModified():
            self.note.setModified(False)
            self._session.ledger.edit(self._shown, lambda read: replace(read, note=self.note.text()))

    def _update_selection(self) -> None:
        for opinion in self._opinions:
            opinion.setEnabled(self.viewer.lab.selected is not None)

    def refresh(self) -> None:
        session, entry = self._session, self._session.current
        hide, concealed = session.preferences.hide_identity, bool(entry and session.is_concealed(entry))
        if entry is not self._shown:
            self._store_note()
            self._shown = entry
            self.worklist.mark_current(scroll=True)
        if not self.note.isModified():
            self.note.setText(entry.read.note if entry and not hide else "")
        self.note.setEnabled(bool(entry and entry.key) and not hide)
        self._who.setText(entry.title(hide) if entry else "")
        self._particulars.setText(WORDS.particulars(entry, hide) if entry and entry.summary else "")
        self.blind.setChecked(session.preferences.blind)
        for kind, switch in self.labels.items():
            switch.setChecked(bool(entry and entry.read.label == kind))
        self.viewer.extra = Drawing()
        self.viewer.extra.add(
            Style.MISSED, [np.array(outline) for outline in entry.read.missed] if entry else []
        )
        self.viewer.refresh(concealed)
        self.answer.refresh(concealed)
        self.comparison.refresh()
        self.worklist.table.viewport().update()
