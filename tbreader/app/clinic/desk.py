"""The desk in Triage: which film is on screen, and the one report on it."""

from collections.abc import Callable
from functools import partial

from tbreader.app.clinic.edits import Change, Edits
from tbreader.app.clinic.lists import Lists
from tbreader.app.clinic.visit import Visit, read_visit
from tbreader.app.events import Event
from tbreader.app.loading import Loaded, Source
from tbreader.app.refreshing import Refresher
from tbreader.app.results import ShownResult
from tbreader.app.state import AppState
from tbreader.common.codes import DeskCode
from tbreader.common.messages import Message
from tbreader.films.film import Identity
from tbreader.register.register import Register
from tbreader.reports.report import Report, report_of_case, report_of_film

PATIENCE_SECONDS = 0.3  # a change that takes longer to store is shown as a doubt meanwhile


class Desk:
    """A film that arrives never takes the place of the one on screen."""

    def __init__(self, state: AppState, lists: Lists) -> None:
        self.changed: Event[[]] = Event()
        self.leaving: Event[[]] = Event()  # the last moment to enter something about the film on screen
        self.register = state.register  # of the film on screen; the demo has one of its own
        self.film_id: str | None = None
        self.visit: Visit | None = None
        self.edits = Edits(state)
        self._state, self._lists = state, lists
        self._unregistered: Source | None = None
        self.trouble: Message | None = None  # why the records cannot be vouched for
        self._is_stale = False  # `visit` was read before the last change was stored
        self._on_screen = False
        self._when_current: list[Callable[[], object]] = []
        self._refresher = Refresher(state.tasks, self._show, self._failed)
        state.register_changed.connect(self._refresh)
        state.profile_changed.connect(self.changed.emit)
        state.loader.changed.connect(self._loaded)
        lists.changed.connect(self._call_next_if_free)
        self.edits.attempted.connect(self._refresher.cancel)

    @property
    def source(self) -> Source | None:
        """The file of the film on screen."""
        return self.visit.source if self.visit else self._unregistered

    @property
    def loaded(self) -> Loaded:
        """The picture and its evidence, so far. A file that now holds another film is not shown."""
        if self.visit and self.source is None:
            return Loaded(refusal=DeskCode.NO_FILE())
        loaded = self._state.loader.get(self.source)
        if self.visit and loaded.digest and loaded.digest != self.visit.case.film.digest:
            return Loaded(refusal=DeskCode.FILE_CHANGED())
        return loaded

    @property
    def is_free(self) -> bool:
        """Whether nobody is at the desk."""
        return self.film_id is None and self._unregistered is None

    @property
    def is_practice(self) -> bool:
        """Whether the film is the demo, and what is entered stays out of the clinic's register."""
        return self.register is not self._state.register

    @property
    def is_current(self) -> bool:
        """Whether `visit` holds everything that was entered."""
        return not self._is_stale

    @property
    def busy(self) -> bool:
        """Whether something on screen is about to change."""
        is_loading = self.source is not None and not self.loaded.complete
        return is_loading or self._refresher.busy or (bool(self.edits.films) and not self.edits.refused)

    def report(self) -> Report | None:
        """It rests on the stored assessment wherever there is one, whatever the profile is now."""
        doubts: tuple[Message, ...] = (self.trouble,) if self.trouble else ()
        if not self.is_current or self._state.is_unsaved(self.film_id):
            doubts += (DeskCode.NOT_SAVED(),)
        loaded = self.loaded
        if self.visit:
            case = self.visit.case
            fresh = None if case.film.assessment else loaded.assessment(self._state.profile)
            return report_of_case(case, fresh, doubts)
        if self._unregistered:
            identity = loaded.preview.identity if loaded.preview else Identity()
            assessment = loaded.assessment(self._state.profile)
            return report_of_film(identity, assessment, self._unregistered.path.name, doubts=doubts)
        return None

    def shown_result(self) -> ShownResult | None:
        """None until there is an answer."""
        report = self.report()
        if report is None or report.assessment is None:
            return None
        return ShownResult(report, self.loaded, self.source.path if self.source else None)

    def select(self, film_id: str | None, register: Register | None = None) -> None:
        """Brings a film of the clinic's register, or of another, to the desk. None clears the desk."""
        self._clear(film_id, register)
        self._refresh()
        self.changed.emit()

    def show_unregistered(self, source: Source, reason: str) -> None:
        """For a film that the register would not take. It may be flagged, but it is never cleared."""
        self._clear(None, None)
        self._unregistered, self.trouble = source, DeskCode.NOT_REGISTERED(cause=reason)
        self._want_picture()
        self.changed.emit()

    def step(self, rows_down: int) -> None:
        """Goes to a neighbour in the list, and marks nobody as done."""
        listed = [row.id for row in self._lists.page.rows]
        position = listed.index(self.film_id) + rows_down if self.film_id in listed else 0
        if 0 <= position < len(listed):
            self.select(listed[position])

    def finish(self) -> None:
        """Marks this film as done, and calls whoever has waited longest."""
        if self.visit and self.visit.case.film.waiting:
            self.edit(partial(self.register.films.set_waiting, self.visit.case.film.id, False))
        self.select(self.next_waiting())

    def next_waiting(self) -> str | None:
        """The film that `finish` would call."""
        in_hand = {self.film_id, *self.edits.films}
        return next((row.id for row in self._lists.waiting if row.id not in in_hand), None)

    def edit(self, change: Change) -> None:
        """Stores a change to the records of the film on screen."""
        self._is_stale = self.film_id is not None
        self.edits.add(self.film_id or "", change)
        self._state.tasks.later(PATIENCE_SECONDS, self._show_delay)

    def when_current(self, then: Callable[[], object]) -> None:
        """Calls `then` once what was entered is in the report, or has been refused."""
        if self.is_current or self.edits.refused:
            then()
        else:
            self._when_current.append(then)

    def set_on_screen(self, on_screen: bool) -> None:
        """The loader is shared, so the desk uses it only while Triage is shown."""
        self._on_screen = on_screen
        self._want_picture()

    def _clear(self, film_id: str | None, register: Register | None) -> None:
        self.leaving.emit()
        self._refresher.cancel()
        self.film_id, self.register = film_id, register or self._state.register
        self.visit = self._unregistered = self.trouble = None
        self._is_stale = film_id in self.edits.films
        self._when_current.clear()

    def _refresh(self) -> None:
        if self.film_id:
            today = [] if self.is_practice else self._lists.page.today
            self._refresher.request(partial(read_visit, self.register, self.film_id, today))

    def _show(self, visit: Visit | None) -> None:
        if visit is None:
            self.select(None)
            self._call_next_if_free()
            return
        self.visit, self.trouble = visit, None
        self._want_picture()
        self._settle()

    def _failed(self, reason: str) -> None:
        self.trouble = DeskCode.NO_RECORDS(cause=reason)
        self._settle()

    def _settle(self) -> None:
        self._is_stale = self.film_id in self.edits.films
        if self._is_stale and not self.edits.refused:
            return  # the register is read again when the change has been stored
        self.changed.emit()
        waiting, self._when_current = self._when_current, []
        for then in waiting:
            then()

    def _show_delay(self) -> None:
        if not self.is_current:
            self.changed.emit()

    def _loaded(self, source: Source) -> None:
        if source == self.source:
            self.changed.emit()

    def _want_picture(self) -> None:
        if self._on_screen and self.source:
            upcoming = self.visit.upcoming if self.visit else None
            self._state.loader.want([self.source], [upcoming] if upcoming else [])

    def _call_next_if_free(self) -> None:
        if (
            self.is_free
            and not self.edits.films
            and not self._lists.busy
            and (film_id := self.next_waiting())
        ):
            self.select(film_id)
