"""An index: one labelled film a row."""

import zlib
from dataclasses import dataclass
from pathlib import Path

from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.engine.networks import FOLDS
from tbreader.engine.scoring.profile_files import Reference as Reference
from tbreader.exchange.table import Row, read_table
from tbreader.films.reading import find_films

REFERENCES: tuple[Reference, Reference] = ("tb", "abnormal")


@dataclass(frozen=True)
class Case:
    """A film and what is known of it."""

    path: Path
    tb: bool | None = None
    abnormal: bool | None = None
    source: str = ""
    split: str = ""
    patient: str = ""
    age: float | None = None
    sex: str = ""
    view: str = ""
    lungs: Path | None = None  # a mask of both lungs
    reading: str = ""
    reader_score: float | None = None

    @property
    def fold(self) -> int:
        """Set by the patient alone, so adding films moves nobody to another fold."""
        return zlib.crc32(self.patient.encode()) % FOLDS

    @property
    def is_mined(self) -> bool:
        """Whether its "normal" was mined from a report, and so is often wrong."""
        return self.reading.lower() == "no finding"

    def label(self, reference: Reference) -> bool | None:
        """None for a film without a result."""
        return self.tb if reference == "tb" else self.abnormal


def film_path(folder: Path, name: str) -> Path:
    """A file that a table in this folder names, on Windows or elsewhere."""
    return folder / name.replace("\\", "/")


def _case(row: Row, folder: Path) -> Case:
    if not row.text("file"):
        raise row.error(tr("the file column is empty."))
    path = film_path(folder, row.text("file"))
    return Case(
        path=path,
        tb=row.flag("tb"),
        abnormal=row.flag("abnormal"),
        source=row.text("source").lower() or "all",
        split=row.text("split").lower(),
        patient=row.text("patient") or row.text("file"),
        age=row.age("age"),
        sex=row.text("sex").upper()[:1],
        view=row.text("view").upper(),
        lungs=film_path(folder, row.text("lungs")) if row.text("lungs") else None,
        reading=row.text("reading"),
        reader_score=row.number("reader_score"),
    )


def read_index(path: Path, reference: Reference = "tb") -> list[Case]:
    """File names are relative to the table's folder. A film may be listed only once."""
    cases: dict[Path, Case] = {}
    for row in read_table(path, ("file", reference)):
        case = _case(row, path.parent)
        if case.path in cases:
            raise row.error(tr("{file} is listed twice.").format(file=row.text("file")))
        cases[case.path] = case
    if not cases:
        raise InputError(tr("{file} lists no films.").format(file=path))
    return list(cases.values())


def labelled_films(path: Path, reference: Reference = "tb") -> list[Case]:
    """From a table, or from a folder whose films' names end _0 or _1, as the NLM sets' do."""
    if not path.is_dir():
        return read_index(path, reference)
    cases = [
        Case(film, tb=film.stem[-1] == "1", abnormal=film.stem[-1] == "1", source="all", patient=film.stem)
        for film in find_films([path])
        if film.stem.endswith(("_0", "_1")) and not _is_annotation(film.relative_to(path))
    ]
    if not cases:
        raise InputError(
            tr("{folder} has no films whose names end _0 (normal) or _1 (TB).").format(folder=path)
        )
    return cases


def _is_annotation(path: Path) -> bool:
    """The NLM sets keep masks under the films' own names, in folders such as ManualMask."""
    return any("mask" in part.lower() or "annotation" in part.lower() for part in path.parent.parts)
