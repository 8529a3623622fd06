"""Taking in a lab's sheet: read it, ask about its dates if need be, show what would be added, and add it."""

from collections.abc import Callable
from pathlib import Path

from tbreader.app.events import Event
from tbreader.app.state import AppState
from tbreader.app.tasks import Job, Outcome, Priority
from tbreader.exchange.lab_dates import DateOrder
from tbreader.exchange.lab_import import OrderNeeded, Plan, carry_out, plan_import


class LabImport:
    """Nothing reaches the register before `add`."""

    def __init__(self, state: AppState) -> None:
        self.changed: Event[[]] = Event()
        self.path: Path | None = None
        self.plan: Plan | None = None
        self.question: OrderNeeded | None = None
        self.added: int | None = None  # set once the plan is carried out
        self.problem = ""
        self._state = state
        self._job: Job | None = None

    @property
    def is_busy(self) -> bool:
        """Whether it is reading or adding."""
        return self._job is not None

    @property
    def can_add(self) -> bool:
        """Whether the plan has something new, and is not yet carried out."""
        return bool(self.plan and self.plan.new) and self.added is None and not self.is_busy

    def open(self, path: Path, order: DateOrder | None = None) -> None:
        """Reads a sheet. `order` is the user's answer to `question`."""

        def read() -> Plan | OrderNeeded:
            try:
                return plan_import(self._state.register, path, order)
            except OrderNeeded as question:
                return question

        self.path, self.plan, self.question, self.added = path, None, None, None
        self._start(read, self._read)

    def answer(self, order: DateOrder) -> None:
        """Reads the sheet again, with its dates in this order."""
        if self.path:
            self.open(self.path, order)

    def add(self) -> None:
        """Carries out the plan."""
        if self.can_add and (plan := self.plan):
            self._start(lambda: carry_out(self._state.register, plan), self._added)

    def _start(self, work: Callable[[], Outcome], done: Callable[[Outcome], None]) -> None:
        if self._job:
            self._job.cancel()
        self._job = self._state.tasks.start(lambda job: work(), done, self._finish, Priority.URGENT)
        self.problem = ""
        self.changed.emit()

    def _read(self, outcome: Plan | OrderNeeded) -> None:
        if isinstance(outcome, Plan):
            self.plan = outcome
        else:
            self.question = outcome
        self._finish()

    def _added(self, count: int) -> None:
        self.added = count
        self._state.check_register()
        self._finish()

    def _finish(self, problem: str = "") -> None:
        self._job, self.problem = None, problem
        self.changed.emit()
