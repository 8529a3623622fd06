"""Shen's Table II and FROC, for the published method and the default."""

import re

from tbreader.engine.cavities.settings import RULES
from tbreader.engine.cavities.tally import Froc, match
from tbreader.research.evaluation.markdown import mean_cell, table
from tbreader.research.evaluation.outcomes import SWEEP, Outcome
from tbreader.research.labels.outlines import cavity_outlines

METHODS = ("published", "default")
FALSE_RATES = (0.05, 0.1, 0.2, 0.3, 0.5, 1.0)
CAVITARY = re.compile(r"(?<!no )(?<!non-)(?<!non)(?<!without )cavit", re.IGNORECASE)


def with_outlined_cavities(outcomes: list[Outcome]) -> list[Outcome]:
    """The scored films of the sources whose findings include cavities."""
    sources = {o.case.source for o in outcomes if cavity_outlines(o.labelled.findings)}
    return [o for o in outcomes if o.case.source in sources and not o.refusal]


def frocs(outcomes: list[Outcome]) -> dict[str, Froc]:
    return {method: Froc.of([o.cavities[method, SWEEP] for o in outcomes]) for method in METHODS}


def _table_two_row(outcomes: list[Outcome], method: str, rule: str) -> list[str]:
    found: list[float] = []
    false: dict[str, list[int]] = {"cavity": [], "other": [], "normal": []}
    for outcome in outcomes:
        film = outcome.cavities[method, rule]
        hits, missed = match([centre for _, centre in film.detections], film.cavities)
        found += [1] * sum(hits) + [0] * len(missed)
        false["cavity" if film.cavities else "normal" if film.normal else "other"].append(hits.count(False))
    sets = [*false.values(), [count for counts in false.values() for count in counts]]
    return [
        method,
        rule,
        mean_cell(found),
        *(f"{sum(s) / max(len(s), 1):.3f} ({sum(s)}/{len(s)})" for s in sets),
    ]


def cavity_tables(outcomes: list[Outcome]) -> str:
    if not outcomes:
        return ""
    rows = [_table_two_row(outcomes, method, rule) for method in METHODS for rule in RULES]
    header = ("Method", "Rule", "Cavities found", "False a film: cavitary", "other TB", "normal", "all")
    points = [
        (
            method,
            *(
                f"{curve.found[i]:.2f} ({curve.false_on_normal[i]:.3f})"
                for i in map(curve.last_within, FALSE_RATES)
            ),
        )
        for method, curve in frocs(outcomes).items()
    ]
    return table("Cavities (Shen's Table II)", header, rows) + table(
        "Cavity FROC: share found (false detections a normal film)",
        ("False a film", *map(str, FALSE_RATES)),
        points,
    )


def readings_table(outcomes: list[Outcome]) -> str:
    """For sources whose only cavity labels are words in the reading."""
    outlined = {o.case.source for o in with_outlined_cavities(outcomes)}
    rows = []
    for source in sorted({o.case.source for o in outcomes if CAVITARY.search(o.case.reading)} - outlined):
        films = [o for o in outcomes if o.case.source == source and not o.refusal]
        named = [o for o in films if CAVITARY.search(o.case.reading)]
        groups = (
            named,
            [o for o in films if o.case.tb and not CAVITARY.search(o.case.reading)],
            [o for o in films if not o.case.tb],
        )
        for method in METHODS:
            rows.append(
                (
                    source,
                    method,
                    *(mean_cell([bool(o.cavities[method, "hybrid"].detections) for o in g]) for g in groups),
                )
            )
    return table(
        "Films with a detected cavity",
        ("Films", "Method", "Reading names a cavity", "Other TB", "Normal"),
        rows,
    )
