"""The Month page: which dates are chosen, and their summary."""

from calendar import monthrange
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

from tbreader.app.events import Event
from tbreader.app.refreshing import Refresher
from tbreader.app.state import AppState
from tbreader.common.language import tr
from tbreader.common.storage import write_whole
from tbreader.register.cascade import Period
from tbreader.reports.summary import Summary, summarise, summary_workbook

MONTHS_A_YEAR, MONTHS_A_QUARTER = 12, 3


def months(day: date, offset: int = 0, count: int = 1) -> Period:
    """`count` whole months, starting `offset` months after the month of `day`."""
    first = day.year * MONTHS_A_YEAR + day.month - 1 + offset
    first_year, first_month = divmod(first, MONTHS_A_YEAR)
    last_year, last_month = divmod(first + count - 1, MONTHS_A_YEAR)
    _, last_day = monthrange(last_year, last_month + 1)
    return Period(date(first_year, first_month + 1, 1), date(last_year, last_month + 1, last_day))


def usual_periods(today: date) -> dict[str, Period]:
    """The periods that programmes report on, by title."""
    into_quarter = (today.month - 1) % MONTHS_A_QUARTER
    return {
        tr("This month"): months(today),
        tr("Last month"): months(today, -1),
        tr("This quarter"): months(today, -into_quarter, MONTHS_A_QUARTER),
        tr("Last quarter"): months(today, -into_quarter - MONTHS_A_QUARTER, MONTHS_A_QUARTER),
        tr("This year"): months(today, 1 - today.month, MONTHS_A_YEAR),
        tr("The whole register"): Period(),
    }


class Month:
    """It counts in the background, and only while it is on screen."""

    def __init__(self, state: AppState) -> None:
        self.changed: Event[[]] = Event()
        self.period = months(date.today())
        self.summary: Summary | None = None  # always of `period`
        self.problem = ""
        self._state = state
        self._counting: Refresher[Summary] = Refresher(
            state.tasks, self._counted, partial(self._counted, None)
        )
        self._on_screen = False
        state.register_changed.connect(self._count)

    @property
    def is_counting(self) -> bool:
        """Whether the figures shown are about to change."""
        return self._counting.busy

    def set_on_screen(self, on_screen: bool) -> None:
        """Counts afresh when it comes on screen."""
        self._on_screen = on_screen
        self._count()

    def choose(self, period: Period) -> None:
        """The old figures go at once, so that none stands under the wrong dates."""
        self.period, self.summary = period, None
        self._counting.cancel()
        self._count()

    def file_name(self, suffix: str) -> str:
        """A name to suggest for saving."""
        dates = [day.isoformat() for day in (self.period.start, self.period.end) if day]
        return "_".join(["tb-screening", *dates]) + suffix

    def save_workbook(self, path: Path) -> None:
        """The figures on screen, for Excel."""
        self._save(path, lambda summary, clinic: write_whole(path, summary_workbook(summary, clinic)))

    def save_pdf(self, path: Path) -> None:
        """The figures on screen, with the chart."""

        def write(summary: Summary, clinic: str) -> None:
            from tbreader.reports.summary_pdf import summary_pages  # needs Qt

            summary_pages(summary, clinic).save(path)

        self._save(path, write)

    def _save(self, path: Path, write: Callable[[Summary, str], None]) -> None:
        state, summary, clinic = self._state, self.summary, self._state.preferences.clinic_name
        if summary:
            saved = tr("The summary is saved as {file}.").format(file=path)
            state.tasks.start(
                lambda job: write(summary, clinic), lambda _: state.told.emit(saved), state.warnings.show
            )

    def _count(self) -> None:
        if self._on_screen:
            self._counting.request(partial(summarise, self._state.register, self.period))
        self.changed.emit()

    def _counted(self, summary: Summary | None, problem: str = "") -> None:
        self.summary, self.problem = summary, problem
        self.changed.emit()
