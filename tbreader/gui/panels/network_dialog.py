"""The settings of DICOM receiving and sending."""

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from tbreader.common.errors import InputError
from tbreader.exchange.dicom_network import Node, listed_senders
from tbreader.gui.session import Session
from tbreader.gui.widgets import column, label


class NetworkDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("DICOM network"))
        self.setMinimumWidth(520)
        self._session, preferences = session, session.preferences
        self.receiving = QCheckBox(self.tr("Receive films"))
        self.receiving.setChecked(preferences.receiving)
        self.title, self.address = QLineEdit(preferences.own_title), QLineEdit(preferences.listen_address)
        self.port = QSpinBox(maximum=65535, value=preferences.listen_port)
        self.senders = QPlainTextEdit(
            preferences.senders, placeholderText=self.tr("One a line: AE title, space, IP address")
        )
        self.destination = QLineEdit(
            preferences.destination,
            placeholderText=self.tr("AE title, IP address and port, with spaces between"),
        )
        self.problem = label(role="caution")
        form = QFormLayout()
        for text, field in (
            ("", self.receiving),
            (self.tr("Our AE title"), self.title),
            (self.tr("Listen on"), self.address),
            (self.tr("Port"), self.port),
            (self.tr("Allowed senders"), self.senders),
            (self.tr("Send results to"), self.destination),
        ):
            form.addRow(text, field)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        caution = label(
            self.tr(
                "127.0.0.1 admits this computer only. DICOM traffic is not encrypted, so use a "
                "closed clinic network."
            ),
            "muted",
        )
        self.setLayout(column(form, caution, self.problem, buttons, margin=12))

    def accept(self) -> None:
        try:
            own = Node.parse(f"{self.title.text()} {self.address.text()} {self.port.value()}", with_port=True)
            if self.receiving.isChecked():
                listed_senders(self.senders.toPlainText())
            if destination := self.destination.text().strip():
                Node.parse(destination, with_port=True)
        except InputError as error:
            return self.problem.setText(str(error))
        self._session.set_preferences(
            receiving=self.receiving.isChecked(),
            own_title=own.title,
            listen_address=own.address,
            listen_port=own.port,
            senders=self.senders.toPlainText(),
            destination=destination,
        )
        return super().accept()
