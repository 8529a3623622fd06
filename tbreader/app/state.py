"""What the workspaces share. Each keeps the rest in a model of its own."""

import msgspec

from tbreader.app.events import Event
from tbreader.app.loading import Loader
from tbreader.app.preferences import load_preferences, save_preferences
from tbreader.app.tasks import Tasks, explain_failure
from tbreader.app.warnings import Warnings
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import activate, starting_profile

PROFILE_TOPIC = "profile"


class AppState:
    """The settings, the profile and the register, with the means to work in the background."""

    def __init__(self, tasks: Tasks) -> None:
        self.preferences_changed: Event[[]] = Event()
        self.profile_changed: Event[[]] = Event()
        self.register_changed: Event[[]] = Event()  # by this window or by another process
        self.told: Event[[str]] = Event()  # a passing confirmation, such as "The report is saved."
        self.tasks = tasks
        self.warnings = Warnings()
        self.loader = Loader(tasks, self.warnings.show)
        self.preferences, damage = load_preferences()
        if damage:
            self.warnings.show(damage, "preferences")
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
        try:
            save_preferences(**changes)
        except OSError as error:
            problem = tr("The setting could not be saved. {cause}").format(cause=explain_failure(error))
            self.warnings.show(problem)
        self.preferences_changed.emit()

    def use_profile(self, name: str) -> None:
        """Makes it the profile for new assessments. Those in the register stay as they were said."""
        try:
            self.profile = activate(default_models(), name)
        except (InputError, OSError) as error:
            self.warnings.show(explain_failure(error))
            return
        self.warnings.clear(PROFILE_TOPIC)
        self.profile_changed.emit()
