"""The worklist and the reads, as CSV."""

from collections.abc import Callable

from tbreader.engine.scoring.profiles import Profile
from tbreader.exchange.spreadsheet import csv_bytes
from tbreader.records.reads import Label, Summary
from tbreader.records.worklist import Entry

BYTE_ORDER_MARK = "\ufeff".encode()  # without it Excel misreads names in other scripts


def _table(rows: list[dict[str, object]]) -> bytes:
    return BYTE_ORDER_MARK + csv_bytes([rows[0], *(row.values() for row in rows)] if rows else [])


def list_table(
    entries: list[Entry], profile: Profile, hide_identity: bool, is_concealed: Callable[[Entry], bool]
) -> bytes:
    """With identity hidden, notes are left out too, since they may name the patient."""
    rows: list[dict[str, object]] = []
    for entry in entries:
        who, read = entry.identity, entry.read
        named = {
            "file": str(entry.path),
            "name": who.name,
            "patient_id": who.patient_id,
            "taken": who.taken,
            "note": read.note,
        }
        known = None if is_concealed(entry) else entry.summary
        summary = known or Summary(who)
        rows.append(
            {
                "number": entry.number,
                **({} if hide_identity else named),
                "score": summary.score,
                "threshold": profile.threshold,
                "verdict": known and entry.verdict,
                "reason": summary.reason,
                "model": profile.model,
                "profile": profile.name,
                "read": read.label,
                "blind": read.blind if read.label else None,
                "reader": read.reader,
                "read_at": read.time,
            }
        )
    return _table(rows)


def labels_table(entries: list[Entry]) -> bytes:
    """The films that were read, as `calibrate` and `evaluate` take them. Simulated ones are left out."""
    films = {entry.key: entry for entry in entries if entry.read.label and not entry.teaching_case}
    return _table(
        [
            {
                "file": str(entry.path.absolute()),
                "tb": entry.read.label == Label.TB,
                "abnormal": entry.read.label != Label.NORMAL,
                "patient": entry.identity.patient_id or key[:12],
                "blind": entry.read.blind,
                "reader": entry.read.reader,
                "read_at": entry.read.time,
            }
            for key, entry in films.items()
        ]
    )
