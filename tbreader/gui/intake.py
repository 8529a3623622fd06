"""Films that arrive by themselves: from a watched folder, or over DICOM. They queue."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from tbreader.common.errors import InputError
from tbreader.common.storage import data_folder
from tbreader.exchange.watch import FolderWatch
from tbreader.gui.session import Session

if TYPE_CHECKING:
    from tbreader.exchange.dicom_network import Receiver

POLL_MS = 1000


class Intake(QObject):
    changed = Signal()
    _received = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.watch: FolderWatch | None = None
        self.receiver: Receiver | None = None
        self._timer = QTimer(self, interval=POLL_MS, singleShot=True)
        self._timer.timeout.connect(self._poll)
        self._received.connect(self._queue)

    def _queue(self, paths: list[Path]) -> None:
        if paths:
            self._session.open(paths, show=False)

    def apply_preferences(self) -> None:
        folder = self._session.preferences.watched_folder
        if folder != (str(self.watch.folder) if self.watch else ""):
            self.watch = FolderWatch(Path(folder)) if folder else None
            self._poll()
        self.stop_receiving()
        if self._session.preferences.receiving:
            self._listen()
        self.changed.emit()

    def _poll(self) -> None:
        if watch := self.watch:

            def done(paths: list[Path]) -> None:
                self._queue(paths)
                self._timer.start()

            def failed(reason: str) -> None:
                self._session.warned.emit(reason)
                self._timer.start()

            self._session.workers.start(lambda job: watch.poll(), done, failed)

    def _listen(self) -> None:
        from tbreader.exchange.dicom_network import Node, Receiver, listed_senders

        preferences, inbox = self._session.preferences, data_folder() / "received"
        try:
            own = Node.parse(
                f"{preferences.own_title} {preferences.listen_address} {preferences.listen_port}",
                with_port=True,
            )
            senders = listed_senders(preferences.senders)
            self.receiver = Receiver(own, senders, inbox, lambda path: self._received.emit([path]))
        except InputError as error:
            self._session.warned.emit(self.tr("Films are not being received. {0}").format(error))
        self._queue([inbox] if inbox.is_dir() else [])  # the sender was told that these are safe with us

    def stop_receiving(self) -> None:
        if self.receiver:
            self.receiver.stop()
            self.receiver = None
