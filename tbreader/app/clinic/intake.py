"""Films that arrive by themselves, from a watched folder or over DICOM. Each is registered first."""

from collections import deque
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tbreader.app.events import Event
from tbreader.app.preferences import Preferences
from tbreader.app.state import AppState
from tbreader.app.tasks import explain_failure
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.common.messages import Message
from tbreader.common.storage import data_folder
from tbreader.exchange.dicom_nodes import Node, listed_senders
from tbreader.exchange.watch import FolderWatch
from tbreader.register.records import Source

if TYPE_CHECKING:
    from tbreader.exchange.dicom_network import Receiver

POLL_SECONDS = 0.5
LISTEN_AGAIN_SECONDS = 10
WATCH_MEMORY = "watched.json"
REFUSALS_SHOWN = 3
WATCH_TOPIC, LISTEN_TOPIC, TURNED_AWAY_TOPIC = "watch", "listen", "turned away"


def _register(state: AppState, source: Source, file_name: str, content: bytes) -> None:
    """On any thread. It returns only once the film is safe on disk."""
    state.register.films.add_bytes(content, source, file_name)
    state.tasks.post(state.check_register)


def _holds_own_data(folder: Path) -> bool:
    """Watching it would take in the register itself, again at each change."""
    return data_folder().absolute().is_relative_to(folder.absolute())


class WatchedFolder:
    """Follows the setting `watched_folder`."""

    def __init__(self, state: AppState) -> None:
        self._state = state
        self._watch: FolderWatch | None = None
        self._trouble = ""

    def start(self) -> None:
        """Polls until the window closes."""
        self._poll()

    def _poll(self) -> None:
        folder = self._state.preferences.watched_folder
        if not folder:
            self._watch = None
            self._polled("")
            return
        if _holds_own_data(Path(folder)):
            self._polled(tr("The watched folder holds tbreader's own data. Choose the X-ray unit's folder."))
            return
        if self._watch is None or self._watch.folder != Path(folder):
            arrived = partial(_register, self._state, Source.WATCHED)
            self._watch = FolderWatch(Path(folder), arrived, data_folder() / WATCH_MEMORY)
        watch = self._watch
        self._state.tasks.start(
            lambda job: watch.poll(),
            lambda trouble: self._polled(trouble.words() if trouble else ""),
            self._failed,
        )

    def _failed(self, reason: str) -> None:
        self._polled(tr("New films in the watched folder have to wait. {cause}").format(cause=reason))

    def _polled(self, trouble: str) -> None:
        self._state.tasks.later(POLL_SECONDS, self._poll)
        if not trouble:
            self._state.warnings.clear(WATCH_TOPIC)
        elif trouble != self._trouble:
            self._state.warnings.show(trouble, WATCH_TOPIC)
        self._trouble = trouble


def _network_settings(preferences: Preferences) -> tuple[str, str] | None:
    """Our own node and the allowed senders, or None while receiving is off."""
    own = f"{preferences.own_title} {preferences.listen_address} {preferences.listen_port}"
    return (own, preferences.senders) if preferences.receiving else None


class Reception:
    """Follows the DICOM network settings. Nothing listens until the user turns it on."""

    def __init__(self, state: AppState) -> None:
        self.changed: Event[[]] = Event()
        self._state = state
        self._receiver: Receiver | None = None
        self._settings: tuple[str, str] | None = None  # those last tried
        self._starting = False
        self._refusals: deque[str] = deque(maxlen=REFUSALS_SHOWN)

    @property
    def port(self) -> int | None:
        """Where it listens, if it does."""
        receiver = self._receiver
        return receiver.port if receiver else None

    def start(self) -> None:
        """Listens, now and after each change of the settings, as they ask."""
        self._state.preferences_changed.connect(self._follow_settings)
        self._follow_settings()

    def stop(self) -> None:
        """Frees the port."""
        receiver, self._receiver = self._receiver, None
        if receiver:
            receiver.stop()

    def _follow_settings(self) -> None:
        if _network_settings(self._state.preferences) != self._settings:
            self._restart()

    def _restart(self) -> None:
        if self._starting:
            return
        self._starting = True
        self._settings = settings = _network_settings(self._state.preferences)
        self._state.tasks.start(lambda job: self._listen(settings), self._started, self._failed)

    def _listen(self, settings: tuple[str, str] | None) -> None:
        self.stop()
        if settings:
            from tbreader.exchange.dicom_network import Receiver

            own, senders = settings
            self._receiver = Receiver(
                Node.parse(own, with_port=True), listed_senders(senders), self._arrived, self._turned_away
            )

    def _started(self, _: None) -> None:
        self._state.warnings.clear(LISTEN_TOPIC)
        self._settle()

    def _failed(self, reason: str) -> None:
        problem = tr("Films are not being received. {cause}").format(cause=reason)
        self._state.warnings.show(problem, LISTEN_TOPIC)
        self._state.tasks.later(LISTEN_AGAIN_SECONDS, self._try_again)
        self._settle()

    def _settle(self) -> None:
        self._starting = False
        self.changed.emit()
        self._follow_settings()

    def _try_again(self) -> None:
        """The port may have been another window's, or the network may have been down."""
        if self._receiver is None:
            self._restart()

    def _arrived(self, content: bytes) -> None:
        try:
            _register(self._state, Source.NETWORK, "", content)
        except (InputError, OSError) as error:
            problem = tr("A film could not be stored, so the X-ray unit must send it again. {cause}")
            self._state.tasks.post(partial(self._show_refusal, problem.format(cause=explain_failure(error))))
            raise

    def _turned_away(self, message: Message) -> None:
        self._state.tasks.post(partial(self._show_refusal, message.words()))

    def _show_refusal(self, sentence: str) -> None:
        if TURNED_AWAY_TOPIC not in self._state.warnings.current:  # the earlier ones were dismissed
            self._refusals.clear()
        if sentence not in self._refusals:
            self._refusals.append(sentence)
        self._state.warnings.show("\n".join(self._refusals), TURNED_AWAY_TOPIC)
