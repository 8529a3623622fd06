"""Reading a film and polling a watched folder, at the usual size and at ten times that."""

from functools import partial

import cv2
from headless import median_ms
from inputs import LARGE
from pydicom import uid
from writing import dicom_bytes

from tbreader.exchange.watch import FolderWatch
from tbreader.films.picture import working_picture
from tbreader.films.reading import decode_film, read_film
from tbreader.research.evaluation.markdown import table

SIDES = (3000, 9500)
FILES = (500, 5000)
SYNTAXES = (uid.ExplicitVRLittleEndian, uid.JPEG2000Lossless)


def _analysed(content):
    return working_picture(decode_film(content, for_analysis=True))


def _reading(pixels):
    rows = []
    for side in SIDES:
        sized = cv2.resize(pixels, (side, side))
        for syntax in SYNTAXES:
            content = dicom_bytes(sized, syntax)
            times = median_ms(partial(_analysed, content)), median_ms(partial(decode_film, content), 1)
            rows.append([syntax.name, side, *times])
    return table("Reading, ms", ("Syntax", "Side", "To the working picture", "In full"), rows)


def _watching(root):
    rows = []
    for count in FILES:
        folder = root / f"watched-{count}"
        folder.mkdir()
        for number in range(count):
            (folder / f"{number}.dcm").touch()
        watch = FolderWatch(folder, print, root / "watched.json", clock=lambda: 0)
        watch.poll()
        rows.append([count, median_ms(watch.poll)])
    return table("A watched folder, ms", ("Files", "One poll"), rows)


def arrival(films):
    return _reading(read_film(films[LARGE]).pixels >> 4) + _watching(films[LARGE].parent)
