"""The films on screen in Review, and how they follow the register, the loader and the settings."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from tbreader.app.events import Event
from tbreader.app.loading import Loaded, Source
from tbreader.app.review.blinding import Blinding
from tbreader.app.review.catalogue import Catalogue
from tbreader.app.review.entries import Entry
from tbreader.app.review.measuring import Measuring
from tbreader.app.review.open_film import OpenFilm
from tbreader.app.review.reading import Reading
from tbreader.app.review.timeline import Moment, earlier_film, timeline_of
from tbreader.app.review.worklist import Filter, Scope, Worklist
from tbreader.app.state import AppState
from tbreader.register.database import RegisterError, impatient
from tbreader.register.reads import Impression

PREFETCHED = 2


class ReviewSession:
    """One film is being read, and another may lie beside it."""

    def __init__(self, state: AppState, ask_reader: Callable[[], bool]) -> None:
        """`ask_reader` asks for the reader's name, and returns whether one was given."""
        self.changed: Event[[]] = Event()
        self.timeline_changed: Event[[]] = Event()
        self.state = state
        self.catalogue = Catalogue(state)
        self.blinding = Blinding(state)
        self.worklist = Worklist(state, self.catalogue, self.blinding)
        self.measuring = Measuring(state.warnings)
        self.reading = Reading(state, self.blinding, self.measuring, ask_reader)
        self.current: OpenFilm | None = None
        self.beside: OpenFilm | None = None
        self.timeline: list[Moment] = []
        self._entries: tuple[Entry | None, Entry | None] = (None, None)
        self._is_on_screen = False
        state.loader.changed.connect(self._loaded)
        state.preferences_changed.connect(self._settings_changed)
        state.profile_changed.connect(self.refresh)
        state.register_changed.connect(self._register_changed)
        self.reading.saving.changed.connect(self._saved)
        self.catalogue.looked_for.connect(self._looked_for)
        self.worklist.changed.connect(self._listed)

    @property
    def earlier(self) -> Entry | None:
        """The same person's film before the one being read."""
        return earlier_film(self.current.entry, self.timeline) if self.current else None

    @property
    def is_busy(self) -> bool:
        """Whether what is on screen is still being worked out."""
        shown = (film for film in (self.current, self.beside) if film)
        is_loading = any(not (film.loaded.complete or film.is_missing) for film in shown)
        return is_loading or self.catalogue.is_searching or self.worklist.is_busy

    def enter(self) -> None:
        """Review has come on screen."""
        self._is_on_screen = True
        self.worklist.fetch()
        self.select(*self._entries)

    def leave(self) -> None:
        """Review is going off screen."""
        self._is_on_screen = False
        self.reading.save_all()
        with impatient():
            self.blinding.store()

    def open(self, paths: list[Path]) -> None:
        """Lists the films of these files and folders, and shows the first."""
        self.catalogue.open(paths, self._show_opened)
        self.worklist.show(Scope.OPENED, Filter.ALL)

    def open_demo(self) -> None:
        """Lists and shows the demo film."""
        self._show_opened(self.catalogue.open_demo())

    def select(self, entry: Entry | None, beside: Entry | None = None) -> None:
        """Shows a film to read, and perhaps another beside it."""
        self.reading.save_typing()
        self._entries = (entry, None if beside is entry else beside)
        self.worklist.pinned = entry if entry in self.worklist.rows else None
        self._want()
        self.refresh()

    def compare(self, beside: Entry | None) -> None:
        """Puts a film beside the one being read, or takes it away."""
        if self.current:
            self.select(self.current.entry, beside)

    def step(self, step: int) -> None:
        """Shows the list's next film or, with -1, the one before."""
        if following := self.worklist.following(self._entries[0], step):
            self.select(following[0])

    def answer(self, impression: Impression) -> None:
        """Labels the film, then moves to an unread one. A blind read stays, to be compared with the model."""
        film = self.current
        if film and self.reading.choose_impression(film, impression) and not self.state.preferences.blind:
            rows = self.worklist.following(film.entry) + self.worklist.rows
            unread = next((entry for entry in rows if not entry.is_read_by(self.state.reader)), None)
            if unread:
                self.select(unread)

    def undo(self) -> None:
        """Takes back the last change, and shows the film that it was made to."""
        entry = self.reading.undo()
        if entry and entry is not self._entries[0]:
            self.select(entry)

    def begin_second_reading(self, reader: str) -> None:
        """Lists the films that others have read, for a colleague who has seen nothing of them yet."""
        self.reading.save_typing()
        self.state.set_preferences(reader=reader, reader_confirmed=True, blind=True)
        self.worklist.show(self.worklist.scope, Filter.SECOND_READING)
        self.select(next(iter(self.worklist.rows), None))

    def assess_again(self) -> None:
        """Puts the present model's assessment in place of the stored one, which stays in the history."""
        film = self.current
        assessment = film.loaded.assessment(self.state.profile) if film else None
        if film and film.case and assessment:
            record = film.entry.register.films.record_assessment
            self.reading.saving.attempt(
                film.entry, partial(record, film.case.film.id, assessment, replace=True)
            )

    def refresh(self) -> None:
        """Reads the films on screen from the loader and the register again."""
        if not self._is_on_screen:
            return
        self.current, self.beside = (self._opened(entry) if entry else None for entry in self._entries)
        if any(entry and entry.is_deleted for entry in self._entries):
            self.worklist.arrange()
            self.select(None if self.current is None or self.current.entry.is_deleted else self.current.entry)
            return
        self._update_timeline()
        self.blinding.note_shown(entry for entry in self._entries if entry)
        self.changed.emit()

    def _update_timeline(self) -> None:
        try:
            self.timeline = timeline_of(self.current, self.catalogue) if self.current else []
        except RegisterError:
            self.timeline = []  # the film's own doubts give the reason
        self.timeline_changed.emit()

    def _opened(self, entry: Entry) -> OpenFilm:
        loaded = self.state.loader.get(entry.source)
        is_missing = (entry.source is None and not entry.is_being_found) or not entry.matches(loaded)
        if is_missing:
            loaded = Loaded()
        context, doubts = self.catalogue.take(entry, loaded)
        return OpenFilm(
            entry,
            loaded,
            context,
            doubts=doubts,
            reader=self.state.reader,
            hidden=self.blinding.hides(entry),
            is_missing=is_missing,
            hide_identity=self.state.preferences.hide_identity,
        )

    def _show_opened(self, first: Entry) -> None:
        self.worklist.show(Scope.OPENED, Filter.ALL)
        self.select(first)

    def _want(self) -> None:
        if self._is_on_screen:
            upcoming = self.worklist.following(self._entries[0])[:PREFETCHED]
            self.state.loader.want(self._sources(self._entries), self._sources(upcoming))

    def _sources(self, entries: Iterable[Entry | None]) -> list[Source]:
        return [source for entry in entries if entry and (source := self.catalogue.source_of(entry))]

    def _listed(self) -> None:
        if self._entries[0] is None and self.worklist.rows and not self.catalogue.is_searching:
            self.select(self.worklist.rows[0])
        elif self._is_on_screen:
            self._want()
            self._update_timeline()

    def _looked_for(self, entry: Entry) -> None:
        if entry.source:
            self._want()
        if entry in self._entries:
            self.refresh()

    def _loaded(self, source: Source) -> None:
        if any(entry and entry.source == source for entry in self._entries):
            self.refresh()

    def _saved(self, entry: Entry) -> None:
        with suppress(RegisterError):  # `refresh` shows why
            self.catalogue.look_up(entry)
        self.worklist.follow_own_change()
        self.refresh()

    def _settings_changed(self) -> None:
        self.worklist.arrange()
        self.refresh()

    def _register_changed(self) -> None:
        if self._is_on_screen:
            self.worklist.fetch_soon()
            self.refresh()
