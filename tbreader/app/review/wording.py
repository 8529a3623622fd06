"""A film's result and reads in few words, as far as the reader may see them."""

import re

from tbreader.app.review.blinding import Blinding
from tbreader.app.review.entries import Entry
from tbreader.app.review.findings import Item, tally
from tbreader.app.review.open_film import OpenFilm
from tbreader.common.language import mark, tr
from tbreader.register.reads import Action, Read
from tbreader.reports import words
from tbreader.reports.lines import read_lines
from tbreader.reports.report import Report

ELLIPSIS = "\N{HORIZONTAL ELLIPSIS}"
TICK = "\N{CHECK MARK}"
_PRINTED_TAG = re.compile(r"^\[\d+\] ")
_STATUSES = {
    Action.CONFIRMED: mark("confirmed"),
    Action.CORRECTED: mark("corrected"),
    Action.REJECTED: mark("rejected"),
    Action.ADDED: mark("added"),
}


def short_score(entry: Entry, blinding: Blinding) -> str:
    """The number alone, for a list."""
    result = entry.result
    if result is None:
        return ELLIPSIS
    if result.score is None:
        return tr("none")
    return "" if blinding.hides(entry) else f"{result.score:.1f}"


def short_reads(entry: Entry, blinding: Blinding) -> list[str]:
    """Each reader's label, with a tick once it is signed; and how a disagreement ended."""
    lines = [
        f"{read.reader}: {words.label_words(read.label)} {TICK if read.signed else ''}".rstrip()
        for read in blinding.visible_reads(entry)
        if read.label
    ]
    if lines and entry.summary and entry.summary.settled:
        lines.append(tr("Settled: {label}").format(label=words.label_words(entry.summary.settled)))
    return lines


def film_summary(entry: Entry, blinding: Blinding) -> str:
    """The score and the reads on one line."""
    if blinding.hides(entry):
        return tr("Hidden until you read it")
    score = tr("Score {score}").format(score=short_score(entry, blinding))
    return words.joined(score, *(short_reads(entry, blinding) or [tr("not read")]))


def headline(film: OpenFilm | None) -> str:
    """The verdict, or why there is none on screen."""
    if film is None:
        return tr("No film is open")
    if film.report is None:
        return tr("Hidden until you answer")
    if film.assessment is None and not film.is_missing:
        return tr("Analysing…")
    return film.report.answer.headline()


def item_words(item: Item, film: OpenFilm) -> str:
    """Such as "Cavity, right upper zone, 24 mm, wall 4 mm"."""
    return words.finding_words(item.finding, film.sizes_estimated)


def status_words(item: Item) -> str:
    """What the reader has made of a finding."""
    return tr(_STATUSES[item.action]) if item.action else ""


def tally_words(items: list[Item]) -> str:
    """How the model did, once the reader has judged anything."""
    counts = tally(items)
    if counts.unreviewed == len(items):
        return ""
    return tr("True {true}, false {false}, missed {missed}").format(**counts._asdict())


def report_text(read: Read, report: Report) -> str:
    """A reader's whole report. The printed picture's numbers are left out, as the film has its own."""
    return "\n".join(_PRINTED_TAG.sub("", line.text) for line in read_lines(read, report))


def no_findings_words(film: OpenFilm) -> str:
    """Why the list of findings is empty."""
    if film.hidden:
        return tr("The model's findings are hidden. Add your own.")
    if film.assessment is None or film.assessment.score is None:
        return ""
    return tr("The model marks no finding.")


def read_words(read: Read, hide_identity: bool) -> str:
    """Another reader's call and note."""
    if read.impression:
        call = words.impression_words(read.impression)
    else:
        call = words.label_words(read.label) if read.label else tr("no label yet")
    return words.joined(
        f"{read.reader}: {call}",
        tr("blind") if read.blind else "",
        tr("signed") if read.signed else "",
        "" if hide_identity else read.note,
    )
