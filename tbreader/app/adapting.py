"""Adapting to this site: how many results it has, a new profile on offer, and the stored profiles."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tbreader.app.events import Event
from tbreader.app.state import AppState
from tbreader.app.tasks import Job, explain_failure
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.calibration_needs import FEWEST_NEGATIVES, FEWEST_POSITIVES, Tally
from tbreader.engine.scoring.profile_files import Aim, dated_name
from tbreader.engine.scoring.profiles import list_profiles
from tbreader.research.site_films import Counter
from tbreader.research.site_results import site_results

if TYPE_CHECKING:  # the module imports scikit-learn, so only the background loads it
    from tbreader.research.site_profiles import Offer


def needs_in_words(tally: Tally) -> list[str]:
    """What the register has, and how many more results adapting needs."""
    sentences = [
        tr(
            "Adults with a film and a test result: {positives} positive and {negatives} negative. "
            "Adapting needs {fewest_positives} and {fewest_negatives}."
        ).format(
            positives=tally.positives,
            negatives=tally.negatives,
            fewest_positives=FEWEST_POSITIVES,
            fewest_negatives=FEWEST_NEGATIVES,
        )
    ]
    if tally.is_enough:
        sentences.append(tr("That is enough to measure."))
    else:
        lacking = tr("More results needed: {positives} positive, {negatives} negative.")
        sentences.append(lacking.format(positives=tally.positives_lacking, negatives=tally.negatives_lacking))
    if tally.unflagged_lacking:
        unflagged = tr(
            "To flag fewer people, it also needs results of people who were not flagged: {count} more. "
            "Pick them at random, such as every tenth person."
        )
        sentences.append(unflagged.format(count=tally.unflagged_lacking))
    return sentences


class Adapting:
    """No profile is saved or used before `accept`."""

    def __init__(self, state: AppState) -> None:
        self.changed: Event[[]] = Event()
        self.profiles = list_profiles(default_models())
        self.tally: Tally | None = None  # of the register's results, once they are counted
        self.offer: Offer | None = None
        self.progress = ""  # set while it measures
        self.problem = ""
        self._state = state
        self._job: Job | None = None
        self._counting = state.tasks.start(
            lambda job: site_results(state.register).tally(state.profile), self._counted, self._failed
        )

    @property
    def active(self) -> str:
        """The name of the profile in use."""
        return self._state.profile.name

    def measure(self, aim: Aim, table: Path | None = None, name: str = "") -> None:
        """Works out a new profile, from a table or else from the register."""
        state, present = self._state, self._state.profile

        def work(counter: Counter) -> "Offer":
            from tbreader.research.site_profiles import adapt, origin_of

            return adapt(name or dated_name(), origin_of(table, aim), present, state.register, counter)

        self._start(work)

    def renew(self, name: str, table: Path | None = None) -> None:
        """Works out the successor of a profile that was made for other models."""

        def work(counter: Counter) -> "Offer":
            from tbreader.research.site_profiles import renew

            return renew(name, table, self._state.register, counter)

        self._start(work)

    def accept(self) -> None:
        """Saves the profile on offer, and uses it from now on."""
        if self.offer is None:
            return
        try:
            self.offer.save()
        except (InputError, OSError) as error:
            self.problem = explain_failure(error)
            self.changed.emit()
            return
        self.profiles = list_profiles(default_models())
        self.use(self.offer.calibration.profile.name)

    def use(self, name: str) -> None:
        """Makes a stored profile the active one."""
        self._state.use_profile(name)
        self.clear()

    def clear(self) -> None:
        """Stops measuring, and withdraws the offer."""
        if self._job:
            self._job.cancel()
        self._job, self.offer, self.progress, self.problem = None, None, "", ""
        self.changed.emit()

    def close(self) -> None:
        """Stops all its work."""
        self._counting.cancel()
        self.clear()

    def _start(self, work: Callable[[Counter], "Offer"]) -> None:
        self.clear()
        self.progress = tr("Measuring…")
        self._job = self._state.tasks.start(
            lambda job: work(partial(job.tell, self._scored)), self._offered, self._failed
        )
        self.changed.emit()

    def _counted(self, tally: Tally) -> None:
        self.tally = tally
        self.changed.emit()

    def _scored(self, done: int, total: int) -> None:
        self.progress = tr("Scoring film {done} of {total}…").format(done=done, total=total)
        self.changed.emit()

    def _offered(self, offer: "Offer") -> None:
        self.offer, self.progress = offer, ""
        self.changed.emit()

    def _failed(self, problem: str) -> None:
        self.problem, self.progress = problem, ""
        self.changed.emit()
