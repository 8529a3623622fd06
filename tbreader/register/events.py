"""The register's history: every change, as an added event on one film.

Tags and field names are stored and travel in packs. A released one is never renamed or reused.
"""

from datetime import date, datetime
from typing import Annotated

import msgspec
from msgspec import UNSET, UnsetType

from tbreader.engine.assessment import Assessment
from tbreader.films.film import Identity
from tbreader.register.care import Care
from tbreader.register.ids import DIGEST_PATTERN, ID_PATTERN
from tbreader.register.reads import CavityOutline, Impression, Label, Measurement, Opinion, Quality
from tbreader.register.records import Source, Tick

Id = Annotated[str, msgspec.Meta(pattern=ID_PATTERN)]
Digest = Annotated[str, msgspec.Meta(pattern=DIGEST_PATTERN)]
Clock = Annotated[int, msgspec.Meta(ge=0, le=2**62)]


class BaseChange(msgspec.Struct, frozen=True, omit_defaults=True, tag_field="type"):
    """What an event says."""


class Arrived(BaseChange, frozen=True, tag="arrived"):
    digest: Digest
    source: Source
    header: Identity
    file_name: str = ""
    unit: str = ""
    instance: str = ""


class Queued(BaseChange, frozen=True, tag="queued"):
    waiting: bool


class Assessed(BaseChange, frozen=True, tag="assessed"):
    assessment: Assessment
    replaces: bool = False


class Shown(BaseChange, frozen=True, tag="shown"):
    reader: str


class Moved(BaseChange, frozen=True, tag="moved"):
    """The film is this person's."""

    person: Id


class KeptApart(BaseChange, frozen=True, tag="kept_apart"):
    """That film is someone else's."""

    film: Id


class DetailsTyped(BaseChange, frozen=True, tag="details"):
    """Only the fields that changed are set."""

    patient_id: str | UnsetType = UNSET
    name: str | UnsetType = UNSET
    sex: str | UnsetType = UNSET
    born: date | UnsetType | None = UNSET
    age: float | UnsetType | None = UNSET
    age_unreadable: bool | UnsetType = UNSET
    phone: str | UnsetType = UNSET


class IdentityConfirmed(BaseChange, frozen=True, tag="identity_confirmed"):
    """Holds until the name, ID or birth date is typed again."""


class Ticked(BaseChange, frozen=True, tag="ticked"):
    tick: Tick
    on: bool


class CareAdded(BaseChange, frozen=True, tag="care_added"):
    record: Care


class CareRemoved(BaseChange, frozen=True, tag="care_removed"):
    record: Care


class ReadFields(msgspec.Struct, frozen=True):
    """The single values of a read. Only those that changed are set."""

    label: Label | UnsetType | None = UNSET
    blind: bool | UnsetType = UNSET
    note: str | UnsetType = UNSET
    quality: Quality | UnsetType | None = UNSET
    findings_text: str | UnsetType = UNSET
    impression: Impression | UnsetType | None = UNSET
    recommendation: str | UnsetType = UNSET
    free_text: str | UnsetType = UNSET
    timika: float | UnsetType | None = UNSET


class ReadEdited(BaseChange, frozen=True, tag="read"):
    """The marks listed are new or changed, and `removed` holds the IDs of those that went."""

    reader: str
    fields: ReadFields = ReadFields()
    opinions: tuple[Opinion, ...] = ()
    outlines: tuple[CavityOutline, ...] = ()
    measurements: tuple[Measurement, ...] = ()
    removed: tuple[str, ...] = ()


class Signed(BaseChange, frozen=True, tag="signed"):
    reader: str


class Amended(BaseChange, frozen=True, tag="addendum"):
    reader: str
    text: str
    label: Label | None = None
    impression: Impression | None = None


class Settled(BaseChange, frozen=True, tag="settled"):
    reader: str
    label: Label
    note: str = ""


Change = (
    Arrived
    | Queued
    | Assessed
    | Shown
    | Moved
    | KeptApart
    | DetailsTyped
    | IdentityConfirmed
    | Ticked
    | CareAdded
    | CareRemoved
    | ReadEdited
    | Signed
    | Amended
    | Settled
)


class Event(msgspec.Struct, frozen=True):
    """Events apply in the order of (clock, id), which is the same on every laptop."""

    id: Id
    film: Id
    clock: Clock  # microseconds since 1970, but above every clock that the laptop had seen
    time: Annotated[datetime, msgspec.Meta(tz=True)]  # as the laptop's own clock showed it
    author: str
    change: Change


class Deletion(msgspec.Struct, frozen=True):
    """All that is left of a deleted film or person: what happened to it up to `clock` is void."""

    subject: Id
    clock: Clock
    time: datetime
    author: str
    local: bool = False  # it clears this laptop, and does not travel in packs


def given_fields(change: DetailsTyped | ReadFields) -> dict[str, object]:
    """The fields that are set, by name."""
    return {name: value for name, value in msgspec.structs.asdict(change).items() if value is not UNSET}


encode = msgspec.json.Encoder().encode
decode_event = msgspec.json.Decoder(Event).decode
decode_deletion = msgspec.json.Decoder(Deletion).decode
