"""All that a reader enters. Each change is in the register before it shows, and undoing it adds another."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from msgspec.structs import replace

from tbreader.app.loading import Source
from tbreader.app.review import drafting
from tbreader.app.review.blinding import Blinding
from tbreader.app.review.entries import Entry
from tbreader.app.review.measuring import Measuring
from tbreader.app.review.open_film import OpenFilm
from tbreader.app.review.saving import TOPIC, Saving
from tbreader.app.state import AppState
from tbreader.common.errors import InputError, RefusedFilm
from tbreader.common.language import tr
from tbreader.register import records
from tbreader.register.database import RegisterError
from tbreader.register.reads import LABEL_OF_IMPRESSION, Impression, Label, Read

TextField = Literal["note", "findings_text", "recommendation", "free_text"]
Change = Callable[[Read], Read]

SAVE_TYPING_AFTER_SECONDS = 2.0


class Edit(NamedTuple):
    """One step that can be undone."""

    entry: Entry
    film_id: str
    before: Read
    after: Read


class Typing(NamedTuple):
    """Text that has been typed about one film, and is not yet saved."""

    film: OpenFilm
    texts: dict[TextField, str]


class Reading:
    """A method that returns False has not saved its change, and the user has been told why."""

    def __init__(
        self, state: AppState, blinding: Blinding, measuring: Measuring, ask_reader: Callable[[], bool]
    ) -> None:
        """`ask_reader` asks for the reader's name, and returns whether one was given."""
        self.saving = Saving(state)
        self._state, self._blinding, self._measuring = state, blinding, measuring
        self._ask_reader = ask_reader
        self._edits: list[Edit] = []
        self._typing: dict[tuple[Entry, str], Typing] = {}  # by film and reader
        self._is_save_due = False

    @property
    def has_unsaved_text(self) -> bool:
        """Whether closing now would lose something that was typed."""
        return bool(self._typing)

    @property
    def can_undo(self) -> bool:
        """Whether this reader has changed a read that is not signed."""
        return bool(self._edits) and self._edits[-1].after.reader == self._state.reader

    def read_of(self, film: OpenFilm) -> Read:
        """The reader's read, with what they are still typing."""
        typing = self._typing.get((film.entry, film.reader))
        return replace(film.read, **typing.texts) if typing else film.read

    def type(self, film: OpenFilm, field: TextField, text: str) -> None:
        """Call it at each keystroke. The text is saved with this film, whatever is on screen by then."""
        self._typing.setdefault((film.entry, film.reader), Typing(film, {})).texts[field] = text
        if film.reader:
            self._save_typing_soon()

    def save_typing(self) -> bool:
        """While the register refuses it, the text is kept and tried again."""
        self._is_save_due = False
        for key, typing in list(self._typing.items()):
            if not typing.film.reader and not self._has_reader():
                return False
            write = partial(self._save_typed, key)
            if not self.saving.attempt(typing.film.entry, write):
                self._save_typing_soon()
                return False
        return True

    def save_all(self) -> bool:
        """Whether the register now has everything that was entered, as it must before an export."""
        return self.saving.flush() and self.save_typing()

    def edit(self, film: OpenFilm, change: Change) -> bool:
        """Saves the reader's read as `change` leaves it. The film is registered first if it must be."""
        if not self._has_reader():
            return False
        self.save_typing()
        return self.saving.attempt_or_hold(film.entry, partial(self._save, film, self._state.reader, change))

    def edit_findings(self, film: OpenFilm, change: Change) -> bool:
        """As `edit`, and the report's text and the Timika score follow."""

        def followed(read: Read) -> Read:
            changed = drafting.with_text_following(film, read, change(read))
            return replace(changed, timika=drafting.timika_of(film, changed) if changed.opinions else None)

        return self.edit(film, followed)

    def choose_impression(self, film: OpenFilm, impression: Impression) -> bool:
        """Gives the film its label."""

        def choose(read: Read) -> Read:
            if not film.is_in_view:  # as when a key is pressed twice, and the next film is still opening
                raise InputError(tr("The film is not on screen."))
            drafting.check_impression(read, impression)
            return replace(read, impression=impression, label=LABEL_OF_IMPRESSION[impression])

        return self.edit_findings(film, choose)

    def sign(self, film: OpenFilm) -> bool:
        """Signs the report as it stands on screen. It can then only be added to."""

        def finish(read: Read) -> Read:
            final = drafting.ready_to_sign(film, read)
            assert final.impression is not None
            return replace(final, label=LABEL_OF_IMPRESSION[final.impression])

        def sign(reader: str) -> None:
            if not (film.loaded.finished and film.is_in_view):
                raise InputError(tr("A report can be signed only while its film is on screen, and analysed."))
            film_id = self._save(film, reader, finish)
            film.entry.register.reads.sign(film_id, reader)
            self._edits = [edit for edit in self._edits if edit.film_id != film_id]

        return self._write(film, sign)

    def add_addendum(self, film: OpenFilm, text: str, impression: Impression | None) -> bool:
        """Adds to a signed report, perhaps with another impression."""
        add = partial(film.entry.register.reads.add_addendum, film.entry.film_id)
        return self._write(film, lambda reader: add(reader, text, impression=impression))

    def settle(self, film: OpenFilm, label: Label, note: str) -> bool:
        """Gives the last word on a film whose readers disagree."""
        reads = film.entry.register.reads
        return self._write(film, lambda reader: reads.settle(film.entry.film_id, reader, label, note))

    def undo(self) -> Entry | None:
        """Takes back this reader's last change. Returns the film that it was made to."""
        if not self.save_all() or not self.can_undo:
            return None
        entry, film_id, before, after = self._edits[-1]
        before = replace(before, measurements=after.measurements)

        def take_back() -> None:
            entry.register.reads.save(film_id, after, before)
            self._edits.pop()

        return entry if self.saving.attempt(entry, take_back) else None

    def save_measurements(self, film: OpenFilm) -> None:
        """A read takes the film's measurements from its first change until it is signed."""
        measurements = self._measuring.stored(film)
        if measurements is None or not film.read.has_content or film.read.signed:
            return
        register, film_id = film.entry.register, film.entry.film_id

        def write() -> None:
            if case := register.film(film_id):
                read = case.film.read_by(film.reader)
                if not read.signed:  # as by another window
                    register.reads.save(film_id, read, replace(read, measurements=measurements))

        self.saving.attempt_or_hold(film.entry, write)

    def _save_typing_soon(self) -> None:
        if not self._is_save_due:
            self._is_save_due = True
            self._state.tasks.later(SAVE_TYPING_AFTER_SECONDS, self.save_typing)

    def _save_typed(self, key: tuple[Entry, str]) -> None:
        """Text that can never be saved, as when its file has gone, is handed back in the warning."""
        if key not in self._typing:  # it was saved while the held changes were
            return
        film, texts = self._typing[key]
        try:
            self._save(film, film.reader or self._state.reader, partial(replace, **texts))
        except RegisterError:
            raise
        except (InputError, RefusedFilm) as error:
            lost = tr("Your text on {film} is not saved. {cause} It was: {text}")
            text = " ".join(texts.values())
            self._state.warnings.show(
                lost.format(film=film.title, cause=error, text=text), f"{TOPIC} {film.entry.number}"
            )
        del self._typing[key]

    def _has_reader(self) -> bool:
        return bool(self._state.reader) or self._ask_reader()

    def _write(self, film: OpenFilm, write: Callable[[str], object]) -> bool:
        if not self._has_reader() or not self.save_typing():
            return False
        return self.saving.attempt(film.entry, lambda: write(self._state.reader))

    def _save(self, film: OpenFilm, reader: str, change: Change) -> str:
        """Returns the film's ID. The change is made to the read as it is stored now, by any window."""
        entry = film.entry
        if film.loaded.digest not in ("", entry.digest):  # the file has since been loaded as another film
            raise InputError(tr("The file has changed or gone since it was opened. Open it again."))
        case = entry.register.film(entry.film_id) if entry.film_id else None
        before = case.film.read_by(reader) if case else Read(reader)
        measurements = self._measuring.stored(film)
        if measurements is None or before.signed:
            measurements = before.measurements
        after = change(replace(film.named(before), measurements=measurements))
        if after == before:
            return entry.film_id
        film_id = case.film.id if case else self._register(film)
        entry.register.reads.save(film_id, before, after, concealed=self._blinding.is_unseen(entry))
        self._edits.append(Edit(entry, film_id, before, after))
        if after.label:
            self._blinding.keep_revealed(entry)
        return film_id

    def _register(self, film: OpenFilm) -> str:
        source, films = film.entry.source, film.entry.register.films
        if source is None or not film.entry.digest or film.entry.is_deleted:
            raise InputError(tr("The film is not on screen."))
        if source.stamp and Source.of(source.path) != source:
            raise InputError(tr("The file has changed or gone since it was opened. Open it again."))
        case = films.add(source.path, records.Source.REVIEW)
        assert case is not None  # only a watched file is ever passed over
        if film.assessment:
            films.record_assessment(case.film.id, film.assessment)
        return case.film.id
