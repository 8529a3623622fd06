"""The window's state without a window: its tasks run on the test's own thread, when the test says."""

from collections import deque

from tbreader.app.state import AppState
from tbreader.app.tasks import Tasks


class InlineTasks(Tasks):
    def __init__(self):
        super().__init__()
        self._posted, self._waiting, self._timers = deque(), [], []

    def post(self, call):
        self._posted.append(call)

    def later(self, seconds, call):
        self._timers.append(call)

    def _run_in_background(self, call, priority):
        self._waiting.append((priority, call))

    def step(self):
        """Runs the most urgent task and delivers what it posts. False when there is nothing to do."""
        if not self._posted and not self._waiting:
            return False
        if not self._posted:
            task = max(self._waiting, key=lambda waiting: waiting[0])
            self._waiting.remove(task)
            task[1]()
        while self._posted:
            self._posted.popleft()()
        return True

    def finish(self):
        """Runs every task, and those that they start."""
        while self.step():
            pass

    def tick(self):
        """Lets every pause run out, once."""
        timers, self._timers = self._timers, []
        for call in timers:
            call()
        self.finish()


def inline_state():
    """Call `state.tasks.finish()` wherever the window would wait."""
    return AppState(InlineTasks())
