"""The worklist and the reads as tables, with every reader's read. `spreadsheet.table_file` writes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tbreader.engine.assessment import Assessment
from tbreader.films.film import Identity
from tbreader.register.reads import Label
from tbreader.register.summary import FilmSummary, ReadSummary
from tbreader.register.verdicts import Verdict

Table = list[list[object]]
PATIENT_KEY_LENGTH = 12  # of a person's UUID, which tells apart two people with one patient ID


@dataclass(frozen=True)
class ListedFilm:
    """What one reader may see of a film. While its result is concealed, that is only their own read."""

    number: int
    path: Path | None
    who: FilmSummary | Identity
    result: FilmSummary | Assessment | None = None
    verdict: Verdict | None = None
    reason: str = ""  # why it was refused, in words
    reads: Sequence[ReadSummary] = ()
    settled: Label | None = None  # the last word on a disagreement

    @property
    def label(self) -> Label | None:
        """The label that stands. None while readers disagree."""
        labels = {read.label for read in self.reads if read.label}
        return self.settled or (labels.pop() if len(labels) == 1 else None)


def list_rows(films: Sequence[ListedFilm], hide_identity: bool) -> Table:
    """A row a film. With identity hidden, notes are left out too, since they may name the patient."""
    rows = []
    for film in films:
        who, result = film.who, film.result
        row: dict[str, object] = {"number": film.number}
        if not hide_identity:
            row |= {
                "file": str(film.path or ""),
                "name": who.name,
                "patient_id": who.patient_id,
                "taken": who.taken,
            }
        row |= {
            "score": result.score if result else None,
            "threshold": result.threshold if result else None,
            "verdict": film.verdict,
            "reason": film.reason,
            "model": result.model if result else None,
            "profile": result.profile if result else None,
            "agreed": film.label,
        }
        rows.append(row | _reads(film, with_notes=not hide_identity))
    return _table(rows)


def label_rows(films: Sequence[ListedFilm]) -> Table:
    """The films that were read, as `calibrate` and `evaluate` take them. A disagreement gives no label."""
    rows = {}
    for film in films:
        if film.path and isinstance(film.who, FilmSummary) and any(read.label for read in film.reads):
            rows[film.who.id] = {
                "file": str(film.path.absolute()),
                "tb": film.label is Label.TB if film.label else None,
                "abnormal": film.label is not Label.NORMAL if film.label else None,
                "patient": film.who.person[:PATIENT_KEY_LENGTH],
                **_reads(film, with_notes=False),
            }
    return _table(list(rows.values()))


def _reads(film: ListedFilm, with_notes: bool) -> dict[str, object]:
    """`reader`, `read` and so on for the first reader, then `reader_2`, `read_2` for the second."""
    cells: dict[str, object] = {}
    for number, read in enumerate(film.reads or [ReadSummary("")], 1):
        suffix = f"_{number}" if number > 1 else ""
        cells[f"reader{suffix}"] = read.reader
        cells[f"read{suffix}"] = read.label
        cells[f"blind{suffix}"] = read.blind if read.label else None
        cells[f"read_at{suffix}"] = read.time.isoformat(timespec="seconds") if read.time else None
        if with_notes:
            cells[f"note{suffix}"] = read.note
    return cells


def _table(rows: list[dict[str, object]]) -> Table:
    header = list(dict.fromkeys(column for row in rows for column in row))
    return [list(header), *([row.get(column) for column in header] for row in rows)]
