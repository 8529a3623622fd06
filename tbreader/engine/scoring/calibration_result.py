"""A finished calibration, and its figures in words."""

from dataclasses import dataclass

from tbreader.common.language import tr
from tbreader.engine.scoring.calibration_needs import Tally
from tbreader.engine.scoring.calibration_table import ThresholdRow, threshold_table
from tbreader.engine.scoring.profiles import Profile
from tbreader.engine.scoring.roc import Confusion


@dataclass(frozen=True)
class Performance:
    """How a profile does on a site's people, judged from those who were tested."""

    threshold: float
    auc: float
    confusion: Confusion


@dataclass(frozen=True)
class Calibration:
    """A profile on offer, and the evidence for it. Nothing is saved yet."""

    profile: Profile
    tally: Tally
    before: Performance
    after: Performance  # cross-validated
    thresholds: list[ThresholdRow]  # on the new profile's scale
    refitted: bool
    notes: list[str]

    @property
    def new_row(self) -> int:
        """The place of the new threshold in `thresholds`."""
        return [row.threshold for row in self.thresholds].index(self.after.threshold)

    def check_in_words(self) -> str:
        """The cross-validated figures, which the table's are likely to flatter."""
        after = self.after.confusion
        return tr("Cross-validated, sensitivity is {sensitivity} and specificity {specificity}.").format(
            sensitivity=f"{after.sensitivity:.1%}", specificity=f"{after.specificity:.1%}"
        )

    def films_in_words(self) -> str:
        """What it was measured on."""
        return tr("{positives} positive and {negatives} negative films.").format(
            positives=self.tally.positives, negatives=self.tally.negatives
        )

    def change_in_words(self) -> str:
        """Before and after, for someone who does not read ROC tables."""
        before, after = self.before.confusion, self.thresholds[self.new_row]
        return tr(
            "The new threshold is {threshold}. Of 100 people with TB it flags {found} (now {found_now}). "
            "Of 100 people without TB it flags {false} (now {false_now})."
        ).format(
            threshold=f"{self.after.threshold:.1f}",
            found=round(100 * after.sensitivity.value),
            found_now=round(100 * before.sensitivity),
            false=round(100 * (1 - after.specificity.value)),
            false_now=round(100 * (1 - before.specificity)),
        )

    def comparison_table(self) -> list[list[str]]:
        """The present profile and the new one, under a header."""
        table = [["", tr("Threshold"), tr("AUC"), tr("Sensitivity"), tr("Specificity")]]
        for title, row in ((tr("Before"), self.before), (tr("After (cross-validated)"), self.after)):
            rates = [f"{row.confusion.sensitivity:.1%}", f"{row.confusion.specificity:.1%}"]
            table.append([title, f"{row.threshold:.1f}", f"{row.auc:.3f}", *rates])
        return table

    def threshold_table(self) -> list[list[str]]:
        """Every threshold, under a header. A refitted score has no place for the present threshold."""
        remarks = {} if self.refitted else {self.before.threshold: tr("present")}
        return threshold_table(self.thresholds, remarks | {self.after.threshold: tr("new")})
