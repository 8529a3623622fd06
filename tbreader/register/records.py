"""Films and people as the register holds them. Field names and enum values are stored."""

from datetime import date, datetime
from enum import StrEnum

import msgspec

from tbreader.engine.assessment import Assessment
from tbreader.films.film import Identity
from tbreader.register.care import Care
from tbreader.register.reads import Label, Read, Settlement, agreed_labels

EVERY_READER = "*"  # format 1 kept that a result was shown, but not to whom


class Source(StrEnum):
    TRIAGE = "triage"
    WATCHED = "watched"
    NETWORK = "network"
    COMMAND = "command"
    REVIEW = "review"  # stays where it is, and never waits in the queue
    MIGRATED = "migrated"


class Tick(StrEnum):
    COUGH = "cough"
    FEVER = "fever"
    NIGHT_SWEATS = "night_sweats"
    WEIGHT_LOSS = "weight_loss"
    HIV = "hiv"
    CONTACT = "contact"
    EARLIER_TB = "earlier_tb"


SYMPTOMS = frozenset({Tick.COUGH, Tick.FEVER, Tick.NIGHT_SWEATS, Tick.WEIGHT_LOSS})


class Details(msgspec.Struct, frozen=True, omit_defaults=True):
    """Who someone is."""

    patient_id: str = ""
    name: str = ""
    sex: str = ""  # "M", "F", "O" or ""
    born: date | None = None
    age: float | None = None  # years, on the film's day
    age_unreadable: bool = False  # an age was given, but it could not be understood
    phone: str = ""


class FilmRecord(msgspec.Struct, frozen=True):
    """One film, and all that was entered while it was the one in hand."""

    id: str
    person: str
    digest: str  # SHA-256 of the file
    source: Source
    arrived: datetime
    header: Identity
    file_name: str = ""
    unit: str = ""
    instance: str = ""  # the SOP Instance UID
    waiting: bool = False
    handled: datetime | None = None  # when it left the queue
    assessment: Assessment | None = None  # the one that counts
    assessments: tuple[Assessment, ...] = ()  # all, oldest first
    reads: tuple[Read, ...] = ()
    settlement: Settlement | None = None
    shown_to: frozenset[str] = frozenset()
    typed: Details = Details()
    identity_confirmed: bool = False  # staff checked what they typed against the header
    ticks: frozenset[Tick] = frozenset()
    care: tuple[Care, ...] = ()
    apart_from: frozenset[str] = frozenset()  # films that staff said are someone else's

    @property
    def day(self) -> date:
        """When it was taken, or failing that when it arrived."""
        return self.header.taken or self.arrived.date()

    @property
    def labels(self) -> frozenset[Label]:
        """The labels that stand. More than one means that the readers disagree."""
        return agreed_labels(self.reads, self.settlement)

    def read_by(self, reader: str) -> Read:
        """This reader's read, or an empty one to begin from."""
        reader = reader.strip()
        return next((read for read in self.reads if read.reader == reader), Read(reader))

    def was_shown_to(self, reader: str) -> bool:
        """Whether this reader has seen the model's result."""
        return reader.strip() in self.shown_to or EVERY_READER in self.shown_to
