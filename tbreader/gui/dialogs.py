"""Small questions to the user. Their text is never read as markup."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLineEdit, QMessageBox, QWidget

from tbreader.app.state import AppState
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.gui.widgets import Part, column, label, say

DIALOG_WIDTH = 480
LONGEST_NAME = 120
TABLE_FILES = "*.xlsx *.xls *.ods *.csv *.tsv *.txt"  # the tables that can be read


class FormDialog(QDialog):
    """Fields above OK and Cancel. It stays open, with the reason, while `submit` raises InputError."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(DIALOG_WIDTH)
        self.problem = label(role="caution")

    def lay_out(self, *parts: Part) -> None:
        """Puts the fields in, once."""
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = column(*parts, self.problem, buttons, margin=14)
        layout.setSpacing(9)
        self.setLayout(layout)
        self.problem.hide()

    def submit(self) -> None:
        """Checks and stores what was entered."""

    def accept(self) -> None:
        try:
            self.submit()
        except InputError as error:
            say(self.problem, str(error))
        else:
            super().accept()


def ask_text(parent: QWidget, question: str, text: str = "", secret: bool = False) -> str | None:
    """One line, as typed. None if the user cancels."""
    field = QLineEdit(text, maxLength=LONGEST_NAME)
    field.selectAll()
    if secret:
        field.setEchoMode(QLineEdit.EchoMode.Password)
    dialog = FormDialog(parent, "tbreader")
    dialog.lay_out(label(question), field)
    return field.text() if dialog.exec() else None


def ask_reader(parent: QWidget, state: AppState) -> bool:
    """Asks for the name that reads are saved under. False if none was given."""
    question = tr("Your name. Reads and changes are saved under it:")
    name = (ask_text(parent, question, state.preferences.reader) or "").strip()
    if name:
        state.set_preferences(reader=name, reader_confirmed=True)
    return bool(name)


def ask_clinic_name(parent: QWidget, state: AppState) -> bool:
    """Asks for the name on the slips. False if the user cancels."""
    question = tr("The clinic's name, as it is printed on each slip:")
    name = ask_text(parent, question, state.preferences.clinic_name)
    if name is not None:
        state.set_preferences(clinic_name=name.strip())
    return name is not None


def inform(parent: QWidget, text: str) -> None:
    """Shows the text until the user closes it."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "tbreader", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()


def confirmed(parent: QWidget, question: str) -> bool:
    """Yes or no, where Enter means no."""
    buttons = QMessageBox.StandardButton
    box = QMessageBox(QMessageBox.Icon.Warning, "tbreader", question, buttons.Yes | buttons.No, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(buttons.No)
    return box.exec() == buttons.Yes


def file_to_open(parent: QWidget, title: str, pattern: str = "") -> Path | None:
    """None if the user cancels."""
    name, _ = QFileDialog.getOpenFileName(parent, title, filter=pattern)
    return Path(name) if name else None


def files_to_open(parent: QWidget, title: str) -> list[Path]:
    """Empty if the user cancels."""
    names, _ = QFileDialog.getOpenFileNames(parent, title)
    return [Path(name) for name in names]


def folder_to_open(parent: QWidget, title: str) -> Path | None:
    """None if the user cancels."""
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None


def file_to_save(parent: QWidget, title: str, suggestion: str, pattern: str = "") -> Path | None:
    """None if the user cancels. A name typed without a suffix gets that of `suggestion`."""
    suffix = Path(suggestion).suffix
    dialog = QFileDialog(parent, title, suggestion, pattern or f"*{suffix}")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    return Path(dialog.selectedFiles()[0]) if dialog.exec() else None
