"""Tables that read well in a terminal and paste into the docs."""

from collections.abc import Sequence

import numpy as np

from tbreader.engine.scoring.roc import mean_estimate

NOTHING = "-"


def table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Empty if there are no rows."""
    if not rows:
        return ""
    cells = [[str(cell).replace("|", "\\|") for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells]
    return "\n".join([f"## {title}", "", *lines, "", ""])


def mean_cell(values: Sequence[float]) -> str:
    """The mean, its interval and its n."""
    return f"{mean_estimate(np.array(values, float))}, n={len(values)}" if values else NOTHING
