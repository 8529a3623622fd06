"""The settings of DICOM receiving and sending."""

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from tbreader.app.state import AppState
from tbreader.common.language import tr
from tbreader.exchange.dicom_nodes import Node, listed_senders
from tbreader.gui.dialogs import FormDialog
from tbreader.gui.widgets import label

HIGHEST_PORT = 65535
WIDTH = 560


class NetworkDialog(FormDialog):
    """Stores nothing until every field is right."""

    def __init__(self, parent: QWidget, state: AppState) -> None:
        super().__init__(parent, tr("DICOM network"))
        self.setMinimumWidth(WIDTH)
        self._state = state
        preferences = state.preferences
        self.receiving = QCheckBox(tr("Receive films"))
        self.receiving.setChecked(preferences.receiving)
        self.title = QLineEdit(preferences.own_title)
        self.address = QLineEdit(preferences.listen_address)
        self.port = QSpinBox(maximum=HIGHEST_PORT, value=preferences.listen_port)
        self.senders = QPlainTextEdit(preferences.senders, tabChangesFocus=True)
        self.senders.setPlaceholderText(tr("One a line: AE title, space, IP address"))
        self.destination = QLineEdit(preferences.destination)
        self.destination.setPlaceholderText(tr("AE title, IP address and port, with spaces between"))
        form = QFormLayout()
        form.addRow("", self.receiving)
        form.addRow(tr("Our AE title"), self.title)
        form.addRow(tr("Listen on"), self.address)
        form.addRow(tr("Port"), self.port)
        form.addRow(tr("Allowed senders"), self.senders)
        form.addRow(tr("Send results to"), self.destination)
        caution = tr(
            "127.0.0.1 admits this computer only. DICOM traffic is not encrypted, so use a closed "
            "clinic network."
        )
        self.lay_out(form, label(caution, "muted"))

    def submit(self) -> None:
        own = Node.parse(f"{self.title.text()} {self.address.text()} {self.port.value()}", with_port=True)
        if self.receiving.isChecked():
            listed_senders(self.senders.toPlainText())
        if destination := self.destination.text().strip():
            Node.parse(destination, with_port=True)
        self._state.set_preferences(
            receiving=self.receiving.isChecked(),
            own_title=own.title,
            listen_address=own.address,
            listen_port=own.port,
            senders=self.senders.toPlainText(),
            destination=destination,
        )
