"""What a blind reader may not see, and who has seen what. Nothing else decides either."""

from collections.abc import Iterable

from tbreader.app.review.entries import Entry
from tbreader.app.state import AppState
from tbreader.common.language import tr
from tbreader.register.database import RegisterError
from tbreader.register.register import Register
from tbreader.register.summary import ReadSummary

STORE_AFTER_SECONDS = 0.5
TOPIC = "shown"

Seen = dict[tuple[Register, str], set[str]]  # film IDs, by register and reader


def _write(seen: Seen) -> None:
    for (register, reader), film_ids in seen.items():
        if film_ids:
            register.films.mark_shown(sorted(film_ids), reader)


class Blinding:
    """Each reader is blind or not by what they themselves were shown."""

    def __init__(self, state: AppState) -> None:
        self._state = state
        self._reader = state.reader
        self._seen: Seen = {}
        self._unstored: Seen = {}
        self._answered: set[str] = set()
        self._is_store_due = False
        state.preferences_changed.connect(self._follow_reader)

    @property
    def hides_order(self) -> bool:
        """A list sorted by score would give the scores away."""
        return self._state.preferences.blind

    def hides(self, entry: Entry) -> bool:
        """Whether the film's score, verdict, marks and other readers' reads are withheld."""
        if not self._state.preferences.blind or entry.is_read_by(self._state.reader):
            return False
        return not (self._answered and entry.film_id in self._answered)

    def visible_reads(self, entry: Entry) -> list[ReadSummary]:
        """Every reader's label, unless the film is hidden: then the reader has none of their own."""
        return entry.reads if entry.summary and entry.summary.labels and not self.hides(entry) else []

    def is_unseen(self, entry: Entry) -> bool:
        """Whether a label given now is blind, as far as this window knows. The register knows the rest."""
        seen = self._seen.get((entry.register, self._state.reader), set())
        return self.hides(entry) and entry.film_id not in seen

    def keep_revealed(self, entry: Entry) -> None:
        """A film stays in view if the reader then takes their label back."""
        self._answered.add(entry.film_id)

    def note_shown(self, entries: Iterable[Entry]) -> None:
        """Call it with whatever is on screen or exported. Films that show nothing are passed over."""
        for entry in entries:
            if (entry.result or entry.reads) and entry.film_id and not self.hides(entry):
                self._note((entry.register, self._state.reader), {entry.film_id})

    def store(self) -> None:
        """Writes what has been shown to the register before it returns or, if that refuses, soon."""
        try:
            _write(self._unstored)
        except RegisterError as error:
            self._refused(str(error))
        else:
            self._unstored = {}

    def _store_in_background(self) -> None:
        """Writes what has been shown to the register, and tries again while it refuses."""
        self._is_store_due = False
        writing = {viewer: set(film_ids) for viewer, film_ids in self._unstored.items()}

        def written(_: None) -> None:
            for viewer, film_ids in writing.items():
                self._unstored.get(viewer, set()).difference_update(film_ids)
            self._state.warnings.clear(TOPIC)

        self._state.tasks.start(lambda job: _write(writing), written, self._refused)

    def _store_soon(self) -> None:
        if not self._is_store_due:
            self._is_store_due = True
            self._state.tasks.later(STORE_AFTER_SECONDS, self._store_in_background)

    def _refused(self, reason: str) -> None:
        self._state.warn_of_register(reason, TOPIC)
        self._store_soon()

    def _note(self, viewer: tuple[Register, str], film_ids: set[str]) -> None:
        seen = self._seen.setdefault(viewer, set())
        new = film_ids - seen
        seen |= new
        _, reader = viewer
        if new and reader:
            self._unstored.setdefault(viewer, set()).update(new)
            self._store_soon()

    def _follow_reader(self) -> None:
        """Whoever first gives a name saw what was shown before. A colleague who takes over starts blind."""
        previous, self._reader = self._reader, self._state.reader
        if previous == self._reader:
            return
        self._answered.clear()
        if not previous:
            for register, reader in list(self._seen):
                if not reader:
                    self._note((register, self._reader), self._seen.pop((register, reader)))
        elif not self._state.preferences.blind:
            self._state.set_preferences(blind=True)
            self._state.told.emit(tr("Blind reading is on for the new reader. Press B to turn it off."))
