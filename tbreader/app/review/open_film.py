"""A film on screen, with all that this reader may know of it at this moment."""

from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from tbreader.app.loading import Loaded
from tbreader.app.review.entries import Entry
from tbreader.app.review.findings import Item, items_of, with_outlines_named
from tbreader.app.viewing.pose import Pose
from tbreader.common.language import tr
from tbreader.common.messages import Message
from tbreader.engine.assessment import Assessment
from tbreader.engine.evidence import Evidence
from tbreader.engine.findings.finding import Finding
from tbreader.register.case import Case
from tbreader.register.reads import Read
from tbreader.reports.report import Report, report_of_case
from tbreader.reports.words import particulars


@dataclass(frozen=True, eq=False)
class OpenFilm:
    """Widgets use its properties, which give nothing of the result while it is `hidden`."""

    entry: Entry
    loaded: Loaded
    context: Case  # the film among its person's records, registered or not
    doubts: tuple[Message, ...]  # why its records cannot be vouched for
    reader: str
    hidden: bool
    is_missing: bool  # it is registered, but its file is not at hand
    hide_identity: bool

    @property
    def case(self) -> Case | None:
        """None until the film is registered."""
        return self.context if self.context.film.id else None

    @property
    def assessment(self) -> Assessment | None:
        """The stored one or, for a film that is not registered, a fresh one. It is not for display."""
        return self.context.film.assessment

    @cached_property
    def _whole_report(self) -> Report:
        report = report_of_case(self.context, doubts=self.doubts)
        return report.without_identity() if self.hide_identity else report

    @property
    def report(self) -> Report | None:
        """The answer and all that it rests on."""
        return None if self.hidden else self._whole_report

    @property
    def title(self) -> str:
        """The patient's name or, failing that, the file's."""
        return self._whole_report.details.name or self.entry.title(self.hide_identity)

    @property
    def particulars(self) -> str:
        """The ID, age, sex and date. Empty until the file has been read."""
        return particulars(self._whole_report) if self.entry.digest else ""

    @property
    def warnings(self) -> tuple[Message, ...]:
        """What a blind reader must know too: doubts about whose film it is, and why it was refused."""
        refusal = (self.loaded.refusal,) if self.loaded.refusal else ()
        return (*self._whole_report.warnings, *self.doubts, *refusal)

    @property
    def message(self) -> str:
        """What stands in for a picture that is not there."""
        if self.loaded.preview:
            return ""
        if self.is_missing:
            return tr(
                "This film's file is not here. Connect its drive, or open the folder that it is in now."
            )
        return self.loaded.refusal.words() if self.loaded.refusal else tr("Opening…")

    @property
    def is_in_view(self) -> bool:
        """Whether there is a picture to judge. With identity hidden, that needs the chest to be found."""
        return self.loaded.preview is not None and (self.pose is not None or not self.hide_identity)

    @cached_property
    def pose(self) -> Pose | None:
        """How the viewer must turn and scale it."""
        return Pose.of(self.loaded.evidence)

    @property
    def sizes_estimated(self) -> bool:
        """Whether millimetres come from the chest's width."""
        return bool(self.assessment and self.assessment.sizes_estimated)

    @property
    def evidence(self) -> Evidence | None:
        """What the analysis found."""
        return None if self.hidden else self.loaded.evidence

    @property
    def model_findings(self) -> tuple[Finding, ...]:
        """Strongest first."""
        return self.assessment.findings if self.assessment and not self.hidden else ()

    @cached_property
    def read(self) -> Read:
        """This reader's own."""
        return self.named(self.case.film.read_by(self.reader)) if self.case else Read(self.reader)

    @property
    def other_reads(self) -> list[Read]:
        """The other readers'."""
        return [read for read in self.report.reads if read.reader != self.reader] if self.report else []

    @property
    def is_disputed(self) -> bool:
        """Whether its readers disagree, and nobody has settled it."""
        return not self.hidden and self.case is not None and len(self.case.film.labels) > 1

    @property
    def is_outdated(self) -> bool:
        """Whether the stored assessment is of another model, profile or threshold than the present ones."""
        stored, fresh = self.assessment, self.entry.assessment
        if self.case is None or stored is None or fresh is None:
            return False
        return (stored.model, stored.profile, stored.threshold) != (
            fresh.model,
            fresh.profile,
            fresh.threshold,
        )

    @cached_property
    def items(self) -> list[Item]:
        """The list of findings."""
        return items_of(self.read, self.model_findings)

    def shown(self, read: Read) -> Read:
        """The read as it may be shown. What a reader wrote may name the patient."""
        if not self.hide_identity:
            return read
        hidden = next((kept for kept in self._whole_report.reads if kept.reader == read.reader), None)
        return replace(hidden, note="", free_text="") if hidden else Read(read.reader)

    def named(self, read: Read) -> Read:
        """The read with its bare outlines turned into findings, once the anatomy is known."""
        if not read.outlines or self.loaded.evidence is None:
            return read
        return with_outlines_named(read, self.model_findings, self.loaded.evidence)
