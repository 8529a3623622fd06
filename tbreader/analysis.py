"""The slow step: a film to frozen evidence. `decision` turns that into a verdict."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TypeVar

from tbreader.anatomy.check import Orientation, checked_picture
from tbreader.anatomy.chest import Anatomy, Scale, find_anatomy
from tbreader.anatomy.lesion_maps import LesionMaps, lesion_maps
from tbreader.cavities.preparation import prepare
from tbreader.cavities.search import CavitySearch, search_cavities
from tbreader.cavities.settings import CavitySettings
from tbreader.films.film import Film
from tbreader.models import Models
from tbreader.subscores.registry import SUBSYSTEMS
from tbreader.subscores.subsystem import Chest, Subscore

T = TypeVar("T")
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


def _at_once(job: Callable[[], T]) -> Future[T]:
    done: Future[T] = Future()
    done.set_result(job())
    return done


def analyse(
    film: Film, models: Models, progress: Progress = lambda share: None, spare_core: bool = False
) -> Evidence:
    """Raises RefusedFilm. With `spare_core`, the networks and the cavity search get a thread."""
    picture, orientation = checked_picture(film, models)
    progress(0.15)
    anatomy = find_anatomy(picture, models)
    scale = anatomy.scale(film.spacing)
    progress(0.3)
    with ThreadPoolExecutor(1) as helper:
        start = helper.submit if spare_core else _at_once
        maps = start(lambda: lesion_maps(anatomy, models))
        settings = CavitySettings.default(models)
        cavities = start(lambda: search_cavities(prepare(anatomy, scale), maps.result(), settings, models))
        subscores: dict[str, Subscore] = {}
        for done, subsystem in enumerate(SUBSYSTEMS, 1):
            subscores |= subsystem.measure(Chest(anatomy, maps, cavities), models)
            progress(0.3 + 0.7 * done / len(SUBSYSTEMS))
    return Evidence(orientation, anatomy, scale, maps.result(), cavities.result(), subscores)
