"""The menu bar."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMainWindow, QMenu, QMenuBar, QMessageBox

from tbreader import __version__
from tbreader.engine.scoring.profiles import profile_names
from tbreader.gui.exports import Exports
from tbreader.gui.intake import Intake
from tbreader.gui.session import Session
from tbreader.gui.widgets import action, confirmed, file_to_open, folder_to_open
from tbreader.gui.wording import WORDS

Item = tuple[str, Callable[[], object], str] | None  # text, what it does, keys; None is a separator


class Menus(QMenuBar):
    def __init__(self, window: QMainWindow, session: Session, exports: Exports, intake: Intake) -> None:
        super().__init__(window)
        self._window, self._session, self._intake = window, session, intake
        self._menu(
            self.tr("&File"),
            (self.tr("Open films…"), self.open_films, "Ctrl+O"),
            (self.tr("Open a folder or CD…"), self._open_folder, "Ctrl+Shift+O"),
            (self.tr("Open the demo"), session.open_demo, ""),
            (self.tr("Open a findings file…"), self._open_findings, ""),
            None,
            (self.tr("Print the report"), exports.print_report, "Ctrl+P"),
            (self.tr("Save the report as PDF…"), exports.save_report, "Ctrl+S"),
            (self.tr("Save DICOM results…"), exports.save_dicom, ""),
            (self.tr("Send DICOM results"), exports.send_dicom, "Ctrl+D"),
            (self.tr("Export the list…"), exports.save_list, ""),
            (self.tr("Export the reads as labels…"), exports.save_labels, ""),
            None,
            (self.tr("Delete this film's records…"), partial(self._delete, False), ""),
            (self.tr("Delete all records…"), partial(self._delete, True), ""),
            None,
            (self.tr("Quit"), window.close, "Ctrl+Q"),
        )
        settings = self._menu(
            self.tr("&Settings"),
            (self.tr("Reader's name…"), self._name_reader, ""),
            (
                self.tr("Watch a folder…"),
                lambda: self._watch(folder_to_open(self, self.tr("Watch for new films in"))),
                "",
            ),
            (self.tr("Stop watching"), partial(self._set_watched, ""), ""),
            (self.tr("DICOM network…"), self._network, ""),
            None,
            (self.tr("Adapt to this site…"), self._calibrate, ""),
        )
        self._profiles = settings.addMenu(self.tr("Profile"))
        self._profiles.aboutToShow.connect(self._list_profiles)
        self._menu(
            self.tr("&Help"),
            (self.tr("Keys and mouse"), self._keys, "F1"),
            (self.tr("About"), self._about, ""),
        )

    def _menu(self, title: str, *items: Item) -> QMenu:
        menu = self.addMenu(title)
        for item in items:
            if item:
                menu.addAction(action(self._window, *item))
            else:
                menu.addSeparator()
        return menu

    def open_films(self) -> None:
        if names := QFileDialog.getOpenFileNames(self, self.tr("Open films"))[0]:
            self._session.open(map(Path, names))

    def _open_folder(self) -> None:
        if folder := folder_to_open(self, self.tr("Open a folder or CD")):
            self._session.open([folder])

    def _open_findings(self) -> None:
        if path := file_to_open(self, self.tr("Open a findings file"), "*.jsonl"):
            self._session.use_findings(path)

    def _delete(self, everything: bool) -> None:
        one = self.tr("Delete this film's result and every read of it? The film's file is not touched.")
        every = self.tr(
            "Delete every stored result and read, of every reader? The films' files are not touched."
        )
        if (everything or self._session.current) and confirmed(self, every if everything else one):
            self._session.delete_records(everything)

    def _name_reader(self) -> None:
        name, given = QInputDialog.getText(
            self,
            "tbreader",
            self.tr("Reads are saved under the name:"),
            text=self._session.preferences.reader,
        )
        if given and name.strip():
            self._session.set_preferences(reader=name.strip())

    def _watch(self, folder: Path | None) -> None:
        if folder:
            self._set_watched(str(folder))

    def _set_watched(self, folder: str) -> None:
        self._session.set_preferences(watched_folder=folder)
        self._intake.apply_preferences()

    def _network(self) -> None:
        from tbreader.gui.panels.network_dialog import NetworkDialog

        if NetworkDialog(self._window, self._session).exec():
            self._intake.apply_preferences()

    def _calibrate(self) -> None:
        from tbreader.gui.panels.calibration_dialog import CalibrationDialog

        CalibrationDialog(self._window, self._session).exec()

    def _list_profiles(self) -> None:
        self._profiles.clear()
        for name in profile_names():
            action(
                self._profiles,
                name,
                partial(self._session.use_profile, name),
                checked=name == self._session.profile.name,
            )

    def _inform(self, text: str) -> None:
        box = QMessageBox(QMessageBox.Icon.NoIcon, "tbreader", text, parent=self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.exec()

    def _keys(self) -> None:
        mouse = self.tr(
            "Left drag: window and level\nMiddle or Shift drag: pan\nRight drag or Ctrl+wheel: zoom"
        )
        usable = [each for each in self._window.findChildren(QAction) if each.shortcuts()]
        lines = {
            f"{each.shortcut().toString()}\t{each.text()}": None
            for each in usable
            if any(getattr(owner, "isVisible", bool)() for owner in each.associatedObjects())
        }
        self._inform("\n".join([mouse, "", *lines]))

    def _about(self) -> None:
        figures = self.tr(
            "Its figures come from public retrospective films. Its models are for research, teaching "
            "and non-commercial use."
        )
        self._inform(f"tbreader {__version__}\n\n{WORDS.disclaimer()} {figures}")
