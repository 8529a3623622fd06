"""One trainee's answers to a case set."""

from dataclasses import dataclass

from tbreader.app.teach.case_set import Call, Case, as_points
from tbreader.app.teach.marking import Comparison, Marks


@dataclass
class Attempt:
    """One trainee's answer to one case."""

    number: int  # the case's place in the set, from 1
    case: Case
    marks: Marks
    call: Call | None = None

    @property
    def called_right(self) -> bool:
        """False until there is a call."""
        return bool(self.call and self.case.answer and self.case.answer.accepts(self.call))

    @property
    def comparison(self) -> Comparison:
        """With nothing found, missed or stray where the case's marks cannot be judged."""
        if not self.case.scores_marks:
            return self.marks.unjudged()
        return self.marks.compared_with(as_points(self.case.lesions), as_points(self.case.spared))

    @property
    def faultless(self) -> bool:
        """The right call, every lesion marked and no stray mark."""
        comparison = self.comparison
        return self.called_right and not comparison.missed and not comparison.stray


@dataclass
class Sitting:
    """One trainee's way through the set, in an order of their own."""

    trainee: str
    attempts: list[Attempt]
    position: int = 0

    @property
    def attempt(self) -> Attempt:
        """The one on screen."""
        return self.attempts[self.position]
