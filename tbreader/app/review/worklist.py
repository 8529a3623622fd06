"""Which films are listed, and in what order."""

from collections.abc import Callable
from datetime import date
from enum import Enum, IntEnum
from typing import Any, NamedTuple

from tbreader.app.events import Event
from tbreader.app.refreshing import Refresher
from tbreader.app.review.blinding import Blinding
from tbreader.app.review.catalogue import Catalogue
from tbreader.app.review.entries import Entry
from tbreader.app.state import REGISTER_TOPIC, AppState
from tbreader.common.language import mark
from tbreader.common.text import folded
from tbreader.register.summary import FilmSummary
from tbreader.register.verdicts import Step, Verdict

MOST_REGISTERED = 10_000  # the latest; a search finds the others
ARRANGE_AFTER_SECONDS = 0.25  # while films are being scored
FETCH_AFTER_SECONDS = 1.5  # after a change to the register
REFUSED, UNSCORED = -1, -2  # sorted below every score


class Scope(Enum):
    """Where the films come from."""

    OPENED = mark("Opened files")
    REGISTER = mark("The register")


class Filter(Enum):
    """Which of them are listed."""

    ALL = mark("All")
    UNREAD = mark("Unread")
    UNSIGNED = mark("Read, not signed")
    FLAGGED = mark("Flagged")
    NOT_CLEARED = mark("Not cleared")
    CLINICIAN = mark("Waiting for a clinician")
    UNREADABLE = mark("Cannot read")
    SECOND_READING = mark("For a second reading")
    DISAGREEMENTS = mark("Disagreements")


class Column(IntEnum):
    """The columns, each of which can be sorted on."""

    NAME = 0
    ID = 1
    TAKEN = 2
    SCORE = 3
    READS = 4


class Fetched(NamedTuple):
    """What the register said of the opened films that were asked about, and its own list."""

    asked: dict[Entry, FilmSummary | None]  # each with the row that it had then
    answers: dict[str, FilmSummary]
    listed: list[FilmSummary]


class Worklist:
    """Most suspicious first, unless the reader chooses otherwise or reads blind."""

    def __init__(self, state: AppState, catalogue: Catalogue, blinding: Blinding) -> None:
        self.changed: Event[[]] = Event()
        self.scope, self.filter, self.search = Scope.REGISTER, Filter.ALL, ""
        self.sorted_on, self.descending = Column.SCORE, True
        self.rows: list[Entry] = []
        self.pinned: Entry | None = None  # the film on screen stays listed when it is read
        self._state, self._catalogue, self._blinding = state, catalogue, blinding
        self._registered: list[Entry] = []
        self._fetcher = Refresher[Fetched](state.tasks, self._fetched, self._fetch_failed)
        self._is_arranging_due = self._is_fetch_due = self._has_failed = False
        catalogue.changed.connect(self.arrange_soon)

    @property
    def entries(self) -> list[Entry]:
        """All the films of the scope, before any filter."""
        return self._catalogue.opened if self.scope is Scope.OPENED else self._registered

    @property
    def is_busy(self) -> bool:
        """Whether the rows are about to change."""
        return self._fetcher.busy or self._is_arranging_due

    def show(self, scope: Scope, kept: Filter, search: str = "") -> None:
        """Lists other films."""
        self.scope, self.filter, self.search = scope, kept, search
        self.pinned = None
        self.arrange()
        if scope is Scope.REGISTER:
            self.fetch()

    def sort(self, column: Column, descending: bool) -> None:
        """Sorts on another column, or the other way."""
        self.sorted_on, self.descending = column, descending
        self.arrange()

    def following(self, entry: Entry | None, step: int = 1) -> list[Entry]:
        """The rows after this one or, with a step of -1, those before it, nearest first."""
        if entry is None or entry not in self.rows:
            return self.rows[::step]
        return self.rows[self.rows.index(entry) :: step][1:]

    def arrange(self) -> None:
        """Filters and sorts the rows again."""
        self._is_arranging_due = False
        rows = [entry for entry in self.entries if not entry.is_deleted]
        if self.filter is not Filter.ALL:
            rows = [entry for entry in rows if entry is self.pinned or self._is_kept(entry)]
        for word in folded(self.search).split():
            rows = [entry for entry in rows if word in self._search_text(entry)]
        self.rows = sorted(rows, key=self._sort_key(), reverse=self.descending)
        self.changed.emit()

    def arrange_soon(self) -> None:
        """Many changes in a row lead to one `arrange`."""
        if not self._is_arranging_due:
            self._is_arranging_due = True
            self._state.tasks.later(ARRANGE_AFTER_SECONDS, self.arrange)

    def fetch_soon(self) -> None:
        """Many changes in a row lead to one `fetch`."""
        if not self._is_fetch_due:
            self._is_fetch_due = True
            self._state.tasks.later(FETCH_AFTER_SECONDS, self.fetch)

    def fetch(self) -> None:
        """Reads the rows from the register again, in the background."""
        self._is_fetch_due = False
        register, opened = self._state.register, self._catalogue.opened
        asked = {entry: entry.summary for entry in opened if entry.digest and entry.register is register}
        digests, query = [entry.digest for entry in asked], self._query()
        self._fetcher.request(lambda: Fetched(asked, register.lists.with_digests(digests), query()))

    def follow_own_change(self) -> None:
        """Rows that were read before the reader's change must not arrive after it."""
        self._fetcher.cancel()
        self.fetch_soon()
        self.arrange()

    def _fetched(self, found: Fetched) -> None:
        if self._has_failed:
            self._state.warnings.clear(REGISTER_TOPIC)
        self._has_failed = False
        not_looked_up_since = [entry for entry, summary in found.asked.items() if entry.summary is summary]
        self._catalogue.update(not_looked_up_since, found.answers)
        self._registered = [self._catalogue.registered(summary) for summary in found.listed]
        self.arrange()

    def _fetch_failed(self, reason: str) -> None:
        self._registered, self._has_failed = [], True
        self._state.warn_of_register(reason, REGISTER_TOPIC)
        self.arrange()

    def _query(self) -> Callable[[], list[FilmSummary]]:
        lists, search = self._state.register.lists, self.search.strip()
        if self.scope is Scope.OPENED:
            return list
        if self.filter is Filter.DISAGREEMENTS:
            return lists.disagreements
        if self.filter in (Filter.SECOND_READING, Filter.UNSIGNED):
            return lists.read_films
        if search and not self._state.preferences.hide_identity:
            return lambda: lists.search_films(search)
        return lambda: lists.recent(MOST_REGISTERED)

    def _search_text(self, entry: Entry) -> str:
        return entry.title(True) if self._state.preferences.hide_identity else entry.search_text

    def _is_kept(self, entry: Entry) -> bool:
        """A hidden film passes every filter on results, since leaving it out would tell."""
        reader = self._state.reader
        match self.filter:
            case Filter.UNREAD:
                return not entry.is_read_by(reader)
            case Filter.UNSIGNED:
                return any(read.reader == reader and not read.signed for read in entry.reads)
            case Filter.SECOND_READING:
                return bool(entry.reads) and not entry.is_read_by(reader)
            case Filter.DISAGREEMENTS:
                return entry.summary is not None and entry.summary.disagreement
            case Filter.UNREADABLE:
                return entry.result is not None and entry.result.score is None
        if self._blinding.hides(entry):
            return True
        if self.filter is Filter.FLAGGED:
            return entry.verdict is Verdict.ABNORMAL or (entry.result is not None and entry.result.flagged)
        if self.filter is Filter.CLINICIAN:
            return entry.step is Step.CLINICIAN
        return entry.verdict is not Verdict.NO_SIGNS

    def _sort_key(self) -> Callable[[Entry], Any]:
        hide_identity = self._state.preferences.hide_identity
        keys: dict[Column, Callable[[Entry], Any]] = {
            Column.NAME: lambda entry: entry.number if hide_identity else entry.title(False).casefold(),
            Column.ID: lambda entry: (len(entry.who.patient_id), entry.who.patient_id),
            Column.TAKEN: lambda entry: entry.who.taken or date.min,
            Column.SCORE: (lambda entry: 0) if self._blinding.hides_order else _suspicion,
            Column.READS: lambda entry: [read.label for read in self._blinding.visible_reads(entry)],
        }
        return keys[self.sorted_on]


def _suspicion(entry: Entry) -> float:
    result = entry.result
    if result is None:
        return UNSCORED
    return REFUSED if result.score is None else result.score
