"""Scores the register's films that have no assessment yet, however and whenever they came."""

from functools import partial

from tbreader.app.loading import Loaded, Source
from tbreader.app.refreshing import Refresher
from tbreader.app.state import AppState
from tbreader.app.tasks import Priority
from tbreader.common.language import tr
from tbreader.engine.scoring.profiles import Profile
from tbreader.register.case import Case
from tbreader.register.ids import film_id_of
from tbreader.register.register import Register
from tbreader.register.replay import is_provisional

QUEUED_AT_ONCE = 50
RETRY_SECONDS = 5
SCORING_TOPIC = "scoring"

Files = dict[str, Source | None]  # by film; None where the register has a film's records but not its file


def _unscored(register: Register, taken: frozenset[str], most: int) -> Files:
    new = [film_id for film_id in register.films.unscored() if film_id not in taken]
    cases = (register.film(film_id) for film_id in new[:most])
    paths = {case.film.id: register.films.path(case.film) for case in cases if case}
    return {film_id: Source(path) if path else None for film_id, path in paths.items()}


def _needs_score(case: Case) -> bool:
    return all(map(is_provisional, case.film.assessments))


def _record(register: Register, loaded: Loaded, profile: Profile) -> bool:
    """Whether the film is now scored for good. It is found by the very bytes that were analysed."""
    case = register.film(film_id_of(loaded.digest))
    if case and _needs_score(case) and (assessment := loaded.assessment(profile)):
        case = register.films.record_assessment(case.film.id, assessment)
    return case is None or not _needs_score(case)


class Scoring:
    """What is left to score is a query of the register, so a power cut loses none of it."""

    def __init__(self, state: AppState) -> None:
        self._state = state
        self._queued: set[Source] = set()
        self._taken: set[str] = set()  # one that could not be scored waits for the next start
        # A register that fails is reported by `Upkeep`, which also says when it works again.
        self._finder = Refresher[Files](state.tasks, self._queue, lambda reason: None)

    def start(self) -> None:
        """Runs until the window closes."""
        self._state.register_changed.connect(self._look)
        self._state.loader.finished.connect(self._finished)
        self._look()

    def _look(self) -> None:
        room = max(QUEUED_AT_ONCE - len(self._queued), 0)
        self._finder.request(partial(_unscored, self._state.register, frozenset(self._taken), room))

    def _queue(self, files: Files) -> None:
        sources = [source for film_id, source in files.items() if source and film_id not in self._taken]
        self._taken.update(files)
        self._queued.update(sources)
        self._state.loader.queue(sources)
        if files:
            self._look()

    def _finished(self, source: Source, loaded: Loaded) -> None:
        """The film on screen is stored too, without waiting for its turn."""
        if source.stamp is not None:  # not a copy in the register
            return
        self._queued.discard(source)
        if loaded.digest:
            self._store(loaded)
        else:
            self._look()

    def _store(self, loaded: Loaded) -> None:
        state, profile = self._state, self._state.profile
        film_id = film_id_of(loaded.digest)

        def stored(is_final: bool) -> None:
            state.warnings.clear(SCORING_TOPIC)
            if is_final:
                self._taken.discard(film_id)
            state.check_register()

        def failed(reason: str) -> None:
            problem = tr("A film's score is not saved yet. {cause}").format(cause=reason)
            state.warn_of_register(problem, SCORING_TOPIC)
            state.tasks.later(RETRY_SECONDS, partial(self._release, film_id))

        state.tasks.start(
            lambda job: _record(state.register, loaded, profile), stored, failed, Priority.URGENT
        )

    def _release(self, film_id: str) -> None:
        self._taken.discard(film_id)
        self._state.check_register()
