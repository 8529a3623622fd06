"""Counts a cavity detector's hits and false detections over many films."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tbreader.common.arrays import Array, Points
from tbreader.common.geometry import contains


def match(centres: Sequence[Array], cavities: Sequence[Points]) -> tuple[list[bool], list[Points]]:
    """Whether each detection, strongest first, is true; and the cavities that none hit.

    A hit is a centre inside a reference outline. Further hits on the same cavity are false.
    """
    missed, hits = list(cavities), []
    for centre in centres:
        hit = next((i for i, cavity in enumerate(missed) if contains(cavity, centre)), None)
        hits.append(hit is not None)
        if hit is not None:
            del missed[hit]
    return hits, missed


@dataclass(frozen=True)
class FilmDetections:
    detections: Sequence[tuple[float, Array]]  # strength and centre
    cavities: Sequence[Points]
    normal: bool


@dataclass(frozen=True)
class Froc:
    """Running totals as the cut-off falls through every detection, from none accepted."""

    cut_off: Array
    found: Array  # the share of cavities
    false: Array  # a film
    false_on_normal: Array  # a normal film

    @classmethod
    def of(cls, films: Sequence[FilmDetections]) -> "Froc":
        rows = []
        for film in films:
            ranked = sorted(film.detections, key=lambda detection: -detection[0])
            hits, _ = match([centre for _, centre in ranked], film.cavities)
            rows += [
                (strength, hit, not hit, film.normal) for (strength, _), hit in zip(ranked, hits, strict=True)
            ]
        table = np.array([(np.inf, 0, 0, 0), *sorted(rows, key=lambda row: -row[0])], float)
        totals = [sum(len(film.cavities) for film in films), len(films), sum(film.normal for film in films)]
        found, false, on_normal = (table[:, 1:].cumsum(axis=0) / np.maximum(totals, 1)).T
        return cls(table[:, 0], found, false, on_normal)

    def last_within(self, false: float, false_on_normal: float = np.inf) -> int:
        return int(np.flatnonzero((self.false <= false) & (self.false_on_normal <= false_on_normal))[-1])
