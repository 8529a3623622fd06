"""How often each kind of finding is right, and how many effusions are found."""

import re

import numpy as np

from tbreader.common.geometry import centroid
from tbreader.engine.findings.finding import Finding, Kind
from tbreader.research.evaluation.markdown import mean_cell, table
from tbreader.research.evaluation.outcomes import Outcome
from tbreader.research.labels.kinds import can_judge, is_rightly_named

# For sources whose only labels are the reading's words. An opacity is right on any abnormal film.
WORDS_OF_KIND = {
    Kind.CAVITY: re.compile(r"cavit", re.IGNORECASE),
    Kind.EFFUSION: re.compile(r"effusion", re.IGNORECASE),
    Kind.NODULE: re.compile(r"nodul|mass|granulom", re.IGNORECASE),
    Kind.SCAR: re.compile(r"scar|cicatrix|fibro|thicken|inactive|\bold\b", re.IGNORECASE),
}
BY_PLACE = (Kind.NODULE, Kind.SCAR, Kind.EFFUSION, Kind.OPACITY)


def _of_kind(outcome: Outcome, kind: Kind) -> list[Finding]:
    return [finding for finding in outcome.assessment.findings if finding.kind is kind]


def _right_by_place(outcomes: list[Outcome], kind: Kind) -> list[bool]:
    """For each finding, on the films whose outlines can tell."""
    verdicts = []
    for outcome in outcomes:
        lesions = outcome.labelled.findings
        if can_judge(kind, outcome.case, lesions):
            for finding in _of_kind(outcome, kind):
                contour = np.array(finding.contour)
                verdicts.append(is_rightly_named(kind, centroid(contour), contour, lesions))
    return verdicts


def _right_by_reading(outcomes: list[Outcome], kind: Kind) -> list[bool]:
    """For each film with such a finding."""
    named = [outcome.case for outcome in outcomes if _of_kind(outcome, kind)]
    if kind is Kind.OPACITY:
        return [bool(case.abnormal) for case in named]
    return [bool(WORDS_OF_KIND[kind].search(case.reading)) for case in named]


def _presence_rows(sites: dict[str, list[Outcome]], kind: Kind) -> list[tuple[str, ...]]:
    rows = []
    for site, outcomes in sites.items():
        words = WORDS_OF_KIND.get(kind)
        named = [outcome for outcome in outcomes if words and words.search(outcome.case.reading)]
        normal = [outcome for outcome in outcomes if outcome.case.abnormal is False]
        if normal and (named or not words):
            cells = (mean_cell([bool(_of_kind(film, kind)) for film in films]) for films in (named, normal))
            rows.append((kind.value, site, *cells))
    return rows


def finding_tables(sites: dict[str, list[Outcome]]) -> str:
    outlined = {site for site, films in sites.items() if any(film.labelled.findings for film in films)}
    with_outlines = [film for site in outlined for film in sites[site]]
    read_only = [film for site in sites.keys() - outlined for film in sites[site] if film.case.reading]
    precision = [
        (
            kind.value,
            mean_cell(_right_by_place(with_outlines, kind) if kind in BY_PLACE else []),
            mean_cell(_right_by_reading(read_only, kind)),
        )
        for kind in (*WORDS_OF_KIND, Kind.OPACITY)
    ]
    presence = [
        row for kind in (Kind.EFFUSION, Kind.CAVITY, Kind.OBJECT) for row in _presence_rows(sites, kind)
    ]
    return table(
        "How often a name is right",
        ("Kind", "Findings on such an outline", "Films whose reading agrees"),
        precision,
    ) + table("Films with a named finding", ("Kind", "Films", "Reading names it", "Normal"), presence)
