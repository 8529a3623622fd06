"""How many test results a site needs before it can be adapted to."""

from dataclasses import dataclass

from tbreader.common.errors import InputError
from tbreader.common.language import tr

FEWEST_POSITIVES = 30
FEWEST_NEGATIVES = 10
FEWEST_UNFLAGGED = 30  # tested films below the present threshold, to raise it
LEAST_UNFLAGGED_SHARE = 0.25  # of the tested negatives, likewise
SENSITIVITIES = (0.5, 0.99)


@dataclass(frozen=True)
class Tally:
    """A site's tested films."""

    positives: int
    negatives: int
    unflagged: int = 0  # of both

    @property
    def positives_lacking(self) -> int:
        """For any calibration."""
        return max(FEWEST_POSITIVES - self.positives, 0)

    @property
    def negatives_lacking(self) -> int:
        """For any calibration."""
        return max(FEWEST_NEGATIVES - self.negatives, 0)

    @property
    def unflagged_needed(self) -> int:
        """To raise the threshold, or to refit: either can clear films that are now flagged."""
        return max(FEWEST_UNFLAGGED, round(LEAST_UNFLAGGED_SHARE * self.negatives))

    @property
    def unflagged_lacking(self) -> int:
        """To raise the threshold, or to refit."""
        return max(self.unflagged_needed - self.unflagged, 0)

    @property
    def is_enough(self) -> bool:
        """Whether a calibration can be tried."""
        return not (self.positives_lacking or self.negatives_lacking)


def check_request(tally: Tally, sensitivity: float) -> None:
    """Raises InputError for what can be refused without scoring a film."""
    lowest, highest = SENSITIVITIES
    if not lowest <= sensitivity <= highest:
        raise InputError(
            tr("The wanted sensitivity must be from {lowest} to {highest}.").format(
                lowest=f"{lowest:.0%}", highest=f"{highest:.0%}"
            )
        )
    if not tally.is_enough:
        raise InputError(
            tr(
                "Calibration needs at least {fewest_positives} positive and {fewest_negatives} negative "
                "readable films; there are {positives} and {negatives}. "
                "More results needed: {more_positives} positive, {more_negatives} negative."
            ).format(
                fewest_positives=FEWEST_POSITIVES,
                fewest_negatives=FEWEST_NEGATIVES,
                positives=tally.positives,
                negatives=tally.negatives,
                more_positives=tally.positives_lacking,
                more_negatives=tally.negatives_lacking,
            )
        )
