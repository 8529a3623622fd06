"""An index: one labelled film a row."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tbreader.common.errors import InputError
from tbreader.engine.networks import FOLDS
from tbreader.exchange.table import Row, read_table
from tbreader.films.reading import find_films

Reference = Literal["tb", "abnormal"]  # Hogeweg's external and radiological reference standards
REFERENCES: tuple[Reference, Reference] = ("tb", "abnormal")


@dataclass(frozen=True)
class Case:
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

    def label(self, reference: Reference) -> bool | None:
        return self.tb if reference == "tb" else self.abnormal


def film_path(folder: Path, name: str) -> Path:
    return folder / name.replace("\\", "/")


def _case(row: Row, folder: Path) -> Case:
    if not row.text("file"):
        raise InputError(f"{row.where}: the file column is empty.")
    path = film_path(folder, row.text("file"))
    return Case(
        path=path,
        tb=row.flag("tb"),
        abnormal=row.flag("abnormal"),
        source=row.text("source").lower() or "all",
        split=row.text("split").lower(),
        patient=row.text("patient") or row.text("file"),
        age=row.number("age"),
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
            raise InputError(f"{row.where}: {row.text('file')} is listed twice.")
        cases[case.path] = case
    if not cases:
        raise InputError(f"{path} lists no films.")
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
        raise InputError(f"{path} has no films whose names end _0 (normal) or _1 (TB).")
    return cases


def _is_annotation(path: Path) -> bool:
    """The NLM sets keep masks under the films' own names, in folders such as ManualMask."""
    return any("mask" in part.lower() or "annotation" in part.lower() for part in path.parent.parts)
