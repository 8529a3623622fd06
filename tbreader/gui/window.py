"""The main window: three workspaces on one session."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from tbreader.gui.exports import Exports
from tbreader.gui.intake import Intake
from tbreader.gui.menus import Menus
from tbreader.gui.session import Session
from tbreader.gui.status import Status
from tbreader.gui.widgets import action, button, column, confirmed, label, panel, row, say, tool
from tbreader.gui.workspaces.review import Review
from tbreader.gui.workspaces.teach import Teach
from tbreader.gui.workspaces.triage import Triage

SIZE = (1366, 728)
Workspace = Triage | Review | Teach


class Window(QMainWindow):
    def __init__(self, mode: str | None = None) -> None:
        super().__init__()
        self.setWindowTitle("tbreader")
        self.setAcceptDrops(True)
        self.resize(*SIZE)
        self.session = session = Session(self)
        self.exports, self.intake = Exports(self, session), Intake(session)
        self.menus, self.status = (
            Menus(self, session, self.exports, self.intake),
            Status(session, self.intake),
        )
        self.setMenuBar(self.menus)
        self.setStatusBar(self.status)
        self._builders: dict[str, Callable[[], Workspace]] = {
            "triage": partial(Triage, session, self.exports),
            "review": partial(Review, session),
            "teach": partial(Teach, session),
        }
        self._built: dict[str, Workspace] = {}
        names = (self.tr("Triage"), self.tr("Review"), self.tr("Teach"))
        self._modes = {
            key: action(self, name, partial(self.switch, key), f"Ctrl+{number}", checked=False)
            for number, (key, name) in enumerate(zip(self._builders, names, strict=True), 1)
        }
        self.hide_identity = action(
            self,
            self.tr("Hide identity"),
            lambda: session.set_preferences(hide_identity=self.hide_identity.isChecked()),
            "Ctrl+H",
            session.preferences.hide_identity,
        )
        self._corner = panel(
            row(
                button(self.tr("Open…"), self.menus.open_films),
                *map(tool, self._modes.values()),
                tool(self.hide_identity),
                margin=3,
            )
        )
        self.menus.setCornerWidget(self._corner)
        self.warning, self.unsaved, self._stack = label(role="banner"), label(role="banner"), QStackedWidget()
        self._warning_bar = panel(
            row(self.warning, button(self.tr("Dismiss"), partial(self._warn, "")), grow=self.warning)
        )
        self.setCentralWidget(panel(column(self._warning_bar, self.unsaved, self._stack, grow=self._stack)))
        self._warn("")
        session.warned.connect(self._warn)
        self.exports.finished.connect(self.status.tell)
        self.switch(
            mode or (session.preferences.mode if session.preferences.mode in self._builders else "review"),
            remember=False,
        )
        session.changed.connect(self._refresh)

    def switch(self, mode: str, remember: bool = True) -> None:
        """Each workspace is built when it is first used."""
        if mode not in self._built:
            self._built[mode] = self._builders[mode]()
            self._stack.addWidget(self._built[mode])
        self.workspace = self._built[mode]
        self._stack.setCurrentWidget(self.workspace)
        for key, switch in self._modes.items():
            switch.setChecked(key == mode)
        if mode != "review":  # the others show results, so reading is no longer blind
            self.session.set_preferences(blind=False)
        if remember:
            self.session.set_preferences(mode=mode)
        self._refresh()

    def _refresh(self) -> None:
        self.workspace.refresh()
        records = self.session.records
        text = self.tr(
            "{0} changes are not saved yet ({1}). They are kept and tried again. Do not close the window."
        )
        say(self.unsaved, text.format(len(records.unsaved), records.problem) if records.unsaved else "")

    def _warn(self, message: str) -> None:
        self.warning.setText(message)
        self._warning_bar.setVisible(bool(message))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.session.open(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())

    def closeEvent(self, event: QCloseEvent) -> None:
        if focused := self.focusWidget():  # so that a note being typed is stored
            focused.clearFocus()
        self.session.records.flush()
        question = self.tr(
            "Some reads could not be saved. File > Export can write them to another drive. Close "
            "anyway, and lose them?"
        )
        if self.session.records.unsaved and not confirmed(self, question):
            return event.ignore()
        self.intake.stop_receiving()
        self.session.workers.close()
        return event.accept()
