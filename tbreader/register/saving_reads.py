"""Saving, signing and settling reads."""

import msgspec

from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.register.case import Case
from tbreader.register.events import Amended, Change, ReadEdited, ReadFields, Settled, Shown, Signed
from tbreader.register.reads import (
    LABEL_OF_IMPRESSION,
    Impression,
    Label,
    Mark,
    Read,
)
from tbreader.register.records import EVERY_READER
from tbreader.register.store import Store

READERS_FIELDS = tuple(name for name in ReadFields.__struct_fields__ if name != "blind")


class Reads:
    """The reads of a register."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def save(self, film_id: str, before: Read, after: Read, concealed: bool = False) -> Case:
        """Records what differs between two states of a read, so that another window's changes stay.

        `concealed` says that the model's result is hidden now. A label is blind if it always has been.
        """
        reader = _named(after.reader)

        def changes(case: Case) -> list[Change]:
            stored = case.film.read_by(reader)
            fields = _changed_fields(before, after, stored)
            opinions = _changed(before.opinions, after.opinions)
            outlines = _changed(before.outlines, after.outlines)
            removed = _removed(before.opinions, after.opinions) + _removed(before.outlines, after.outlines)
            if stored.signed and (fields or opinions or outlines or removed):
                raise InputError(tr("This report is signed. Add an addendum to change it."))
            if "label" in fields and fields["label"] != stored.label:
                unseen = concealed and not case.film.was_shown_to(reader)
                fields["blind"] = unseen and fields["label"] is not None
            edit = ReadEdited(
                reader,
                msgspec.convert(fields, ReadFields),
                opinions,
                outlines,
                _changed(before.measurements, after.measurements),
                removed + _removed(before.measurements, after.measurements),
            )
            if edit == ReadEdited(reader):
                return []
            is_first_sight = not concealed and "label" in fields and not case.film.was_shown_to(reader)
            return [edit, Shown(reader)] if is_first_sight else [edit]

        return self._store.change_film(film_id, changes)

    def sign(self, film_id: str, reader: str) -> Case:
        """Makes a read final."""
        reader = _named(reader)

        def changes(case: Case) -> list[Change]:
            read = case.film.read_by(reader)
            if read.label is None:
                raise InputError(tr("Choose an impression before you sign."))
            return [] if read.signed else [Signed(reader)]

        return self._store.change_film(film_id, changes)

    def add_addendum(
        self,
        film_id: str,
        reader: str,
        text: str,
        label: Label | None = None,
        impression: Impression | None = None,
    ) -> Case:
        """Adds to a signed read, and changes its label or impression if one is given."""
        label = LABEL_OF_IMPRESSION[impression] if impression else label
        reader = _named(reader)

        def changes(case: Case) -> list[Change]:
            if not case.film.read_by(reader).signed:
                raise InputError(tr("Only a signed report takes an addendum."))
            if not text.strip():
                raise InputError(tr("Say in the addendum what has changed."))
            return [Amended(reader, text.strip(), label, impression)]

        return self._store.change_film(film_id, changes)

    def settle(self, film_id: str, reader: str, label: Label, note: str = "") -> Case:
        """Gives the last word on a film whose readers disagree. Their reads stay as they are."""
        settled = Settled(_named(reader), label, note.strip())
        return self._store.change_film(film_id, lambda case: [settled])


def _named(reader: str) -> str:
    if reader.strip() in ("", EVERY_READER):
        raise InputError(tr("Give your name before you read a film."))
    return reader.strip()


def _changed_fields(before: Read, after: Read, stored: Read) -> dict[str, object]:
    """The label and the impression are kept from contradicting each other."""
    fields = {
        name: getattr(after, name) for name in READERS_FIELDS if getattr(after, name) != getattr(before, name)
    }
    if "impression" in fields and after.impression:
        fields["label"] = LABEL_OF_IMPRESSION[after.impression]
    elif "label" in fields and stored.impression and LABEL_OF_IMPRESSION[stored.impression] != after.label:
        fields["impression"] = None
    return fields


def _changed(before: tuple[Mark, ...], after: tuple[Mark, ...]) -> tuple[Mark, ...]:
    return tuple(mark for mark in after if mark not in before)


def _removed(before: tuple[Mark, ...], after: tuple[Mark, ...]) -> tuple[str, ...]:
    kept = {mark.id for mark in after}
    return tuple(mark.id for mark in before if mark.id not in kept)
