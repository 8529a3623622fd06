"""What a threshold means for a screening programme in which every flagged person is tested."""

from dataclasses import dataclass

from tbreader.engine.scoring.roc import Confusion

SCREENED = 10_000


@dataclass(frozen=True)
class Programme:
    """For SCREENED people. A ratio with nothing to divide by is None."""

    tests: float
    found: float
    missed: float
    positive_predictive_value: float | None
    negative_predictive_value: float | None
    cost_per_case: float | None


def programme(confusion: Confusion, prevalence: float, test_price: float) -> Programme:
    cases = SCREENED * prevalence
    found, cleared = cases * confusion.sensitivity, (SCREENED - cases) * confusion.specificity
    missed, tests = cases - found, found + (SCREENED - cases - cleared)
    return Programme(
        tests,
        found,
        missed,
        found / tests if tests else None,
        cleared / (cleared + missed) if cleared + missed else None,
        tests * test_price / found if found else None,
    )
