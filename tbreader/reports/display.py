"""A film as a report shows it, before anything is drawn on it."""

import cv2
import numpy as np

from tbreader.common.arrays import Points
from tbreader.common.geometry import fill, resize
from tbreader.engine.analysis import Evidence
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.films.film import Film
from tbreader.films.picture import Picture, shrunk
from tbreader.films.reading import decode_film, is_dicom

SIDE = 1000  # pixels, along the longer side
GREY_PERCENTILES = (0.2, 99.8)
CHEST_MARGIN = 1.06


def film_to_show(content: bytes) -> Film:
    """Decoded no larger than a report needs, unless that would leave out an overlay. Raises RefusedFilm."""
    film = decode_film(content, for_analysis=True)
    if not is_dicom(content):
        return film
    from tbreader.films import dicom, dicom_overlays  # pydicom is slow to import

    header = dicom.read_dataset(content)
    has_overlay = any(header.group_dataset(group) for group in dicom_overlays.GROUPS)
    return decode_film(content) if has_overlay else film


def display_picture(film: Film, evidence: Evidence | None) -> Picture:
    """The film upright and bone white, with its overlay, and greys from 0 to 1."""
    picture = shrunk(film, SIDE)
    width, height = picture.width, picture.height * film.aspect
    scale = SIDE / max(width, height)
    picture = picture.resized(max(1, round(width * scale)), max(1, round(height * scale)))
    black, white = film.window or np.percentile(picture.pixels[::3, ::3], GREY_PERCENTILES)
    grey = (picture.pixels.astype(np.float32) - np.float32(black)) / np.float32(max(white - black, 1))
    picture = picture.showing(np.clip(grey, 0, 1))
    if film.mirrored:
        picture = picture.mirrored()
    if evidence:
        picture = evidence.orientation.applied_to(picture)
    if film.overlay is not None:
        picture = picture.showing(np.maximum(picture.pixels, _overlay(film).onto(picture)))
    return picture


def _overlay(film: Film) -> Picture:
    """At about the size it is shown in, so that thin strokes are averaged and not skipped."""
    assert film.overlay is not None
    whole = Picture(film.overlay.astype(np.float32), np.eye(3))
    scale = min(1, SIDE / max(whole.width, whole.height))
    small = resize(whole.pixels, max(1, round(whole.width * scale)), max(1, round(whole.height * scale)))
    return whole.showing(small)


def chest_outline(anatomy: Anatomy) -> Points:
    """Just around both lungs, in the file's pixels. Burned-in names lie outside it."""
    hull = cv2.convexHull(np.vstack(list(anatomy.lungs.values())).astype(np.float32))[:, 0]
    centre = (hull.min(0) + hull.max(0)) / 2
    return np.asarray(centre + (hull - centre) * CHEST_MARGIN)


def only_chest(picture: Picture, evidence: Evidence | None) -> Picture:
    """Black outside the chest, and all black where no chest was found."""
    if evidence is None:
        return picture.showing(np.zeros_like(picture.pixels))
    chest = fill(picture.from_file(chest_outline(evidence.anatomy)), picture.pixels.shape)
    return picture.showing(picture.pixels * chest)
