"""Tells the register which results Triage has shown to the reader, whose reads of them are not blind."""

from collections.abc import Iterable
from functools import partial

from tbreader.app.clinic.edits import Edits
from tbreader.app.state import AppState


class Seen:
    """Films shown before a name was given count as seen by whoever gives one in this window."""

    def __init__(self, state: AppState) -> None:
        self._state = state
        self._edits = Edits(state)
        self._recorded: set[tuple[str, str]] = set()
        self._before_name: set[str] = set()
        state.preferences_changed.connect(self._catch_up)

    def opened(self, film_id: str) -> None:
        """Its answer is on screen."""
        self.listed([film_id])

    def listed(self, film_ids: Iterable[str]) -> None:
        """Their next steps are in the list."""
        reader = self._state.reader
        if not reader:
            self._before_name.update(film_ids)
            return
        new = [film_id for film_id in film_ids if (reader, film_id) not in self._recorded]
        if new:
            self._recorded.update((reader, film_id) for film_id in new)
            self._edits.add("", partial(self._state.register.films.mark_shown, new, reader))

    def flush(self) -> None:
        """Writes on this thread, as the window closes."""
        self._edits.flush()

    def _catch_up(self) -> None:
        if self._state.reader:
            self.listed(self._before_name)
            self._before_name.clear()
