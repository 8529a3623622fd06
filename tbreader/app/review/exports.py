"""The worklist and the reads as tables. They hold no more than the reader may see on screen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from tbreader.app.review.entries import Entry
from tbreader.app.review.session import ReviewSession
from tbreader.app.tasks import Job
from tbreader.common.language import tr
from tbreader.common.spreadsheet import table_file
from tbreader.common.storage import write_whole
from tbreader.exchange.worklist_tables import ListedFilm, Table, label_rows, list_rows
from tbreader.register.summary import FilmSummary


def labels_problem(session: ReviewSession) -> str:
    """Why the reads cannot be exported as labels; empty if they can."""
    if session.state.preferences.hide_identity:
        return tr("This export must identify each patient. Turn off Hide identity first.")
    return "" if _labelled(session) else tr("There is nothing to export yet.")


def export_list(session: ReviewSession, path: Path) -> None:
    """Writes what is listed, in its order, as CSV or Excel."""
    if not session.reading.save_all():
        return
    rows = partial(list_rows, hide_identity=session.state.preferences.hide_identity)
    session.blinding.note_shown(session.worklist.rows)
    _export(session, session.worklist.rows, rows, path)


def export_labels(session: ReviewSession, path: Path) -> None:
    """Writes the films that were read, for `calibrate` and `evaluate`."""
    if session.reading.save_all():
        _export(session, _labelled(session), label_rows, path)


def _labelled(session: ReviewSession) -> list[Entry]:
    real = (entry for entry in session.worklist.entries if not entry.caption)
    return [entry for entry in real if session.blinding.visible_reads(entry)]


def _listed(session: ReviewSession, entry: Entry) -> ListedFilm:
    film = ListedFilm(entry.number, entry.source.path if entry.source else None, entry.who)
    if session.blinding.hides(entry):
        return film
    summary, refusal = entry.summary, entry.assessment.refusal if entry.assessment else None
    return replace(
        film,
        result=entry.result,
        verdict=entry.verdict,
        reason=refusal.words() if refusal else "",
        reads=summary.labels if summary else (),
        settled=summary.settled if summary else None,
    )


def _export(
    session: ReviewSession, entries: list[Entry], rows: Callable[[list[ListedFilm]], Table], path: Path
) -> None:
    state = session.state
    films = [_listed(session, entry) for entry in entries]

    def located(film: ListedFilm) -> ListedFilm:
        if film.path is None and isinstance(film.who, FilmSummary):
            return replace(film, path=state.register.films.path(film.who))
        return film

    def write(job: Job) -> None:
        write_whole(path, table_file(path, rows([located(film) for film in films])))

    state.tasks.start(write, lambda _: state.told.emit(tr("The table is saved.")), state.warnings.show)
