"""A guided lesson: steps that each say what to drag, what to watch and what it means, and then ask."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tbreader.app.events import Event


@dataclass(frozen=True)
class Question:
    """Its texts are in the chosen language."""

    text: str
    choices: tuple[str, ...]
    right: int  # which of the choices
    because: str  # shown once the right one is chosen


@dataclass(frozen=True)
class Goal:
    """What a step's drag is meant to bring about."""

    reached: Callable[[], bool]
    demonstrate: Callable[[], object]  # does the drag for the trainee


@dataclass(frozen=True)
class Step:
    """Its texts are in the chosen language."""

    title: str
    drag: str
    watch: str
    meaning: str
    question: Question
    control: str  # the name of the one control that this step uses
    goal: Goal


class Lesson:
    """Where the trainees are in a lesson, and what they have answered."""

    def __init__(self, steps: Sequence[Step], start_step: Callable[[Step], object], moved: Event[[]]) -> None:
        """`start_step` puts the controls where a step begins, and `moved` tells of every drag."""
        self.changed: Event[[]] = Event()
        self.steps = steps
        self.index = 0
        self.reached = False  # whether this step's goal has been met, now or earlier
        self._start_step = start_step
        self._tries: dict[int, list[int]] = {}
        self.go_to(0)
        moved.connect(self._check_goal)

    @property
    def step(self) -> Step:
        """The one on screen."""
        return self.steps[self.index]

    @property
    def tried(self) -> list[int]:
        """The choices made for this step's question, in order."""
        return self._tries.get(self.index, [])

    @property
    def answered(self) -> bool:
        """Whether the right choice has been found."""
        return self.step.question.right in self.tried

    @property
    def right_first_time(self) -> int:
        """How many questions were answered without a wrong try."""
        return sum(tries[0] == self.steps[index].question.right for index, tries in self._tries.items())

    def go_to(self, index: int) -> None:
        """Opens a step, with its controls at their start."""
        self.index = index
        self._start_step(self.step)
        self.reached = False
        self.changed.emit()

    def restart(self) -> None:
        """Forgets the answers, for the next group."""
        self._tries = {}
        self.go_to(0)

    def answer(self, choice: int) -> None:
        """Tries one of the question's choices."""
        if not self.answered:
            self._tries.setdefault(self.index, []).append(choice)
            self.changed.emit()

    def _check_goal(self) -> None:
        if not self.reached and self.step.goal.reached():
            self.reached = True
            self.changed.emit()
