"""Every film that Review knows: the files that were opened, and the register's."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from tbreader.app import demo
from tbreader.app.events import Event
from tbreader.app.loading import Loaded, Source
from tbreader.app.practice import PracticeRegister
from tbreader.app.review.entries import Entry
from tbreader.app.review.people import foreseen_case
from tbreader.app.state import REGISTER_TOPIC, AppState
from tbreader.app.tasks import Job, Priority
from tbreader.common.codes import DeskCode
from tbreader.common.language import tr
from tbreader.common.messages import Message
from tbreader.engine.assessment import Assessment
from tbreader.films.reading import find_films
from tbreader.register import records
from tbreader.register.case import Case, unregistered_case
from tbreader.register.database import RegisterError, impatient
from tbreader.register.register import Register
from tbreader.register.replay import is_provisional
from tbreader.register.summary import FilmSummary
from tbreader.reports.report import report_of_case


class Catalogue:
    """An opened file stays where it is and is scored in the background. Nothing is registered here."""

    def __init__(self, state: AppState) -> None:
        self.changed: Event[[]] = Event()
        self.looked_for: Event[[Entry]] = Event()  # its file has been found, or is not at hand
        self.opened: list[Entry] = []
        self._state = state
        self._numbers = count(1)
        self._by_source: dict[Source, Entry] = {}
        self._registered: dict[str, Entry] = {}
        self._searches = 0
        state.loader.finished.connect(self._finished)
        state.profile_changed.connect(self._score_again)

    @property
    def is_searching(self) -> bool:
        """Whether a folder is still being searched for films."""
        return self._searches > 0

    def open(self, paths: list[Path], opened: Callable[[Entry], object]) -> None:
        """Lists the films in these files and folders, then calls `opened` with the first."""

        def search(job: Job) -> list[Source]:
            return [Source.of(path) for path in find_films([path.absolute() for path in paths])]

        def found(sources: list[Source]) -> None:
            self._searches -= 1
            if sources:
                self._add(
                    [source for source in sources if source not in self._by_source], self._state.register
                )
                opened(self._by_source[sources[0]])
            else:
                self._state.warnings.show(tr("No films were found there."))

        def failed(reason: str) -> None:
            self._searches -= 1
            self._state.warnings.show(reason)

        self._searches += 1
        self._state.tasks.start(search, found, failed, Priority.URGENT)

    def open_demo(self) -> Entry:
        """The demo film can be read and signed like any other, in a register that is thrown away."""
        source = Source(demo.demo_path())
        if source not in self._by_source:
            self._add([source], PracticeRegister())
            self._by_source[source].caption = tr(demo.DESCRIPTION)
        return self._by_source[source]

    def single(self, path: Path) -> Entry:
        """An entry for one file, which is not listed unless it was opened."""
        source = Source.of(path.absolute())
        return self._by_source.get(source) or Entry(next(self._numbers), self._state.register, source)

    def registered(self, summary: FilmSummary) -> Entry:
        """The one entry for this film of the register, brought up to date."""
        entry = self._registered.get(summary.id)
        if entry is None:
            entry = Entry(next(self._numbers), self._state.register, digest=summary.digest)
            self._registered[summary.id] = entry
        entry.summary = summary
        return entry

    def source_of(self, entry: Entry) -> Source | None:
        """None for a registered film whose file is not at hand, or is still being looked for."""
        if entry.source is None and entry.summary and not entry.is_being_found:
            copy = entry.register.store.film_file(entry.summary.id)
            if copy.is_file():
                entry.source = Source.of(copy)
            else:
                self._find(entry, entry.summary)
        return entry.source

    def look_up(self, entry: Entry) -> None:
        """Reads the film's row from the register again. Raises RegisterError."""
        if entry.digest:
            self.update([entry], entry.register.lists.with_digests([entry.digest]))

    def take(self, entry: Entry, loaded: Loaded) -> tuple[Case, tuple[Message, ...]]:
        """Notes what the loader has found so far. Returns the film's case, and a doubt if that is unsure."""
        entry.digest = loaded.digest or entry.digest
        if loaded.preview:
            entry.header = loaded.preview.identity
        fresh = loaded.assessment(self._state.profile)
        before = (entry.summary, entry.answer, entry.assessment)
        doubts: tuple[Message, ...] = ()
        try:
            case = self._case_of(entry, fresh)
        except RegisterError as error:
            entry.summary, doubts = None, (error.message,)
            case = unregistered_case(entry.header, fresh, file_name=entry.file_name)
        if self._state.is_unsaved(entry.film_id):
            doubts += (DeskCode.NOT_SAVED(),)
        if fresh:
            entry.assessment = replace(fresh, findings=())
            entry.answer = report_of_case(case, doubts=doubts).answer
        if before != (entry.summary, entry.answer, entry.assessment):
            self.changed.emit()
        return case, doubts

    def update(self, entries: list[Entry], summaries: dict[str, FilmSummary]) -> None:
        """Takes the register's rows for these films, by digest. A deleted one leaves the list."""
        deleted = [entry for entry in entries if entry.summary and entry.digest not in summaries]
        for entry in entries:
            entry.summary = summaries.get(entry.digest)
        for entry in deleted:
            entry.is_deleted = True
        if deleted:
            self.opened = [entry for entry in self.opened if not entry.is_deleted]
            self._by_source = {entry.source: entry for entry in self.opened if entry.source}
            self._registered = {key: entry for key, entry in self._registered.items() if not entry.is_deleted}
            self.changed.emit()

    def _find(self, entry: Entry, film: FilmSummary) -> None:
        """A file that lies elsewhere is read whole to see that it is the same, perhaps from a slow drive."""

        def find(job: Job) -> Source | None:
            path = entry.register.films.path(film)
            return Source.of(path) if path else None

        def found(source: Source | None) -> None:
            entry.source, entry.is_being_found = entry.source or source, False
            self.looked_for.emit(entry)

        def failed(reason: str) -> None:
            self._state.warn_of_register(reason, REGISTER_TOPIC)
            found(None)

        entry.is_being_found = True
        self._state.tasks.start(find, found, failed, Priority.URGENT)

    def _note_place(self, source: Source, film: FilmSummary, register: Register) -> None:
        """A film that was read where it lay is found again once its folder is opened in a new place."""

        def note(job: Job) -> None:
            if register.films.path(film) is None and Source.of(source.path) == source:
                register.films.add(source.path, records.Source.REVIEW)

        def noted(_: None) -> None:
            if listed := self._registered.get(film.id):
                listed.source = source

        self._state.tasks.start(note, noted, self._state.warnings.show, Priority.BACKGROUND)

    def _case_of(self, entry: Entry, fresh: Assessment | None) -> Case:
        """A film that was read before it was fully scored gets the fresh assessment now."""
        self.look_up(entry)
        case = entry.register.film(entry.summary.id) if entry.summary else None
        if case is None:
            return foreseen_case(entry, fresh)
        if fresh and (case.film.assessment is None or is_provisional(case.film.assessment)):
            with impatient():
                case = entry.register.films.record_assessment(case.film.id, fresh)
            self.look_up(entry)
        return case

    def _add(self, sources: list[Source], register: Register) -> None:
        for source in dict.fromkeys(sources):
            self._by_source[source] = Entry(next(self._numbers), register, source)
            self.opened.append(self._by_source[source])
        self._state.loader.queue(sources)
        self.changed.emit()

    def _finished(self, source: Source, loaded: Loaded) -> None:
        entry = self._by_source.get(source)
        if entry and entry.matches(loaded):
            self.take(entry, loaded)
            if entry.summary and entry.summary.source is records.Source.REVIEW:
                self._note_place(source, entry.summary, entry.register)

    def _score_again(self) -> None:
        """A registered film keeps what was said of it."""
        stale = [entry for entry in self.opened if entry.result is entry.assessment]
        for entry in stale:
            entry.assessment = entry.answer = None
        self._state.loader.queue(entry.source for entry in stale if entry.source)
        self.changed.emit()
