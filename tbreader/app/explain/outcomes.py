"""Which of a film's cavity candidates are true, false or rejected, and which cavities are missed."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from tbreader.common.arrays import Points
from tbreader.common.geometry import centroid, contains
from tbreader.engine.cavities.judgement import Failure, Judgement
from tbreader.engine.cavities.settings import Limit
from tbreader.engine.cavities.tally import match

CHARTED_FAILURES: dict[Limit, Failure] = {"gicov": Failure.GICOV, "circularity": Failure.CIRCULARITY}


class Outcome(Enum):
    """What became of a candidate."""

    REJECTED = auto()
    ACCEPTED = auto()  # and nobody has said whether rightly
    TRUE = auto()
    FALSE = auto()


@dataclass(frozen=True)
class Contour:
    """A candidate's outline, in the file's pixels, and why it was accepted or rejected."""

    points: Points
    outcome: Outcome
    judgement: Judgement

    @property
    def is_set_aside(self) -> bool:
        """Whether it is rejected for a reason that no chart shows, as only the published method does."""
        return any(failure not in CHARTED_FAILURES.values() for failure in self.judgement.failures)


@dataclass(frozen=True)
class Known:
    """What people have said of a film's cavities. The reader's word outranks the reference."""

    reference: Sequence[Points] | None = None  # all of the film's cavities; None if it was never labelled
    confirmed: Sequence[Points] = ()  # or drawn, by the reader
    rejected: Sequence[Points] = ()
    doubtful: Sequence[Points] = ()  # may be cavities, so a contour there is neither true nor false

    @property
    def has_content(self) -> bool:
        """Whether any contour can be called true or false."""
        return self.reference is not None or bool(self.confirmed or self.rejected)

    def compare(self, judgements: Sequence[Judgement]) -> tuple[list[Contour], list[Points]]:
        """A contour for each judgement, and the true cavities that no accepted one hits."""
        contours = []
        missed = self._cavities()
        for judged in judgements:
            centre = judged.candidate.centre
            if not judged.accepted:
                outcome = Outcome.REJECTED
            elif any(contains(outline, centre) for outline in self.rejected):
                outcome = Outcome.FALSE
            else:
                (is_hit,), missed = match([centre], missed)
                is_open = self.reference is None or any(contains(place, centre) for place in self.doubtful)
                unmatched = Outcome.ACCEPTED if is_open else Outcome.FALSE
                outcome = Outcome.TRUE if is_hit else unmatched
            contours.append(Contour(judged.candidate.contour, outcome, judged))
        return contours, missed

    def _cavities(self) -> list[Points]:
        judged = [centroid(outline) for outline in (*self.confirmed, *self.rejected)]
        unjudged = [
            cavity
            for cavity in self.reference or ()
            if not any(contains(cavity, centre) for centre in judged)
        ]
        return [*self.confirmed, *unjudged]
