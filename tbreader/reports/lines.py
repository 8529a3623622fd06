"""What the model and each reader said of a film, line by line, for the PDF and the DICOM results."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from tbreader.common.language import mark, tr
from tbreader.engine.findings.finding import Kind
from tbreader.register.reads import Action, Addendum, Read, Settlement
from tbreader.reports import words
from tbreader.reports.findings import Marked, model_marks, reader_marks
from tbreader.reports.report import Report

_JUDGEMENTS = {
    Action.CONFIRMED: mark("confirmed by {reader}"),
    Action.CORRECTED: mark("corrected by {reader}"),
    Action.REJECTED: mark("rejected by {reader}"),
}


class Part(Enum):
    """The parts of a reader's report."""

    QUALITY = auto()
    FINDING = auto()
    IMPRESSION = auto()
    RECOMMENDATION = auto()
    COMMENT = auto()
    SIGNATURE = auto()
    ADDENDUM = auto()


class Line(NamedTuple):
    """One paragraph of a reader's report. Its text says which part it is."""

    part: Part
    text: str


def marked_words(marked: Marked, report: Report) -> str:
    """A finding, after its tag on the picture."""
    return f"[{marked.tag}] {_untagged_words(marked, report)}"


def model_lines(report: Report) -> list[str]:
    """Each of the model's findings, with what the readers made of it, and the extent of disease."""
    lines = []
    for marked in model_marks(report):
        judgements = [
            tr(_JUDGEMENTS[opinion.action]).format(reader=read.reader)
            for read in report.reads
            for opinion in read.opinions
            if opinion.original == marked.finding
        ]
        lines.append(words.joined(marked_words(marked, report), *judgements))
    if report.assessment and report.assessment.flagged and report.assessment.timika is not None:
        lines.append(words.timika_words(report.assessment.timika))
    return lines


def read_heading(read: Read) -> str:
    """Who read the film, and their call."""
    if read.label is None:
        return tr("Read begun by {reader}").format(reader=read.reader)
    return tr("Read by {reader}: {label}").format(reader=read.reader, label=words.label_words(read.label))


def read_lines(read: Read, report: Report) -> Iterator[Line]:
    """The structured report, its signature and its addenda."""
    if read.quality:
        quality = words.quality_words(read.quality)
        yield Line(Part.QUALITY, tr("Picture quality: {quality}").format(quality=quality))
    for text in _findings_of(read, report):
        yield Line(Part.FINDING, text)
    if read.timika:
        yield Line(Part.FINDING, words.timika_words(read.timika))
    if read.impression:
        is_amended = any(addendum.impression for addendum in read.addenda)
        text = (
            tr("Impression, as amended below: {impression}") if is_amended else tr("Impression: {impression}")
        )
        yield Line(Part.IMPRESSION, text.format(impression=words.impression_words(read.impression)))
    if read.recommendation.strip():
        yield Line(Part.RECOMMENDATION, tr("Recommendation: {text}").format(text=read.recommendation))
    if read.free_text.strip():
        yield Line(Part.COMMENT, read.free_text)
    if read.note.strip():
        yield Line(Part.COMMENT, tr("Note: {text}").format(text=read.note))
    yield Line(Part.SIGNATURE, _signature(read))
    for addendum in read.addenda:
        yield Line(Part.ADDENDUM, _addendum_words(addendum))


def settlement_words(settlement: Settlement | None) -> str:
    """The last word on a disagreement; empty if there is none."""
    if settlement is None:
        return ""
    settled = tr("Settled by {reader} on {time}: {label}").format(
        reader=settlement.reader,
        time=words.time_words(settlement.time),
        label=words.label_words(settlement.label),
    )
    return words.joined(settled, settlement.note)


def care_lines(report: Report) -> list[str]:
    """The person's samples, results, treatment and referrals, oldest first."""
    records = sorted(report.care, key=lambda record: record.day)
    return [words.joined(words.date_words(record.day), words.care_words(record)) for record in records]


def _signature(read: Read) -> str:
    if read.signed is None:
        return tr("Not signed.")
    return tr("Signed by {reader} on {time}.").format(reader=read.reader, time=words.time_words(read.signed))


def _addendum_words(addendum: Addendum) -> str:
    text = tr("Addendum, {time}: {text}").format(time=words.time_words(addendum.time), text=addendum.text)
    if addendum.impression:
        call = words.impression_words(addendum.impression)
    elif addendum.label:
        call = words.label_words(addendum.label)
    else:
        return text
    return words.joined(text, tr("The read was changed to: {call}").format(call=call))


def _findings_of(read: Read, report: Report) -> Iterator[str]:
    """The reader's own sentences, then their outlines and measurements. A drafted line comes only once."""
    marks = [marked for marked in reader_marks(report) if read.reader in marked.readers]
    measurements = [words.measurement_words(measurement) for measurement in read.measurements]
    drafted = {*measurements, *(_untagged_words(marked, report) for marked in marks)}
    own = [line for line in read.findings_text.splitlines() if line.strip().removesuffix(".") not in drafted]
    if text := "\n".join(own).strip():
        yield tr("Findings: {text}").format(text=text)
    yield from (marked_words(marked, report) for marked in marks)
    yield from measurements


def _untagged_words(marked: Marked, report: Report) -> str:
    if marked.finding is None:
        return words.kind_words(Kind.CAVITY)
    estimated = report.assessment is not None and report.assessment.sizes_estimated
    return words.finding_words(marked.finding, estimated)
