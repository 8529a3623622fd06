"""What a subsystem is given, and what it returns."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Protocol

from tbreader.common.arrays import Array, Points
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.engine.cavities.search import CavitySearch
from tbreader.engine.findings.lesion_maps import LesionMaps
from tbreader.engine.networks import Models
from tbreader.films.picture import Picture


@dataclass(frozen=True)
class Chest:
    """The maps and the cavity search may still be running on another core."""

    anatomy: Anatomy
    maps: Future[LesionMaps]
    cavities: Future[CavitySearch]


@dataclass(frozen=True)
class Mark:
    """Something found at one place. Points are in the file's pixels."""

    peak: Array
    likelihood: float
    contour: Points


@dataclass(frozen=True)
class Subscore:
    """A number that rises with abnormality, and the evidence to show for it."""

    value: float
    heatmap: Picture | None = None  # likelihoods from 0 to 1
    marks: list[Mark] = field(default_factory=list)  # strongest first
    outlines: list[Points] = field(default_factory=list)  # what was measured
    expected: list[Points] = field(default_factory=list)  # what a normal film would have


class Subsystem(Protocol):
    """A module with these two names."""

    @property
    def MEANINGS(self) -> Mapping[str, str]:
        """Each subscore's name, and what it is in plain words."""

    @property
    def measure(self) -> Callable[[Chest, Models], dict[str, Subscore]]: ...
