"""The slow step: a film to frozen evidence. `assessing` turns that into an assessment."""

from collections.abc import Callable

import cv2

from tbreader.common.codes import PictureCode
from tbreader.common.errors import RefusedFilm
from tbreader.common.log import log_error
from tbreader.engine.anatomy.chest import find_anatomy
from tbreader.engine.evidence import Evidence as Evidence
from tbreader.engine.findings.finding import Kind
from tbreader.engine.findings.lesion_maps import lesion_maps
from tbreader.engine.findings.reading import read_chest
from tbreader.engine.networks import Models
from tbreader.engine.quality.check import checked_picture
from tbreader.engine.quality.doubts import picture_doubts
from tbreader.engine.subscores.measuring import place_lesions, subscore_values
from tbreader.films.film import Film

Progress = Callable[[float], None]  # gets the share done; may raise to cancel

LISTED_REGION = 0.05  # likelihood


def analyse(
    film: Film, models: Models, progress: Progress = lambda share: None, spare_core: bool = False
) -> Evidence:
    """Raises RefusedFilm. With `spare_core`, the lesion networks run side by side."""
    try:
        return _analyse(film, models, progress, spare_core)
    except (ArithmeticError, LookupError, ValueError, MemoryError, cv2.error) as error:
        # One odd film must not end a batch, and must never pass as cleared.
        log_error(error)
        raise RefusedFilm(PictureCode.ANALYSIS_FAILED(error=type(error).__name__)) from error


def _analyse(film: Film, models: Models, progress: Progress, spare_core: bool) -> Evidence:
    checked = checked_picture(film, models)
    progress(0.15)
    anatomy = find_anatomy(checked.picture, models)
    scale = anatomy.scale(film.spacing)
    doubts = film.doubts + picture_doubts(checked, anatomy)
    progress(0.45)
    maps = lesion_maps(anatomy, models, spare_core)
    progress(0.8)
    reading = read_chest(anatomy, scale, maps, models)
    placed = place_lesions(reading.lesions, anatomy, maps)
    if any(finding.kind is Kind.OBJECT for finding in reading.findings):
        doubts += (PictureCode.OBJECT_OVER_LUNG(),)
    progress(1.0)
    return Evidence(
        orientation=checked.orientation,
        anatomy=anatomy,
        scale=scale,
        maps=maps,
        regions=[region for region in reading.regions if region.likelihood >= LISTED_REGION],
        lesions=placed,
        cavities=reading.cavities,
        findings=reading.findings,
        values=subscore_values(placed, anatomy, maps),
        doubts=doubts,
        notices=film.notices + checked.notices,
        corrections=film.corrections + checked.corrections,
    )
