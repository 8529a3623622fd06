"""Tables of the stress trials."""

import numpy as np

from tbreader.research.evaluation.alterations import HARMLESS, SIMULATIONS, STRESSES
from tbreader.research.evaluation.markdown import NOTHING, mean_cell, table
from tbreader.research.evaluation.stress import Trial

STEADY = 5  # points


def _steady_share(trials: list[Trial]) -> str:
    steady = [abs(trial.drift) < STEADY for trial in trials if not trial.refused]
    return f"{np.mean(steady):.2f}" if steady else NOTHING


def _drift(trials: list[Trial]) -> str:
    drifts = [trial.drift for trial in trials if not trial.refused and not trial.positive]
    return f"{np.mean(drifts):+.1f} ({np.mean(np.abs(drifts)):.1f})" if drifts else NOTHING


def stress_tables(trials: list[Trial]) -> str:
    by_name = {
        name: [trial for trial in trials if trial.name == name]
        for name in (*STRESSES, *SIMULATIONS, "cavity")
    }
    groups = {name: by_name[name] for name in STRESSES} | {
        ", ".join(HARMLESS): [trial for trial in trials if trial.name in HARMLESS],
        "all": [trial for trial in trials if trial.name in STRESSES],
    }
    stressed = [
        (
            name,
            mean_cell([trial.flagged for trial in group if trial.positive]),
            mean_cell([not trial.flagged for trial in group if not trial.positive]),
            _steady_share(group),
            sum(trial.refused for trial in group),
        )
        for name, group in groups.items()
    ]
    simulated = [
        (
            name,
            len(group),
            sum(trial.refused for trial in group),
            sum(trial.flagged and not trial.refused for trial in group),
            sum(trial.corrected for trial in group),
            sum(trial.heart_on_right for trial in group),
            _drift(group),
        )
        for name in SIMULATIONS
        if (group := by_name[name])
    ]
    errors = np.array([trial.size_errors for trial in by_name["cavity"] if trial.size_errors]).reshape(-1, 2)
    sizes = [
        (
            name,
            f"{len(values)} of {len(by_name['cavity'])}",
            f"{np.median(values):+.1f}",
            f"{np.median(np.abs(values)):.1f}",
        )
        for name, values in zip(("Diameter", "Wall"), errors.T, strict=True)
        if len(values)
    ]
    drift = "Normal films' drift: mean (absolute)"
    return (
        table(
            "Stresses",
            ("Stress", "Sensitivity", "Specificity", f"Moved under {STEADY} points", "Refused"),
            stressed,
        )
        + table(
            "Simulated on normal films",
            ("Change", "n", "Refused", "Flagged", "Corrected", "Heart notice", drift),
            simulated,
        )
        + table(
            "Sizes of simulated cavities",
            ("Measure", "Found", "Median error, mm", "Median absolute error, mm"),
            sizes,
        )
    )
