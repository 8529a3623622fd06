"""What each threshold would do at a site, laid out as in WHO's toolkit for calibrating CAD."""

from collections.abc import Iterable
from dataclasses import dataclass

from tbreader.common.arrays import Array
from tbreader.common.language import tr
from tbreader.engine.scoring.roc import Estimate, share_estimate

ROUND_THRESHOLDS = (5, 10, 20, 30, 40, 50, 60, 70, 80, 90)
PEOPLE = 1000


@dataclass(frozen=True)
class ThresholdRow:
    """One threshold. Counts are for PEOPLE people screened, if everyone flagged is tested."""

    threshold: float
    sensitivity: Estimate
    specificity: Estimate
    tests: float
    found: float
    missed: float


def threshold_rows(
    scores: Array, labels: Array, weights: Array, screened: int, also: Iterable[float]
) -> list[ThresholdRow]:
    """For round thresholds and those in `also`. Each tested film stands for `weights` of the screened."""
    people = weights * PEOPLE / screened
    rows = []
    for threshold in sorted({*ROUND_THRESHOLDS, *also}):
        flagged = scores >= threshold
        rows.append(
            ThresholdRow(
                float(threshold),
                sensitivity=share_estimate(flagged[labels], weights[labels]),
                specificity=share_estimate(~flagged[~labels], weights[~labels]),
                tests=float(people[flagged].sum()),
                found=float(people[flagged & labels].sum()),
                missed=float(people[~flagged & labels].sum()),
            )
        )
    return rows


def threshold_table(rows: list[ThresholdRow], remarks: dict[float, str]) -> list[list[str]]:
    """The rows in words, under their header. `remarks` are put beside some thresholds."""
    header = [
        tr("Threshold"),
        tr("Sensitivity (95% CI)"),
        tr("Specificity (95% CI)"),
        tr("Tests per 1,000"),
        tr("TB found"),
        tr("TB missed"),
        "",
    ]
    body = [
        [
            f"{row.threshold:.1f}",
            _with_interval(row.sensitivity),
            _with_interval(row.specificity),
            f"{row.tests:.0f}",
            f"{row.found:.1f}",
            f"{row.missed:.1f}",
            remarks.get(row.threshold, ""),
        ]
        for row in rows
    ]
    return [header, *body]


def _with_interval(share: Estimate) -> str:
    return f"{share.value:.1%} ({100 * share.low:.1f}-{100 * share.high:.1f})"
