"""A set of cases for the quiz, and its pack. Nothing in it names a person or a file."""

import io
from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from PIL import Image as Pillow

from tbreader.app.teach.painting import Truth
from tbreader.common.arrays import Points
from tbreader.common.errors import InputError, RefusedFilm
from tbreader.common.geometry import Box, contains, fill
from tbreader.common.language import tr
from tbreader.films.film import Film
from tbreader.films.picture import Picture
from tbreader.films.reading import decode_film
from tbreader.register.container import read_container, write_container

KIND = "case set"
SUFFIX = ".tbcases"
INDEX = "set.json"
FORMAT = 1
MOST_CASES = 500
LONGEST_TITLE = 120

Coordinate = Annotated[float, msgspec.Meta(ge=-1e5, le=1e5)]
Outline = Annotated[tuple[tuple[Coordinate, Coordinate], ...], msgspec.Meta(min_length=3)]


class Call(StrEnum):
    """What a film shows. The values are stored."""

    TB = "tb"
    OTHER = "other"
    NORMAL = "normal"
    NOT_TB = "not tb"  # only as an answer key: the labels do not say whether the film is normal

    def accepts(self, call: "Call") -> bool:
        """Whether a trainee's call is right, when this is the answer."""
        return call is self or (self is Call.NOT_TB and call is not Call.TB)


TRAINEE_CALLS = (Call.TB, Call.OTHER, Call.NORMAL)


def call_words(call: Call | None) -> str:
    """In the chosen language."""
    return {
        Call.TB: tr("TB"),
        Call.OTHER: tr("Abnormal, but not TB"),
        Call.NORMAL: tr("Normal"),
        Call.NOT_TB: tr("Not TB"),
        None: tr("No answer yet"),
    }[call]


class Case(msgspec.Struct, frozen=True):
    """Field names are stored. Outlines are in the pixels of its own picture."""

    chest: Outline  # the picture is black outside it
    answer: Call | None  # None only while the set is being built
    lesions: tuple[Outline, ...] = ()
    spared: tuple[Outline, ...] = ()
    png: bytes = b""  # in a pack, a member of its own

    @property
    def scores_marks(self) -> bool:
        """Marks cannot be judged on an abnormal film that nobody has outlined."""
        if self.answer is Call.TB:
            return bool(self.lesions)
        return bool(self.lesions or self.spared) or self.answer is Call.NORMAL

    def film(self) -> Film:
        """Its picture, for the viewer."""
        return Film(decode_film(self.png).pixels, window=(0, 255))


class CaseSet(msgspec.Struct, frozen=True):
    """Field names are stored."""

    title: Annotated[str, msgspec.Meta(max_length=LONGEST_TITLE)]
    cases: Annotated[tuple[Case, ...], msgspec.Meta(min_length=1, max_length=MOST_CASES)]
    format: int = FORMAT


def as_outline(points: Points) -> Outline:
    """To a tenth of a pixel."""
    return tuple((x, y) for x, y in np.round(points.astype(float), 1).tolist())


def as_points(outlines: Iterable[Outline]) -> list[Points]:
    """For drawing and comparing."""
    return [np.array(outline) for outline in outlines]


def anonymous_case(picture: Picture, chest: Points, answer: Call | None, truth: Truth) -> Case:
    """Keeps only the chest of an upright picture, whose greys run from 0 to 1.

    `chest` and `truth` are in the file's pixels. A lesion that lies outside the chest is left out.
    """
    crop = picture.cropped(Box.around(picture.from_file(chest)))
    greys = crop.pixels * fill(crop.from_file(chest), crop.pixels.shape)
    png = io.BytesIO()
    Pillow.fromarray(np.round(255 * greys).astype(np.uint8)).save(png, "PNG", compress_level=3)

    def visible(outlines: Sequence[Points]) -> tuple[Outline, ...]:
        seen = [
            outline for outline in outlines if len(outline) >= 3 and contains(chest, outline.mean(axis=0))
        ]
        return tuple(as_outline(crop.from_file(outline)) for outline in seen)

    return Case(
        as_outline(crop.from_file(chest)),
        answer,
        visible(truth.lesions),
        visible(truth.spared),
        png.getvalue(),
    )


def write_case_set(case_set: CaseSet, path: Path, passphrase: str | None = None) -> None:
    """Writes a pack, whole or not at all."""
    bare = tuple(msgspec.structs.replace(case, png=b"") for case in case_set.cases)
    with write_container(path, kind=KIND, passphrase=passphrase) as pack:
        pack.add(INDEX, msgspec.json.encode(msgspec.structs.replace(case_set, cases=bare)))
        for number, case in enumerate(case_set.cases, 1):
            pack.add(_picture_name(number), case.png)


def read_case_set(path: Path, passphrase: str | None = None) -> CaseSet:
    """Raises InputError unless every case in the pack can be shown and scored."""
    with read_container(path, KIND, passphrase=passphrase) as pack:
        try:
            index = _decoded(pack.read(INDEX))
            numbered = enumerate(index.cases, 1)
            cases = [msgspec.structs.replace(case, png=pack.read(_picture_name(n))) for n, case in numbered]
            for case in cases:
                case.film()
        except (msgspec.DecodeError, RefusedFilm) as error:
            raise InputError(tr("This case set is damaged ({cause}).").format(cause=error)) from error
    if any(case.answer is None for case in cases):
        raise InputError(tr("This case set has a case without an answer."))
    return CaseSet(index.title, tuple(cases))


class _Version(msgspec.Struct):
    format: int


def _decoded(index: bytes) -> CaseSet:
    if msgspec.json.decode(index, type=_Version).format > FORMAT:
        raise InputError(tr("This case set was made by a newer tbreader. Update tbreader to open it."))
    return msgspec.json.decode(index, type=CaseSet)


def _picture_name(number: int) -> str:
    return f"{number:04}.png"
