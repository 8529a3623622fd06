"""What the workspaces share. Each keeps the rest in a model of its own."""

from collections.abc import Callable

import msgspec

from tbreader.app.events import Event
from tbreader.app.loader import Loader
from tbreader.app.preferences import load_preferences, save_preferences
from tbreader.app.tasks import Tasks, explain_failure
from tbreader.app.warnings import Remedy, Warnings
from tbreader.common.codes import RegisterCode
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import activate, starting_profile
from tbreader.register.register import Register

PROFILE_TOPIC, REGISTER_TOPIC = "profile", "register"


class AppState:
    """The settings, the profile and the register, with the means to work in the background."""

    def __init__(self, tasks: Tasks) -> None:
        self.preferences_changed: Event[[]] = Event()
        self.profile_changed: Event[[]] = Event()
        self.register_changed: Event[[]] = Event()  # by this window or by another process
        self.restore_wanted: Event[[]] = Event()  # the user took the offer of a backup
        self.told: Event[[str]] = Event()  # a passing confirmation, such as "The report is saved."
        self._unsaved: list[Callable[[], set[str]]] = []
        self.tasks = tasks
        self.warnings = Warnings()
        self.loader = Loader(tasks, self.warnings.show)
        self.preferences, damage = load_preferences()
        if damage:
            self.warnings.show(damage, "preferences")
        self.register = Register(author=self.reader)  # any call may raise RegisterError
        self.profile, problem = starting_profile(default_models())
        if problem:
            self.warnings.show(problem.words(), PROFILE_TOPIC)

    @property
    def reader(self) -> str:
        """The name that reads are saved under. Empty until the user has given one."""
        return self.preferences.reader if self.preferences.reader_confirmed else ""

    def set_preferences(self, **changes: object) -> None:
        """Takes effect at once, even if it cannot be stored."""
        changed = msgspec.structs.replace(self.preferences, **changes)
        if changed == self.preferences:
            return
        self.preferences = changed
        self.register.author = self.reader
        try:
            save_preferences(**changes)
        except OSError as error:
            problem = tr("The setting could not be saved. {cause}").format(cause=explain_failure(error))
            self.warnings.show(problem)
        self.preferences_changed.emit()

    def check_register(self) -> None:
        """Call it after writing to the register, so that the window follows without waiting for a poll."""
        self.register_changed.emit()

    def watch_unsaved(self, film_ids: Callable[[], set[str]]) -> None:
        """For whatever holds changes back from the register: `film_ids` gives the films that they are to."""
        self._unsaved.append(film_ids)

    def is_unsaved(self, film_id: str | None) -> bool:
        """Whether any workspace holds a change to this film. None may clear it meanwhile."""
        return bool(film_id) and any(film_id in film_ids() for film_ids in self._unsaved)

    def warn_of_register(self, reason: str, topic: str = "") -> None:
        """Shows why a call to the register failed, and offers the backups if it is damaged."""
        is_damaged = RegisterCode.DAMAGED().words() in reason
        remedy = Remedy(tr("Restore a backup…"), self.restore_wanted.emit) if is_damaged else None
        self.warnings.show(reason, topic, remedy)

    def use_profile(self, name: str) -> None:
        """Makes it the profile for new assessments. Those in the register stay as they were said."""
        try:
            self.profile = activate(default_models(), name)
        except (InputError, OSError) as error:
            self.warnings.show(explain_failure(error))
            return
        self.warnings.clear(PROFILE_TOPIC)
        self.profile_changed.emit()
