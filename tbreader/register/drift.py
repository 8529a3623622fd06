"""Warns when an X-ray unit's recent films differ from its own past. It never moves a threshold.

A change must be both large and unlikely by chance, since the people who come vary from week to week.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from statistics import median
from typing import NamedTuple

import numpy as np

from tbreader.common.codes import DriftCode
from tbreader.common.language import tr
from tbreader.common.messages import Message
from tbreader.engine.scoring.roc import separation
from tbreader.register.cascade import Period
from tbreader.register.summary import FilmSummary

RECENT = timedelta(days=30)
FEWEST_RECENT = 30  # films; also a window of its own, which shows a sudden fault early
FEWEST_PAST = 50
MOST_PAST = 2000
BY_CHANCE = 0.001  # for each test; at most four are made on a unit
LEAST_MEDIAN_SHIFT = 3.0  # points
LEAST_AUC_SHIFT = 0.15  # from 0.5, of recent against past scores
LEAST_RISE_IN_POOR = 0.10  # in the share of films


class Exposure(NamedTuple):
    """The little of a film that drift needs. These sort by time."""

    day: date
    arrived: datetime
    id: str
    unit: str
    model: str
    profile: str
    score: float | None
    is_poor: bool  # refused, or doubted


def exposures_of(films: Sequence[FilmSummary]) -> list[Exposure]:
    """One person's first assessed film of each day, so that retakes are not taken for more people."""
    first_of_day = {film.day: film for film in reversed(films) if film.model}
    return [
        Exposure(
            film.day,
            film.arrived,
            film.id,
            film.unit,
            film.model,
            film.profile,
            film.score,
            is_poor=film.score is None or film.doubted,
        )
        for film in first_of_day.values()
    ]


def drift_warnings(exposures: Iterable[Exposure], period: Period) -> list[Message]:
    """For the units in use at the period's end. Scores compare only within one model and profile."""
    films = sorted(film for film in exposures if film.day <= (period.end or date.today()))
    units: dict[str, list[Exposure]] = defaultdict(list)
    for film in films:
        units[film.unit].append(film)
    warnings = []
    for unit, history in sorted(units.items()):
        last = history[-1]
        if last.day in period and films[-1].day - last.day <= RECENT:
            same_model = [film for film in history if film.model == last.model]
            scored = [film for film in same_model if film.score is not None and film.profile == last.profile]
            name = unit or tr("Unnamed X-ray unit")
            found = [_score_drift(name, scored), _quality_drift(name, same_model)]
            warnings += [warning for warning in found if warning]
    return warnings


def _windows(films: list[Exposure]) -> list[tuple[list[Exposure], list[Exposure]]]:
    """Pairs of past and recent films: the last month's, and the last few."""
    if len(films) < FEWEST_PAST + FEWEST_RECENT:
        return []
    in_month = sum(films[-1].day - film.day < RECENT for film in films)
    month = min(max(in_month, FEWEST_RECENT), max(len(films) // 2, FEWEST_RECENT), len(films) - FEWEST_PAST)
    return [(films[:-count][-MOST_PAST:], films[-count:]) for count in dict.fromkeys((month, FEWEST_RECENT))]


def _score_drift(unit: str, films: list[Exposure]) -> Message | None:
    for past, recent in _windows(films):
        scores = [film.score or 0.0 for film in (*past, *recent)]
        before, now = median(scores[: len(past)]), median(scores[len(past) :])
        if abs(now - before) < LEAST_MEDIAN_SHIFT:
            continue
        area, chance = separation(np.array(scores), np.arange(len(scores)) >= len(past))
        if abs(area - 0.5) >= LEAST_AUC_SHIFT and chance < BY_CHANCE:
            code = DriftCode.SCORES_HIGHER if now > before else DriftCode.SCORES_LOWER
            return code(unit=unit, films=len(recent), now=round(now), before=round(before))
    return None


def _quality_drift(unit: str, films: list[Exposure]) -> Message | None:
    for past, recent in _windows(films):
        poor_before, poor_now = (sum(film.is_poor for film in part) for part in (past, recent))
        before, now = poor_before / len(past), poor_now / len(recent)
        if now - before < LEAST_RISE_IN_POOR:
            continue
        from scipy.stats import fisher_exact  # slow to import

        table = [[poor_now, len(recent) - poor_now], [poor_before, len(past) - poor_before]]
        if fisher_exact(table, alternative="greater").pvalue < BY_CHANCE:
            return DriftCode.POOR_PICTURES(
                unit=unit, films=len(recent), now=round(100 * now), before=round(100 * before)
            )
    return None
