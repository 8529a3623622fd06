"""Whose each finding is: the model's, or a reader's."""

from typing import NamedTuple

from tbreader.engine.findings.finding import Finding, Outline
from tbreader.register.reads import Action, Read
from tbreader.reports.report import Report


class Marked(NamedTuple):
    """An outline on the film, and the tag that ties it to its line in the report."""

    tag: str  # "1", "2", ... for the readers', and "M1", "M2", ... for the model's
    contour: Outline
    finding: Finding | None  # None for a cavity that was stored as an outline alone
    readers: tuple[str, ...]  # empty for the model's


def own_findings(read: Read) -> list[Finding]:
    """Those that the reader confirmed, corrected or added."""
    return [opinion.finding for opinion in read.opinions if opinion.action is not Action.REJECTED]


def model_marks(report: Report) -> list[Marked]:
    """All of the model's findings, whatever the readers made of them."""
    findings = report.assessment.findings if report.assessment else ()
    return [Marked(f"M{number}", finding.contour, finding, ()) for number, finding in enumerate(findings, 1)]


def reader_marks(report: Report) -> list[Marked]:
    """The readers' findings. One that several readers confirmed comes once."""
    readers: dict[tuple[Outline, Finding | None], list[str]] = {}
    for read in report.reads:
        for finding in own_findings(read):
            readers.setdefault((finding.contour, finding), []).append(read.reader)
        for outline in read.outlines:
            if outline.action is not Action.REJECTED:
                readers.setdefault((outline.contour, None), []).append(read.reader)
    return [
        Marked(str(number), contour, finding, tuple(names))
        for number, ((contour, finding), names) in enumerate(readers.items(), 1)
    ]


def drawn_marks(report: Report) -> list[Marked]:
    """The readers' findings, and those of the model that no reader has judged."""
    judged = {opinion.original for read in report.reads for opinion in read.opinions}
    return reader_marks(report) + [marked for marked in model_marks(report) if marked.finding not in judged]
