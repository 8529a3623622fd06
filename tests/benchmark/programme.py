"""Times the lab's sheet and the summary, for a clinic's year and for ten times that."""

import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import numpy as np
from screening import film, screen

from tbreader.common.spreadsheet import table_file
from tbreader.engine.scoring.population import NAMES
from tbreader.exchange.lab_import import carry_out, plan_import
from tbreader.register.cascade import Period
from tbreader.register.register import Register
from tbreader.reports.summary import summarise, summary_workbook
from tbreader.reports.summary_pdf import summary_pages

PEOPLE = (5_000, 50_000)
TESTED_ONE_IN = 10
NEW_YEAR = date(2024, 1, 1)


def programme(films=None):
    """A Markdown table of processor time. It needs no films."""
    _times(100)  # so that imports are not timed
    columns = [_times(people) for people in PEOPLE]
    sizes = [f"{people:,} people, {people // TESTED_ONE_IN:,} rows" for people in PEOPLE]
    lines = [f"| Step | {' | '.join(sizes)} |", "|---|---|---|"]
    lines += [
        f"| {step} | {' | '.join(f'{times[step]:.2f} s' for times in columns)} |" for step in columns[0]
    ]
    return "\n".join(lines) + "\n\n"


def _times(people):
    times = {}

    def timed(step, work):
        start = time.process_time()
        outcome = work()
        times[step] = time.process_time() - start
        return outcome

    with tempfile.TemporaryDirectory() as folder:
        register, sheet = Register(Path(folder, "data")), Path(folder, "lab.xlsx")
        _fill(register, sheet, people)
        plan = timed("Read and match the lab's workbook", lambda: plan_import(register, sheet))
        assert timed("Add its results", lambda: carry_out(register, plan)) == people // TESTED_ONE_IN
        summary = timed("Summary and drift, whole register", lambda: summarise(register, Period()))
        timed("Summary as Excel", lambda: summary_workbook(summary))
        timed("Summary as PDF", lambda: summary_pages(summary).save(Path(folder, "summary.pdf")))
    return times


def _fill(register, sheet, people):
    rng = np.random.default_rng(0)
    days = [NEW_YEAR + timedelta(days=365 * number // people) for number in range(people)]
    screen(
        register,
        *(
            film(
                f"{number + 1:06}",
                day,
                score=100 * rng.beta(1, 4),
                subscores=dict(zip(NAMES, rng.random(len(NAMES)).tolist(), strict=True)),
                age=float(rng.integers(15, 80)),
            )
            for number, day in enumerate(days)
        ),
    )
    rows = [
        [number + 1, "MTB not detected", f"{days[number]:%d/%m/%Y}"]
        for number in range(0, people, TESTED_ONE_IN)
    ]
    sheet.write_bytes(table_file(sheet, [["Patient ID", "Result", "Date"], *rows]))
