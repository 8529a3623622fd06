"""Tables of the stress trials."""

import numpy as np

from tbreader.research.evaluation.alterations import PHOTOGRAPH, SIMULATIONS, STRESSES
from tbreader.research.evaluation.markdown import NOTHING, mean_cell, table
from tbreader.research.evaluation.stress import Trial


def _drift(trials: list[Trial]) -> str:
    drifts = [trial.drift for trial in trials if not trial.refused and not trial.positive]
    return f"{np.mean(drifts):+.1f} ({np.mean(np.abs(drifts)):.1f})" if drifts else NOTHING


def stress_tables(trials: list[Trial]) -> str:
    by_name = {name: [t for t in trials if t.name == name] for name in (*STRESSES, *SIMULATIONS, "cavity")}
    groups = {name: by_name[name] for name in STRESSES} | {
        "all but photographs": [t for t in trials if t.name in STRESSES and t.name != PHOTOGRAPH]
    }
    stressed = [
        (
            name,
            mean_cell([t.flagged for t in group if t.positive]),
            mean_cell([not t.flagged for t in group if not t.positive]),
            _drift(group),
            sum(t.refused for t in group),
        )
        for name, group in groups.items()
    ]
    simulated = [
        (
            name,
            len(group),
            sum(t.refused for t in group),
            sum(t.flagged and not t.refused for t in group),
            sum(t.corrected for t in group),
            sum(t.heart_on_right for t in group),
            _drift(group),
        )
        for name in SIMULATIONS
        if (group := by_name[name])
    ]
    errors = np.array([t.size_errors for t in by_name["cavity"] if t.size_errors]).reshape(-1, 2)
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
        table("Stresses", ("Stress", "Sensitivity", "Specificity", drift, "Refused"), stressed)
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
