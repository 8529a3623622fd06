"""The status bar: progress, intake, and the profile that every result on screen comes from."""

from PySide6.QtWidgets import QProgressBar, QStatusBar

from tbreader.engine.scoring.profiles import DEFAULT
from tbreader.gui.intake import Intake
from tbreader.gui.session import Session
from tbreader.gui.widgets import button, label, say
from tbreader.gui.wording import WORDS

MESSAGE_MS = 6000


class Status(QStatusBar):
    def __init__(self, session: Session, intake: Intake) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session, self._intake = session, intake
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(110)
        self._queue, self._sources, self.profile = (label(role="muted", wrap=False) for _ in range(3))
        self.cancel = button("", self.stop_or_resume)
        self.to_default = button(self.tr("Use the default profile"), lambda: session.use_profile(DEFAULT))
        self.addWidget(label(" " + WORDS.disclaimer(), "muted", wrap=False))
        for widget in (self._queue, self.progress, self.cancel, self._sources, self.profile, self.to_default):
            self.addPermanentWidget(widget)
        self.setFixedHeight(30)
        for signal in (session.loader.progressed, session.changed, intake.changed):
            signal.connect(self._update)
        self._update()

    def tell(self, message: str) -> None:
        self.showMessage(message, MESSAGE_MS)

    def stop_or_resume(self) -> None:
        loader = self._session.loader
        (loader.resume if loader.paused else loader.pause)()
        self._session.changed.emit()

    def _update(self) -> None:
        session, loader, receiver = self._session, self._session.loader, self._intake.receiver
        self.progress.setVisible(
            bool(session.current) and not session.opened(session.current).finished and not loader.paused
        )
        self.progress.setValue(round(100 * loader.share))
        unscored = sum(entry.summary is None for entry in session.entries)
        say(self._queue, self.tr("{0} to analyse").format(unscored) if unscored else "")
        self.cancel.setText(self.tr("Resume") if loader.paused else self.tr("Cancel"))
        self.cancel.setVisible(bool(unscored) or loader.paused)
        sources = [self.tr("Watching a folder")] * bool(self._intake.watch)
        sources += [self.tr("Receiving on port {0}").format(receiver.port)] if receiver else []
        say(self._sources, " · ".join(sources))
        self.profile.setText(
            self.tr("Profile {0} · model {1} ").format(session.profile.name, session.profile.model)
        )
        self.to_default.setVisible(session.profile.name != DEFAULT)
