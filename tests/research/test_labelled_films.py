import json

import cv2
import numpy as np
import pytest

from tbreader.cli.main import main
from tbreader.common.geometry import fill


@pytest.fixture
def index(chest8, plain, tmp_path):
    """Fourteen slightly different copies of one film, labelled in turn."""
    right, left = (fill(np.array(lung), chest8.shape) for lung in plain["lungs"].values())
    cv2.imwrite(str(tmp_path / "mask.png"), (right | left) * np.uint8(255))
    lines = ["Clinic results", "File;TB;Lungs;Reader score"]
    for number in range(14):
        cv2.imwrite(
            str(tmp_path / f"{number}.png"), ((chest8 / 255) ** (0.8 + number / 30) * 255).astype(np.uint8)
        )
        lines.append(f"{number}.png;{'yes' if number % 2 else 'no'};mask.png;{number % 2 * 80}")
    cavity = {
        "file": "1.png",
        "label": "cavity",
        "shape": "polygon",
        "points": plain["regions"][0]["contour"],
    }
    (tmp_path / "findings.jsonl").write_text(json.dumps(cavity))
    (tmp_path / "index.csv").write_text("\n".join([*lines, "gone.png;yes;;"]))
    return tmp_path / "index.csv"


def test_evaluate(index, tmp_path, capsys):
    assert main(["evaluate", str(index), "--plots", str(tmp_path / "plots"), "--stress"]) == 0
    lines = [
        [cell.strip() for cell in line.split("|")[1:-1]] for line in capsys.readouterr().out.splitlines()
    ]
    sensitivity = next(cells[2] for cells in lines if cells[:1] == ["all"])
    dice = lines[next(i for i, cells in enumerate(lines) if "Lung Dice" in cells) + 2][1]
    assert sensitivity == "1.000 (1.000 to 1.000), n=8" and float(dice[:5]) > 0.97
    names = {cell for cells in lines for cell in cells}
    assert {
        "the reader",
        "texture_upper_asymmetry",
        "knn rule",
        "as published",
        "gone.png",
        "224 px copy",
    } <= names
    assert {path.name for path in (tmp_path / "plots").iterdir()} == {"roc.png", "froc.png", "worst-all.png"}
