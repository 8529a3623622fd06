"""The Register menu's dialogs: packs, backups, and deleting everyone."""

from collections.abc import Callable
from datetime import date
from functools import partial

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from tbreader.app.clinic import packing
from tbreader.app.state import AppState
from tbreader.app.tasks import Priority
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.gui.dialogs import FormDialog, ask_text, confirmed, file_to_open, file_to_save
from tbreader.gui.widgets import choice, label
from tbreader.register.backups import list_backups, restore
from tbreader.reports.words import date_words

SHORTEST_PASSPHRASE = 8
PACK_SUFFIX = ".tbpack"


class ExportDialog(FormDialog):
    """Who goes into the pack, and its passphrase, typed twice since a slip would lock it for good."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Export a pack"))
        self.who = choice([(tr(scope.value), scope) for scope in packing.Scope], self.problem.hide)
        self.passphrase = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.again = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        form = QFormLayout()
        form.addRow(tr("People"), self.who)
        form.addRow(tr("Passphrase"), self.passphrase)
        form.addRow(tr("Passphrase again"), self.again)
        advice = tr(
            "A pack holds patients' names and films, so it is locked with a passphrase. Tell that to "
            "whoever gets the pack, and do not write it on the USB stick."
        )
        self.lay_out(label(advice), form)
        self.passphrase.setFocus()

    def submit(self) -> None:
        if len(self.passphrase.text()) < SHORTEST_PASSPHRASE:
            raise InputError(tr("Use at least {count} characters.").format(count=SHORTEST_PASSPHRASE))
        if self.passphrase.text() != self.again.text():
            raise InputError(tr("The two passphrases differ."))


def export_pack(parent: QWidget, state: AppState) -> None:
    """Always encrypted."""
    dialog = ExportDialog(parent)
    suggestion = f"tbreader-{date.today()}{PACK_SUFFIX}"
    if dialog.exec() and (path := file_to_save(parent, tr("Export a pack"), suggestion)):
        packing.export_pack(state, path, dialog.passphrase.text(), dialog.who.currentData())


def import_pack(parent: QWidget, state: AppState) -> None:
    """Asks for the passphrase if the pack has one."""
    if path := file_to_open(parent, tr("Import a pack")):
        ask_passphrase = partial(ask_text, parent, tr("The pack's passphrase:"), secret=True)
        packing.PackImport(state, path, ask_passphrase, partial(confirmed, parent)).start()


def _change_register(state: AppState, change: Callable[[], object], done: str) -> None:
    def changed(_: object) -> None:
        state.told.emit(done)
        state.check_register()

    state.tasks.start(lambda job: change(), changed, state.warn_of_register, Priority.URGENT)


def restore_backup(parent: QWidget, state: AppState) -> None:
    """Offers each backup, the newest first, and an empty register."""
    backups = [*list_backups(state.register), None]
    titles = [
        tr("The backup of {date}").format(date=date_words(backup.day)) if backup else tr("An empty register")
        for backup in backups
    ]
    dialog = FormDialog(parent, tr("Restore a backup"))
    chosen = choice([(title, None) for title in titles], dialog.problem.hide)
    advice = tr(
        "Whatever can still be read of the present register is kept. Anything else that was entered after "
        "the backup will be missing, and those films join the queue again. Start from:"
    )
    dialog.lay_out(label(advice), chosen)
    if dialog.exec():
        backup = backups[chosen.currentIndex()]
        _change_register(state, partial(restore, state.register, backup), tr("The register is restored."))


def delete_everyone(parent: QWidget, state: AppState) -> None:
    """Asks twice."""
    question = tr(
        "Delete every person in the register, with their films, reads and results? The backups go too. "
        "This cannot be undone."
    )
    if confirmed(parent, question) and confirmed(parent, tr("Really delete everyone?")):
        _change_register(state, state.register.people.delete_all, tr("Everyone is deleted."))
