"""The lists beside the desk: today's queue, the to-do lists and the search."""

from dataclasses import dataclass, field
from datetime import date
from enum import Enum, auto

from tbreader.app.events import Event
from tbreader.app.refreshing import Refresher
from tbreader.app.state import REGISTER_TOPIC, AppState
from tbreader.register.lists import Todo
from tbreader.register.register import Register
from tbreader.register.summary import FilmSummary

ROWS = 200  # the search finds the rest
REFRESH_SECONDS = 60  # today ends at midnight, whether or not the register changes


class Listing(Enum):
    """The lists that are not to-do lists."""

    TODAY = auto()
    MATCHES = auto()  # people who may be one and the same


View = Listing | Todo


@dataclass(frozen=True)
class Page:
    """One reading of the register."""

    rows: list[FilmSummary] = field(default_factory=list)  # of the chosen list, or the search
    today: list[FilmSummary] = field(default_factory=list)
    counts: dict[View, int] = field(default_factory=dict)  # for today, how many are waiting
    view: View | None = None  # None for a search, and for a register that could not be read


def _read_page(register: Register, view: View, search: str) -> Page:
    lists = register.lists
    today = lists.queue(date.today(), ROWS)
    matches = lists.matches()
    counts: dict[View, int] = {
        Listing.TODAY: lists.waiting_count(),
        Listing.MATCHES: len(matches),
    }
    for todo, count in lists.todo_counts().items():
        counts[todo] = count
    if search:
        rows = lists.search(search, ROWS)
    elif isinstance(view, Todo):
        rows = lists.todo(view, ROWS)
    else:
        rows = today if view is Listing.TODAY else matches
    return Page(rows, today, counts, None if search else view)


class Lists:
    """Follows the register. A search takes the place of the chosen list until it is emptied."""

    def __init__(self, state: AppState) -> None:
        self.changed: Event[[]] = Event()
        self.view: View = Listing.TODAY
        self.search = ""
        self.page = Page()
        self._state = state
        self._refresher = Refresher(state.tasks, self._show, self._failed)
        self.has_failed = False
        state.register_changed.connect(self._refresh)
        self._refresh_now_and_then()

    @property
    def busy(self) -> bool:
        """Whether `page` is about to be replaced."""
        return self._refresher.busy

    @property
    def waiting(self) -> list[FilmSummary]:
        """Those who have not been seen yet, first come first."""
        return [row for row in self.page.today if row.waiting]

    def choose(self, view: View) -> None:
        """Shows that list, and ends the search."""
        self.view, self.search = view, ""
        self._refresher.cancel()
        self._refresh()

    def find(self, text: str) -> None:
        """By part of a name or ID, whatever the case or accents."""
        self.search = text.strip()
        self._refresher.cancel()
        self._refresh()

    def _refresh(self) -> None:
        register, view, search = self._state.register, self.view, self.search
        self._refresher.request(lambda: _read_page(register, view, search))

    def _refresh_now_and_then(self) -> None:
        self._refresh()
        self._state.tasks.later(REFRESH_SECONDS, self._refresh_now_and_then)

    def _show(self, page: Page) -> None:
        if self.has_failed:
            self._state.warnings.clear(REGISTER_TOPIC)
        self.has_failed = False
        self.page = page
        self.changed.emit()

    def _failed(self, reason: str) -> None:
        """An old row could say that someone needs nothing, so none is kept."""
        self._state.warn_of_register(reason, REGISTER_TOPIC)
        self.has_failed = True
        self.page = Page()
        self.changed.emit()
