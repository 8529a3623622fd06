"""Counts a cavity detector's hits and false detections over many films."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from tbreader.common.arrays import Array, Points
from tbreader.common.geometry import contains
from tbreader.engine.networks import Models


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
    ignored: Sequence[Points] = ()  # a detection in one of these is neither a hit nor false


@dataclass(frozen=True)
class Froc:
    """Running totals as the cut-off falls through every detection, from none accepted."""

    cut_off: Array
    found: Array  # the share of cavities
    false: Array  # a TB film
    false_on_normal: Array  # a normal film

    @classmethod
    def of(cls, films: Sequence[FilmDetections]) -> "Froc":
        rows = []
        for film in films:
            ranked = sorted(film.detections, key=lambda detection: -detection[0])
            hits, _ = match([centre for _, centre in ranked], film.cavities)
            for (strength, centre), hit in zip(ranked, hits, strict=True):
                is_false = not hit and not any(contains(outline, centre) for outline in film.ignored)
                rows.append((strength, hit, is_false and not film.normal, is_false and film.normal))
        table = np.array([(np.inf, 0, 0, 0), *sorted(rows, key=lambda row: -row[0])], float)
        normal_films = sum(film.normal for film in films)
        totals = [sum(len(film.cavities) for film in films), len(films) - normal_films, normal_films]
        found, false, on_normal = (table[:, 1:].cumsum(axis=0) / np.maximum(totals, 1)).T
        return cls(table[:, 0], found, false, on_normal)

    @classmethod
    def out_of_fold(cls, models: Models) -> "Froc":
        """As training measured it, each film with the networks and curves that left it out."""
        stored = models.arrays("froc")
        return cls(*(stored[field.name] for field in fields(cls)))

    def last_within(self, false: float, false_on_normal: float = np.inf) -> int:
        """The place of the lowest cut-off that keeps to these rates."""
        return int(np.flatnonzero((self.false <= false) & (self.false_on_normal <= false_on_normal))[-1])

    def at(self, cut_off: float) -> int:
        """The place where every detection of this strength or more is accepted."""
        return int(np.flatnonzero(self.cut_off >= cut_off)[-1])
