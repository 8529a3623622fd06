"""The slow step: a film to frozen evidence. `decision` turns that into a verdict."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace

import cv2

from tbreader.common.errors import RefusedFilm
from tbreader.engine.anatomy.chest import Anatomy, Scale, find_anatomy
from tbreader.engine.cavities.preparation import prepare
from tbreader.engine.cavities.search import CavitySearch, search_cavities
from tbreader.engine.cavities.settings import CavitySettings
from tbreader.engine.findings.lesion_maps import LesionMaps, lesion_maps
from tbreader.engine.networks import Models
from tbreader.engine.quality.check import Orientation, checked_picture
from tbreader.engine.subscores.registry import SUBSYSTEMS
from tbreader.engine.subscores.subsystem import Chest, Subscore
from tbreader.films.film import Film

Progress = Callable[[float], None]  # gets the share done; may raise to cancel


@dataclass(frozen=True)
class Evidence:
    orientation: Orientation
    anatomy: Anatomy
    scale: Scale
    maps: LesionMaps
    cavities: CavitySearch
    subscores: dict[str, Subscore]

    @property
    def values(self) -> dict[str, float]:
        return {name: subscore.value for name, subscore in self.subscores.items()}

    def searched_again(self, settings: CavitySettings, models: Models) -> "Evidence":
        """With Phase I run under other settings. The subscores stay those of the default ones."""
        return replace(self, cavities=search_cavities(self.cavities.prepared, self.maps, settings, models))


@contextmanager
def _refusing_failures() -> Iterator[None]:
    """One odd film must not end a batch, and must never pass as cleared."""
    try:
        yield
    except (ArithmeticError, LookupError, ValueError, MemoryError, cv2.error) as error:
        raise RefusedFilm(
            f"The analysis failed ({type(error).__name__}). A clinician must read this film."
        ) from error


@_refusing_failures()
def analyse(
    film: Film, models: Models, progress: Progress = lambda share: None, spare_core: bool = False
) -> Evidence:
    """Raises RefusedFilm. With `spare_core`, what follows the anatomy runs on two threads."""
    picture, orientation = checked_picture(film, models)
    progress(0.15)
    anatomy = find_anatomy(picture, models)
    scale, settings = anatomy.scale(film.spacing), CavitySettings.default(models)
    progress(0.3)
    pool = ThreadPoolExecutor(1 + spare_core)  # first in, first out, so a task waits only for earlier ones
    try:
        maps = pool.submit(lesion_maps, anatomy, models)
        cavities = pool.submit(
            lambda: search_cavities(prepare(anatomy, scale), maps.result(), settings, models)
        )
        chest, subscores = Chest(anatomy, maps, cavities), dict[str, Subscore]()
        for done, measured in enumerate(
            pool.map(lambda system: system.measure(chest, models), SUBSYSTEMS), 1
        ):
            subscores |= measured
            progress(0.3 + 0.7 * done / len(SUBSYSTEMS))
    finally:
        pool.shutdown(cancel_futures=True)
    return Evidence(orientation, anatomy, scale, maps.result(), cavities.result(), subscores)
