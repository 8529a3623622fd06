"""The status bar: what is being analysed, where films come from, and the profile for new films."""

from functools import partial

from PySide6.QtWidgets import QStatusBar

from tbreader.app.clinic.intake import Reception
from tbreader.app.state import AppState
from tbreader.common.language import tr, trn
from tbreader.engine.scoring.profiles import DEFAULT
from tbreader.gui.widgets import button, label, say
from tbreader.reports.words import disclaimer

MESSAGE_MS = 8000
HEIGHT, MARGIN = 28, 6


class Status(QStatusBar):
    """Passing confirmations take the disclaimer's place for a few seconds."""

    def __init__(self, state: AppState, reception: Reception) -> None:
        super().__init__(sizeGripEnabled=False)
        self._state, self._reception = state, reception
        self.waiting = label(role="muted", wrap=False)
        self.sources = label(role="muted", wrap=False)
        self.profile = label(role="muted", wrap=False)
        self.pause = button("", lambda: state.loader.pause(not state.loader.paused))
        self.to_default = button(tr("Use the default profile"), partial(state.use_profile, DEFAULT))
        notice = label(disclaimer(), "muted", wrap=False)
        notice.setMinimumWidth(1)
        self.addWidget(notice, 1)
        for widget in (self.waiting, self.pause, self.sources, self.profile, self.to_default):
            self.addPermanentWidget(widget)
        self.setFixedHeight(HEIGHT)
        self.setContentsMargins(MARGIN, 0, MARGIN, 0)
        state.told.connect(lambda message: self.showMessage(message, MESSAGE_MS))
        state.loader.progressed.connect(self._update_progress)
        state.preferences_changed.connect(self._update_sources)
        reception.changed.connect(self._update_sources)
        state.profile_changed.connect(self._update_profile)
        self._update_progress()
        self._update_sources()
        self._update_profile()

    def _update_progress(self) -> None:
        loader = self._state.loader
        waiting = loader.waiting
        text = trn("{count} film to analyse", "{count} films to analyse", waiting).format(count=waiting)
        say(self.waiting, text if waiting else "")
        self.pause.setText(tr("Resume") if loader.paused else tr("Pause"))
        self.pause.setVisible(waiting > 1 or loader.paused)

    def _update_sources(self) -> None:
        sources = []
        if self._state.preferences.watched_folder:
            sources.append(tr("Watching a folder"))
        if self._reception.port:
            sources.append(tr("Receiving on port {port}").format(port=self._reception.port))
        say(self.sources, " · ".join(sources))

    def _update_profile(self) -> None:
        profile = self._state.profile
        self.profile.setText(
            tr("Profile {name} · model {model}").format(name=profile.name, model=profile.model)
        )
        self.to_default.setVisible(profile.name != DEFAULT)
