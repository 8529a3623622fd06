"""Where a case set's films and answers come from: plain files, a table of labels, or the register's reads."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tbreader.app.teach.case_set import Call
from tbreader.app.teach.painting import Truth
from tbreader.app.teach.specimens import findings_beside, labelled_truth
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.engine.findings.finding import Kind
from tbreader.films.reading import find_films
from tbreader.register.reads import Label
from tbreader.register.register import Register
from tbreader.reports.findings import drawn_marks
from tbreader.reports.report import Report, report_of_case
from tbreader.research.labels.index import Case, labelled_films
from tbreader.research.labels.outlines import read_findings

CALL_OF_LABEL = {Label.TB: Call.TB, Label.OTHER: Call.OTHER, Label.NORMAL: Call.NORMAL}


@dataclass(frozen=True)
class Offered:
    """A film that is to become a case."""

    path: Path
    answer: Call | None = None
    truth: Truth = field(default_factory=Truth)


def from_files(paths: Sequence[Path]) -> list[Offered]:
    """Without answers, which the trainer then gives."""
    return [Offered(path) for path in find_films(paths)]


def from_labels(path: Path) -> list[Offered]:
    """A table of labels or an NLM folder, with the outlines of any findings file beside it."""
    findings = read_findings(findings_beside(path))
    return [
        Offered(case.path, _labelled_call(case), labelled_truth(findings.get(case.path, [])))
        for case in labelled_films(path)
    ]


def _labelled_call(case: Case) -> Call | None:
    if case.tb is None:
        return None
    if case.tb:
        return Call.TB
    return {True: Call.OTHER, False: Call.NORMAL, None: Call.NOT_TB}[case.abnormal]


def from_reads(register: Register, most: int) -> list[Offered]:
    """The newest read films whose readers agree, with their outlines and none of their words."""
    offered = []
    for summary in reversed(register.lists.read_films()):
        case, path = register.film(summary.id), register.films.path(summary)
        if case and path and len(case.film.labels) == 1:
            (label,) = case.film.labels
            truth = Truth() if label is Label.NORMAL else _read_truth(report_of_case(case))
            offered.append(Offered(path, CALL_OF_LABEL[label], truth))
        if len(offered) == most:
            break
    if not offered:
        raise InputError(tr("The register has no film with an agreed read. Read some in Review first."))
    return offered


def _read_truth(report: Report) -> Truth:
    """A finding of the model that no reader judged may be real, so a mark on it is no error."""
    truth = Truth()
    for marked in drawn_marks(report):
        is_object = marked.finding is not None and marked.finding.kind is Kind.OBJECT
        is_lesion = bool(marked.readers) and not is_object
        (truth.lesions if is_lesion else truth.spared).append(np.array(marked.contour))
    return truth if truth.lesions else Truth()
