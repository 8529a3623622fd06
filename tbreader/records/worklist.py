"""The films that are open in a window."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from tbreader.engine.decision import Verdict, verdict_of, youngest
from tbreader.films.film import Identity
from tbreader.records.reads import Read, Summary, Typed


@dataclass(eq=False)
class Entry:
    path: Path
    number: int  # in order of arrival, from 1
    caption: str = ""  # what a demo film is
    teaching_case: str = ""
    key: str = ""  # of the file's content, once it has been read
    summary: Summary | None = None
    read: Read = field(default_factory=Read)
    typed: Typed = field(default_factory=Typed)
    shown: bool = False

    @property
    def identity(self) -> Identity:
        header = self.summary.identity if self.summary else Identity()
        return replace(header, name=self.typed.name or header.name, age=youngest(self.typed.age, header.age))

    @property
    def verdict(self) -> Verdict | None:
        if self.summary is None:
            return None
        if self.summary.score is None:
            return Verdict.UNREADABLE
        return verdict_of(
            self.summary.flagged, youngest(self.typed.age, self.summary.identity.age), self.summary.doubted
        )

    @property
    def suspicion(self) -> float:
        """For sorting: the score, with unreadable films and then unscored ones below every score."""
        if self.summary is None:
            return -2
        return -1 if self.summary.score is None else self.summary.score

    def title(self, hide_identity: bool) -> str:
        if hide_identity:
            return f"#{self.number}"
        return (
            self.teaching_case
            or self.typed.name
            or (self.summary and self.summary.identity.name)
            or self.path.name
        )


def earlier_film(entry: Entry, entries: list[Entry]) -> Entry | None:
    """The latest film taken before this one whose patient ID and birth date both match."""
    now = entry.identity
    if not (now.patient_id and now.born and now.taken):
        return None
    earlier = [
        (then.taken, other)
        for other in entries
        if other.summary
        and (then := other.summary.identity).patient_id == now.patient_id
        and then.born == now.born
        and then.taken
        and then.taken < now.taken
    ]
    return max(earlier, key=lambda pair: pair[0])[1] if earlier else None
