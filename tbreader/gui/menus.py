"""The menu bar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from tbreader import __version__
from tbreader.app.state import PROFILE_TOPIC
from tbreader.app.warnings import Remedy
from tbreader.common.language import LANGUAGES, tr
from tbreader.common.log import log_path
from tbreader.engine.scoring.profiles import profile_names
from tbreader.gui import exports
from tbreader.gui.clinic import register_dialogs
from tbreader.gui.dialogs import ask_clinic_name, ask_reader, files_to_open, folder_to_open, inform
from tbreader.gui.widgets import action
from tbreader.gui.workspace import Workspace
from tbreader.reports.words import disclaimer

if TYPE_CHECKING:
    from tbreader.gui.window import Window


class Menus(QMenuBar):
    """Its shortcuts work in every workspace."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._state = window, window.state
        self._workspace_items: list[QAction] = []
        self._add_file_menu()
        self._add_register_menu()
        self._add_settings_menu()
        self._add_language_menu()
        menu = self.addMenu(tr("&Help"))
        self._item(menu, tr("Keys and mouse"), self._show_keys, "F1")
        self._item(menu, tr("About"), self._show_about)
        if warned := self._state.warnings.current.get(PROFILE_TOPIC):
            self._state.warnings.show(warned.text, PROFILE_TOPIC, Remedy(tr("Profiles…"), self._adapt))

    def open_films(self) -> None:
        """Asks for films, and opens them."""
        self._window.open_paths(files_to_open(self, tr("Open films")))

    def _item(self, menu: QMenu, text: str, run: Callable[[], object], keys: str = "") -> QAction:
        item = action(self._window, text, run, keys)
        menu.addAction(item)
        return item

    def _add_file_menu(self) -> None:
        def export(form: Callable[[Workspace], object]) -> Callable[[], object]:
            return lambda: form(self._window.workspace)

        self._file = menu = self.addMenu(tr("&File"))
        self._item(menu, tr("Open films…"), self.open_films, "Ctrl+O")
        self._item(menu, tr("Open a folder or CD…"), self._open_folder, "Ctrl+Shift+O")
        self._item(menu, tr("Open the demo"), self._window.open_demo)
        menu.addSeparator()
        self._item(menu, tr("Print the slip"), export(exports.print_slip), "Ctrl+L")
        self._item(menu, tr("Print the report"), export(exports.print_report), "Ctrl+P")
        self._item(menu, tr("Save the report as PDF…"), export(exports.save_report), "Ctrl+S")
        self._item(menu, tr("Save DICOM results…"), export(exports.save_dicom))
        self._item(menu, tr("Send DICOM results"), export(exports.send_dicom), "Ctrl+D")
        menu.addSeparator()
        self._below_workspace_items = menu.addSeparator()
        self._item(menu, tr("Quit"), self._window.close, "Ctrl+Q")
        menu.aboutToShow.connect(self._list_workspace_items)

    def _add_register_menu(self) -> None:
        window, state = self._window, self._state
        restore = partial(register_dialogs.restore_backup, window, state)
        state.restore_wanted.connect(restore)
        menu = self.addMenu(tr("&Register"))
        self._item(menu, tr("Add the lab's results…"), self._import_lab_sheet)
        menu.addSeparator()
        self._item(menu, tr("Export a pack…"), partial(register_dialogs.export_pack, window, state))
        self._item(menu, tr("Import a pack…"), partial(register_dialogs.import_pack, window, state))
        menu.addSeparator()
        self._item(menu, tr("Restore a backup…"), restore)
        self._item(menu, tr("Delete everyone…"), partial(register_dialogs.delete_everyone, window, state))

    def _add_settings_menu(self) -> None:
        menu = self.addMenu(tr("&Settings"))
        self._item(menu, tr("Your name…"), partial(ask_reader, self._window, self._state))
        self._item(menu, tr("The clinic's name…"), partial(ask_clinic_name, self._window, self._state))
        menu.addSeparator()
        self._item(menu, tr("Watch a folder…"), self._watch_folder)
        self._item(menu, tr("Stop watching"), lambda: self._state.set_preferences(watched_folder=""))
        self._item(menu, tr("DICOM network…"), self._set_up_network)
        menu.addSeparator()
        self._item(menu, tr("Adapt to this site…"), self._adapt)
        self._profiles = menu.addMenu(tr("Profile"))
        self._profiles.aboutToShow.connect(self._list_profiles)

    def _add_language_menu(self) -> None:
        menu = self.addMenu(tr("&Language"))
        for code, name in LANGUAGES.items():
            choose = partial(self._window.language_chosen.emit, code)
            action(menu, name, choose, checked=code == self._state.preferences.language)
        menu.addSeparator()
        menu.addAction(tr("Translations are model-translated.")).setEnabled(False)
        menu.addAction(tr("No clinician has checked them.")).setEnabled(False)

    def _list_workspace_items(self) -> None:
        for item in self._workspace_items:
            self._file.removeAction(item)
        self._workspace_items = self._window.workspace.file_actions()
        self._file.insertActions(self._below_workspace_items, self._workspace_items)

    def _list_profiles(self) -> None:
        self._profiles.clear()
        for name in profile_names():
            choose = partial(self._state.use_profile, name)
            action(self._profiles, name, choose, checked=name == self._state.profile.name)

    def _open_folder(self) -> None:
        if folder := folder_to_open(self, tr("Open a folder or CD")):
            self._window.open_paths([folder])

    def _watch_folder(self) -> None:
        if folder := folder_to_open(self, tr("Watch for new films in")):
            self._state.set_preferences(watched_folder=str(folder))
            self._state.told.emit(tr("Films saved in that folder from now on will join the queue."))

    def _set_up_network(self) -> None:
        from tbreader.gui.clinic.network_dialog import NetworkDialog

        NetworkDialog(self._window, self._state).exec()

    def _import_lab_sheet(self) -> None:
        from tbreader.gui.programme.lab_dialog import LabSheetDialog

        LabSheetDialog(self._window, self._state).exec()

    def _adapt(self) -> None:
        from tbreader.gui.programme.adapt_dialog import AdaptDialog

        AdaptDialog(self._window, self._state).exec()

    def _show_keys(self) -> None:
        lines = [
            tr("Left drag: window and level"),
            tr("Middle or Shift drag: pan"),
            tr("Right drag or Ctrl+wheel: zoom"),
            "",
        ]
        for item in self._window.findChildren(QAction):
            owners = [owner for owner in item.associatedObjects() if isinstance(owner, QWidget)]
            if item.shortcuts() and any(owner.isVisible() for owner in owners):
                lines.append(f"{item.shortcut().toString()}\t{item.text()}")
        inform(self._window, "\n".join(dict.fromkeys(lines)))

    def _show_about(self) -> None:
        figures = tr(
            "Its figures come from public retrospective films. Its models are for research, teaching "
            "and non-commercial use."
        )
        log = tr("Unexpected errors are logged, without patient data, in {path}.").format(path=log_path())
        inform(self._window, f"tbreader {__version__}\n\n{disclaimer()} {figures}\n\n{log}")
