"""The window's task runner: Qt's thread pool and event loop."""

from PySide6.QtCore import QObject, QRunnable, Qt, QThreadPool, QTimer, Signal

from tbreader.app.tasks import Call, Priority, Tasks

THREADS = 6  # the loader keeps the busy ones within the cores; the rest mostly wait on disks


class _Runnable(QRunnable):
    def __init__(self, call: Call) -> None:
        super().__init__()
        self._call = call

    def run(self) -> None:
        self._call()


class _Mailbox(QObject):
    """Carries calls from any thread to the window's."""

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.is_open = True
        self.posted.connect(self.deliver, Qt.ConnectionType.QueuedConnection)

    def deliver(self, call: Call) -> None:
        if self.is_open:
            call()


class Workers(Tasks):
    """Create it on the window's thread."""

    def __init__(self) -> None:
        super().__init__()
        self._mailbox = _Mailbox()
        self._pool = QThreadPool(self._mailbox, maxThreadCount=THREADS)

    def post(self, call: Call) -> None:
        self._mailbox.posted.emit(call)

    def later(self, seconds: float, call: Call) -> None:
        QTimer.singleShot(round(1000 * seconds), self._mailbox, lambda: self._mailbox.deliver(call))

    def _run_in_background(self, call: Call, priority: Priority) -> None:
        if self._mailbox.is_open:
            self._pool.start(_Runnable(call), priority)

    def close(self) -> None:
        """Waits for the work in hand. Nothing is delivered afterwards."""
        self._mailbox.is_open = False
        self.cancel_all()
        self._pool.waitForDone()
