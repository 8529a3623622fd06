"""Looks after the register while the window is open: other windows' changes, and the daily backup."""

from tbreader.app.state import REGISTER_TOPIC, AppState
from tbreader.app.tasks import Priority
from tbreader.common.language import tr
from tbreader.register.backups import back_up_daily

POLL_SECONDS = 1
FIRST_BACKUP_SECONDS = 20  # the window has opened by then
BACKUP_SECONDS = 3600
BACKUP_TOPIC = "backup"


class Upkeep:
    """Fires `state.register_changed` for every change, and keeps a warning up while the register fails."""

    def __init__(self, state: AppState) -> None:
        self._state = state
        self._revision: int | None = None

    def start(self) -> None:
        """Runs until the window closes."""
        self._poll()
        self._state.tasks.later(FIRST_BACKUP_SECONDS, self._back_up)

    def _poll(self) -> None:
        state = self._state
        state.tasks.start(lambda job: state.register.revision(), self._polled, self._failed)

    def _polled(self, revision: int) -> None:
        if self._revision is None:
            self._state.warnings.clear(REGISTER_TOPIC)
        self._follow(revision)

    def _failed(self, reason: str) -> None:
        self._state.warn_of_register(reason, REGISTER_TOPIC)
        self._follow(None)

    def _follow(self, revision: int | None) -> None:
        self._state.tasks.later(POLL_SECONDS, self._poll)
        if revision != self._revision:
            self._revision = revision
            self._state.check_register()

    def _back_up(self) -> None:
        state = self._state

        def failed(reason: str) -> None:
            problem = tr("Today's backup of the register could not be made. {cause}")
            state.warn_of_register(problem.format(cause=reason), BACKUP_TOPIC)

        state.tasks.later(BACKUP_SECONDS, self._back_up)
        state.tasks.start(
            lambda job: back_up_daily(state.register),
            lambda _: state.warnings.clear(BACKUP_TOPIC),
            failed,
            Priority.BACKGROUND,
        )
