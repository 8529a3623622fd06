"""Adapting to a site: its own threshold and, given enough cases, its own combination."""

from dataclasses import dataclass, replace

import numpy as np

from tbreader.common.arrays import Array
from tbreader.common.errors import InputError
from tbreader.engine.scoring.fitting import cross_validated, fit_combination, patient_folds
from tbreader.engine.scoring.population import NAMES, Population
from tbreader.engine.scoring.profiles import Profile
from tbreader.engine.scoring.roc import Confusion, auc, threshold_for

FEWEST_POSITIVES = 30
FEWEST_NEGATIVES = 10
FEWEST_TO_REFIT = 50  # of each class
FEWEST_UNFLAGGED = 30  # tested films below the present threshold, to raise it
LEAST_UNFLAGGED_SHARE = 0.25  # of the tested negatives, likewise
WORTHWHILE_GAIN = 0.005  # in cross-validated AUC
SENSITIVITIES = (0.5, 0.99)


@dataclass(frozen=True)
class Performance:
    threshold: float
    auc: float
    confusion: Confusion


@dataclass(frozen=True)
class Calibration:
    profile: Profile
    before: Performance
    after: Performance  # cross-validated
    notes: list[str]

    def summary(self) -> str:
        counts = self.before.confusion
        lines = [
            f"{counts.found + counts.missed} positive and {counts.cleared + counts.false_alarms} "
            "negative films.",
            f"{'':24}{'Threshold':>10}{'AUC':>7}{'Sensitivity':>13}{'Specificity':>13}",
        ]
        for title, row in (("Before", self.before), ("After (cross-validated)", self.after)):
            rates = f"{row.confusion.sensitivity:13.1%}{row.confusion.specificity:13.1%}"
            lines.append(f"{title:24}{row.threshold:10.1f}{row.auc:7.3f}{rates}")
        return "\n".join([*lines, *self.notes])


def check_request(positives: int, negatives: int, sensitivity: float) -> None:
    if not SENSITIVITIES[0] <= sensitivity <= SENSITIVITIES[1]:
        raise InputError("The wanted sensitivity must be from {:.0%} to {:.0%}.".format(*SENSITIVITIES))
    if positives < FEWEST_POSITIVES or negatives < FEWEST_NEGATIVES:
        raise InputError(
            f"Calibration needs at least {FEWEST_POSITIVES} positive and {FEWEST_NEGATIVES} negative "
            f"readable films; there are {positives} and {negatives}."
        )


def _stands_for(flagged: Array, untested_flagged: Array) -> Array:
    """How many films each tested one stands for, against a flagged one (Begg and Greenes 1983)."""
    below, above = (
        1 + (untested_flagged == side).sum() / max((flagged == side).sum(), 1) for side in (False, True)
    )
    return np.where(flagged, 1, max(round(below / above), 1))


def calibrate(
    name: str,
    present: Profile,
    tested: Population,
    untested_scores: Array,
    sensitivity: float,
    rule: str = "lda",
) -> Calibration:
    """Raises InputError where the films cannot support a safe threshold."""
    labels = tested.labels
    check_request(int(labels.sum()), int((~labels).sum()), sensitivity)
    old_scores = scores = tested.scores(present.combination)
    flagged = old_scores >= present.threshold
    unflagged, needed = (
        int((~flagged).sum()),
        max(FEWEST_UNFLAGGED, round(LEAST_UNFLAGGED_SHARE * (~labels).sum())),
    )
    repeats = _stands_for(flagged, untested_scores >= present.threshold) * labels
    combination, notes = present.combination, []

    # A new combination can clear films that are now flagged, so it needs the same evidence.
    if min(labels.sum(), (~labels).sum()) < FEWEST_TO_REFIT or unflagged < needed:
        notes.append(
            f"The combination is kept: refitting needs {FEWEST_TO_REFIT} films of each class, "
            f"{needed} of them unflagged."
        )
    else:
        refitted = cross_validated(rule, NAMES, tested)
        if auc(refitted, labels) > auc(old_scores, labels) + WORTHWHILE_GAIN:
            scores, combination = refitted, fit_combination(rule, NAMES, tested)
            notes.append(f"The combination is refitted, with the rule '{rule}'.")
        else:
            notes.append(
                f"The combination is kept: refitting it gave AUC {auc(refitted, labels):.3f}, no clear gain."
            )

    threshold = threshold_for(sensitivity, np.repeat(scores, repeats))
    if threshold > present.threshold and unflagged < needed:
        raise InputError(
            f"The threshold cannot be raised from {present.threshold:.1f} to {threshold:.1f}: only "
            f"{unflagged} tested "
            f"films lie below it, and {needed} are needed. Testing mostly flagged people hides the missed "
            "cases. Test a random sample of the people who were not flagged, and add them."
        )
    if repeats.max() > 1:
        notes.append(
            f"Unflagged people were tested less often, so each missed case counts {repeats.max()} "
            "times in the threshold. The sensitivities above are of tested films, and too high."
        )
    new_flags = np.zeros(len(labels), bool)
    for fit, held in patient_folds(tested):
        new_flags[held] = scores[held] >= threshold_for(sensitivity, np.repeat(scores[fit], repeats[fit]))
    return Calibration(
        replace(present, name=name, threshold=threshold, combination=combination),
        Performance(present.threshold, auc(old_scores, labels), Confusion.of(flagged, labels)),
        Performance(threshold, auc(scores, labels), Confusion.of(new_flags, labels)),
        notes,
    )
