"""Reference outlines: lesions, clavicles and lungs, in each film's own pixels."""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from tbreader.common.arrays import SIDES, Mask, Points, Side
from tbreader.common.errors import InputError
from tbreader.common.geometry import directions
from tbreader.common.language import tr
from tbreader.films.reading import read_film
from tbreader.research.labels.index import film_path

FINDINGS_FILE = "findings.jsonl"
CAVITIES_FILE = "cavities.jsonl"
CLAVICLES_FILE = "clavicles.jsonl"
NOT_LESIONS = {"calcified_lymph_node", "retraction", "other"}
NODULES = {"nodule", "calcified_nodule", "mass"}
CAVITY = "cavity"

T = TypeVar("T")


@dataclass(frozen=True)
class LabelledLesion:
    label: str
    outline: Points
    is_box: bool = False

    @property
    def is_lesion(self) -> bool:
        return self.label not in NOT_LESIONS

    @property
    def core(self) -> Points:
        """A polygon itself, or the ellipse inside a box."""
        if not self.is_box:
            return self.outline
        return np.asarray(self.outline.mean(0) + directions(32) * np.ptp(self.outline, axis=0) / 2)


@dataclass(frozen=True)
class LabelledCavity:
    lumen: Points  # its inner edge
    is_clear: bool  # marked probable or definite; a possible one counts as neither a hit nor a false mark


def _records(path: Path, parse: Callable[[dict[str, Any]], T]) -> list[tuple[Path, T]]:
    """Each line's film and parsed content; nothing if the file does not exist."""
    records = []
    lines = path.read_bytes().splitlines() if path.is_file() else []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            records.append((film_path(path.parent, record["file"]), parse(record)))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            sentence = tr("{file}, line {line}: not a valid outline ({cause}).")
            raise InputError(sentence.format(file=path, line=number, cause=error)) from error
    return records


def _finding(record: dict[str, Any]) -> LabelledLesion:
    points = np.array(record["points"], float).reshape(-1, 2)
    is_box = record.get("shape") == "box"
    if is_box:
        (left, top), (right, bottom) = points.min(0), points.max(0)
        points = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    if len(points) < 3:
        raise ValueError("a polygon needs three points")
    return LabelledLesion(record["label"].strip().lower(), points, is_box)


def read_findings(path: Path) -> dict[Path, list[LabelledLesion]]:
    findings = defaultdict(list)
    for film, finding in _records(path, _finding):
        findings[film].append(finding)
    return dict(findings)


def cavity_outlines(findings: list[LabelledLesion]) -> list[Points]:
    return [finding.outline for finding in findings if finding.label == CAVITY]


def _cavities(record: dict[str, Any]) -> list[LabelledCavity]:
    cavities = []
    for cavity in record["cavities"]:
        lumen = np.array(cavity["centre"], float) + directions(32) * cavity["radii"]
        cavities.append(LabelledCavity(lumen, cavity["certainty"] != "possible"))
    return cavities


def read_cavities(path: Path) -> dict[Path, list[LabelledCavity]]:
    """Every film that was searched for cavities, most with none."""
    return dict(_records(path, _cavities))


def read_clavicles(path: Path) -> dict[Path, dict[Side, Points]]:
    return dict(_records(path, lambda row: {side: np.array(row[side], float) for side in SIDES}))


def read_mask(path: Path) -> Mask:
    pixels = read_film(path).pixels
    return np.asarray(pixels > pixels.max() / 2)
