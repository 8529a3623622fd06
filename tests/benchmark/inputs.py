"""The films that are timed: the demo film in several sizes and encodings, and made far sicker."""

import os
import shutil

import cv2
import numpy as np
from pydicom import uid
from writing import write_dicom

from tbreader.app.demo import demo_path
from tbreader.engine.analysis import analyse
from tbreader.engine.networks import default_models
from tbreader.films.reading import find_films, read_film
from tbreader.research.simulation import disease

LARGE, JPEG_2000 = "3000 px raw", "3000 px JPEG 2000"
SITE_FILMS = 60


class Films(dict):
    """Paths by description. `site` is a folder of different real films at 3000 px, if any were given."""

    site = None


def _grossly_diseased(film):
    rng, anatomy = np.random.default_rng(0), analyse(film, default_models()).anatomy
    image, (right, left) = anatomy.picture.pixels, anatomy.lung_masks(anatomy.picture).values()
    image, _ = disease.white_out(rng, disease.miliary(rng, image, right | left)[0], right, "upper")
    for lung in (right, left) * 3:
        image, _, _ = disease.random_cavity(rng, image, lung, disease.cavity_site(rng, lung, lung))
    return (image * 65535).astype(np.uint16)


def write_films(folder, real_films):
    def large(pixels):
        return cv2.resize(
            cv2.normalize(pixels, None, 0, 65535, cv2.NORM_MINMAX, cv2.CV_16U),
            (3000, 3000),
            interpolation=cv2.INTER_CUBIC,
        )

    demo = read_film(demo_path())
    small = folder / "small.jpg"
    cv2.imwrite(
        str(small), cv2.resize((demo.pixels >> 8).astype(np.uint8), (512, 544), interpolation=cv2.INTER_AREA)
    )
    films = Films({"512 px JPEG": small, LARGE: write_dicom(folder / "raw", large(demo.pixels))})
    films[f"{LARGE}, grossly diseased"] = write_dicom(folder / "sick", large(_grossly_diseased(demo)))
    if real_films:
        films.site = folder / "site"
        films.site.mkdir()
        paths = sorted(find_films([real_films]))
        for number in np.random.default_rng(0).permutation(len(paths))[:SITE_FILMS]:
            write_dicom(films.site / f"{number}.dcm", large(read_film(paths[number]).pixels))
    for name, syntax in (
        ("JPEG lossless", uid.JPEGLosslessSV1),
        ("JPEG-LS", uid.JPEGLSLossless),
        ("JPEG 2000", uid.JPEG2000Lossless),
    ):
        films[f"3000 px {name}"] = write_dicom(folder / name, large(demo.pixels) >> 4, syntax)
    return films


def copies(film, count, distinct=False):
    """A folder of links to one film or, so that no stored result is reused, of distinct copies."""
    folder = film.parent / f"{film.stem}-{count}-{distinct}"
    folder.mkdir(exist_ok=True)
    for number in range(count):
        path = folder / f"{number:05}"
        if distinct:
            with open(shutil.copy(film, path), "r+b") as stream:
                stream.write(str(number).encode())  # into the preamble
        elif not path.exists():
            os.link(film, path)
    return folder
