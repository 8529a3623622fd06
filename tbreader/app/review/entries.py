"""A row of the worklist: a file that was opened, a film of the register, or both."""

from dataclasses import dataclass, field
from datetime import date

from tbreader.app.loading import Loaded, Source
from tbreader.common.text import folded
from tbreader.engine.assessment import Assessment
from tbreader.films.film import Identity
from tbreader.register.ids import film_id_of
from tbreader.register.register import Register
from tbreader.register.summary import FilmSummary, ReadSummary
from tbreader.register.verdicts import Answer, Step, Verdict


@dataclass(eq=False)
class Entry:
    """What the register holds on a film outranks what its file and a fresh analysis say."""

    number: int  # in the order that films were listed, from 1; it names the film while identity is hidden
    register: Register  # where its reads go; the demo film has one of its own
    source: Source | None = None  # of a registered film, looked up when it is first shown
    digest: str = ""  # known once the file has been read
    header: Identity = field(default_factory=Identity)
    assessment: Assessment | None = None  # a fresh one, without its findings
    answer: Answer | None = None  # from that and the header
    summary: FilmSummary | None = None
    caption: str = ""  # what the demo film is
    is_being_found: bool = False  # while its file is looked for
    is_deleted: bool = False  # from the register, since it was listed
    _searched: tuple[tuple[str, ...], str] = ((), "")

    @property
    def film_id(self) -> str:
        """Its ID in the register, whether or not it is there yet. Empty until the file has been read."""
        if self.summary:
            return self.summary.id
        return film_id_of(self.digest) if self.digest else ""

    @property
    def who(self) -> FilmSummary | Identity:
        """The name, patient ID, birth date and the day that it was taken."""
        return self.summary or self.header

    @property
    def file_name(self) -> str:
        """Without its folder."""
        if self.summary and self.summary.file_name:
            return self.summary.file_name
        return self.source.path.name if self.source else ""

    @property
    def day(self) -> date | None:
        """When it was taken or, failing that, registered."""
        return self.summary.day if self.summary else self.header.taken

    @property
    def result(self) -> FilmSummary | Assessment | None:
        """The score, the flag and the refusal. None until there is a score or a refusal."""
        summary = self.summary
        if summary and (summary.score is not None or summary.refusal):
            return summary
        return self.assessment

    @property
    def verdict(self) -> Verdict | None:
        """None until the film has been analysed."""
        answer = self.summary or self.answer
        return answer.verdict if answer and answer.step is not Step.WAIT else None

    @property
    def step(self) -> Step:
        """What is to be done next."""
        answer = self.summary or self.answer
        return answer.step if answer else Step.WAIT

    @property
    def reads(self) -> list[ReadSummary]:
        """Those with a label, by any reader."""
        return [read for read in self.summary.labels if read.label] if self.summary else []

    def matches(self, loaded: Loaded) -> bool:
        """False if a registered film's file has gone, or now holds another film."""
        is_settled = loaded.finished or bool(loaded.digest)
        return self.summary is None or not is_settled or loaded.digest == self.digest

    def is_read_by(self, reader: str) -> bool:
        """Whether this reader has given it a label."""
        return self.summary is not None and any(read.reader == reader for read in self.reads)

    def title(self, hide_identity: bool) -> str:
        """The patient's name or, failing that, the file's."""
        if hide_identity:
            return f"#{self.number}"
        return self.who.name or self.file_name

    @property
    def search_text(self) -> str:
        """The name, ID and file name, without case or accents."""
        parts = (self.who.name, self.who.patient_id, self.file_name)
        if self._searched[0] != parts:
            self._searched = (parts, folded(" ".join(parts)))
        return self._searched[1]
