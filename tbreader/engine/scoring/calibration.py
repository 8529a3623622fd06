"""Adapting to a site: its own threshold and, given enough cases, its own combination."""

from dataclasses import dataclass, replace

import numpy as np

from tbreader.common.arrays import Array
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.engine.scoring.calibration_needs import Tally, check_request
from tbreader.engine.scoring.calibration_result import Calibration, Performance
from tbreader.engine.scoring.calibration_table import threshold_rows
from tbreader.engine.scoring.fitting import cross_validated, fit_combination, patient_folds
from tbreader.engine.scoring.population import NAMES, Population
from tbreader.engine.scoring.profile_files import Aim
from tbreader.engine.scoring.profiles import Profile
from tbreader.engine.scoring.roc import Confusion, auc, separation, threshold_for

FEWEST_TO_REFIT = 50  # of each class
WORTHWHILE_GAIN = 0.005  # in cross-validated AUC
LEAST_AUC = 0.7  # of the shipped score, for labels to be believed
BY_CHANCE = 0.01  # labels are not believed if chance gives their AUC more often than this


@dataclass(frozen=True)
class Screening:
    """Whose films were flagged when they were screened, which is what decided who was tested."""

    tested_flagged: Array  # in the order of the tested films
    untested_flagged: Array


@dataclass(frozen=True)
class _Site:
    """A site's tested films under the present profile."""

    tested: Population
    scores: Array
    flagged: Array  # now, or when screened
    weights: Array  # how many screened people each film stands for
    sensitivity: float  # wanted

    @property
    def tally(self) -> Tally:
        labels = self.tested.labels
        return Tally(int(labels.sum()), int((~labels).sum()), int((~self.flagged).sum()))

    @property
    def missed_case_counts(self) -> int:
        """How many times a case below the threshold counts, against one above it."""
        if self.flagged.all() or not self.flagged.any():
            return 1
        return max(round(self.weights[~self.flagged][0] / self.weights[self.flagged][0]), 1)

    def confusion(self, flagged: Array) -> Confusion:
        """Among all who were screened, if these tested films are flagged."""
        return Confusion.of(flagged, self.tested.labels, self.weights)

    def performance(self, scores: Array) -> Performance:
        """The threshold for these scores, and how such thresholds do on patients that they did not see."""
        labels = self.tested.labels
        repeats = np.where(self.flagged, 1, self.missed_case_counts) * labels
        flagged = np.zeros(len(labels), bool)
        for fit, held in patient_folds(self.tested):
            cases = np.repeat(scores[fit], repeats[fit])
            flagged[held] = scores[held] >= threshold_for(self.sensitivity, cases)
        threshold = threshold_for(self.sensitivity, np.repeat(scores, repeats))
        return Performance(threshold, auc(scores, labels), self.confusion(flagged))


def calibrate(
    name: str, present: Profile, shipped: Profile, tested: Population, screening: Screening, aim: Aim
) -> Calibration:
    """Raises InputError where the films cannot support a safe profile, or a better one than the present."""
    scores = tested.scores(present.combination)
    flagged = scores >= present.threshold
    ever_flagged = flagged | screening.tested_flagged
    site = _Site(
        tested, scores, ever_flagged, _weights(ever_flagged, screening.untested_flagged), aim.sensitivity
    )
    check_request(site.tally, aim.sensitivity)
    _check_labels(tested.scores(shipped.combination), tested.labels)
    before = Performance(present.threshold, auc(scores, tested.labels), site.confusion(flagged))

    combination, note = present.combination, _why_not_refit(site.tally)
    after = site.performance(scores)
    if not note:
        refitted_scores = cross_validated(aim.rule, NAMES, tested)
        refitted, refitted_after = fit_combination(aim.rule, NAMES, tested), site.performance(refitted_scores)
        as_saved = site.confusion(tested.scores(refitted) >= refitted_after.threshold)
        is_worse = _is_worse(as_saved, before.confusion) or _is_worse(
            refitted_after.confusion, before.confusion
        )
        if is_worse or refitted_after.auc <= before.auc + WORTHWHILE_GAIN:
            note = tr("The combination is kept: refitting it gave no clear gain.")
        else:
            combination, scores, after = refitted, refitted_scores, refitted_after
            note = tr("The combination is refitted, with the rule '{rule}'.").format(rule=aim.rule)
    _check_offer(site.tally, before, after)

    screened = len(scores) + len(screening.untested_flagged)
    is_refitted = combination is not present.combination
    marked = [after.threshold] if is_refitted else [after.threshold, present.threshold]
    return Calibration(
        replace(present, name=name, threshold=after.threshold, combination=combination),
        site.tally,
        before,
        after,
        threshold_rows(scores, tested.labels, site.weights, screened, marked),
        is_refitted,
        [note, *_notes_on_testing(site)],
    )


def _weights(flagged: Array, untested_flagged: Array) -> Array:
    """A tested film stands for the untested on its side of the threshold (Begg and Greenes 1983)."""
    weights = np.ones(len(flagged))
    for side in (False, True):
        weights[flagged == side] += (untested_flagged == side).sum() / max((flagged == side).sum(), 1)
    return weights


def _check_labels(shipped_scores: Array, labels: Array) -> None:
    """A combination can be fitted to any labels, also wrong ones. The shipped score cannot."""
    area, chance = separation(shipped_scores, labels)
    if area <= 1 - LEAST_AUC:
        cause = tr(
            "The labels look swapped: the films marked positive score lower than those marked negative "
            "(AUC {auc}). Check that 1 or 'positive' means TB, and 0 or 'negative' means no TB."
        )
    elif area < LEAST_AUC or not chance <= BY_CHANCE:
        cause = tr(
            "The shipped score does not separate these labels (AUC {auc}), so they may not belong to these "
            "films. Check for a column that was sorted or shifted alone, for mixed-up IDs, for labels that "
            "are partly swapped, and that the results are of a TB test."
        )
    else:
        return
    raise InputError(cause.format(auc=f"{area:.2f}"))


def _why_not_refit(tally: Tally) -> str:
    if min(tally.positives, tally.negatives) >= FEWEST_TO_REFIT and not tally.unflagged_lacking:
        return ""
    return tr(
        "The combination is kept: refitting needs {fewest} films of each class, "
        "{unflagged} of them unflagged."
    ).format(fewest=FEWEST_TO_REFIT, unflagged=tally.unflagged_needed)


def _is_worse(new: Confusion, present: Confusion) -> bool:
    return new.sensitivity < present.sensitivity and new.specificity < present.specificity


def _check_offer(tally: Tally, before: Performance, after: Performance) -> None:
    if after.threshold > before.threshold and tally.unflagged_lacking:
        raise InputError(
            tr(
                "The threshold cannot be raised from {present} to {new}: only {unflagged} tested films lie "
                "below it, and {more} more are needed. Testing mostly flagged people hides the missed cases. "
                "Test a random sample of the people who were not flagged, and add them."
            ).format(
                present=f"{before.threshold:.1f}",
                new=f"{after.threshold:.1f}",
                unflagged=tally.unflagged,
                more=tally.unflagged_lacking,
            )
        )
    if _is_worse(after.confusion, before.confusion):
        raise InputError(
            tr(
                "Keep the present profile. A new one would be worse on both counts: sensitivity "
                "{sensitivity} against {present_sensitivity}, and specificity {specificity} "
                "against {present_specificity}."
            ).format(
                sensitivity=f"{after.confusion.sensitivity:.1%}",
                present_sensitivity=f"{before.confusion.sensitivity:.1%}",
                specificity=f"{after.confusion.specificity:.1%}",
                present_specificity=f"{before.confusion.specificity:.1%}",
            )
        )


def _notes_on_testing(site: _Site) -> list[str]:
    share = np.average(site.tested.labels, weights=site.weights)
    notes = [
        tr("The counts per 1,000 are for people like these, of whom {share} are positive.").format(
            share=f"{share:.1%}"
        )
    ]
    if site.missed_case_counts > 1:
        notes.append(
            tr(
                "Unflagged people were tested less often, so each missed case counts {times} times. "
                "That is right only if they were picked at random."
            ).format(times=site.missed_case_counts)
        )
    if site.tally.unflagged_lacking:
        notes.append(tr("Few unflagged people were tested, so the true sensitivity may be lower than shown."))
    return notes
