"""Review's own items in the File menu."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tbreader.app.review import exports
from tbreader.app.review.overlay import Overlay
from tbreader.app.review.session import ReviewSession
from tbreader.common.language import tr
from tbreader.gui.dialogs import confirmed, file_to_open, file_to_save
from tbreader.gui.widgets import action

TABLES = "*.csv *.xlsx"


def file_actions(owner: QWidget, session: ReviewSession, overlay: Overlay) -> list[QAction]:
    """The findings file, the two tables, and a fresh assessment."""
    warnings = session.state.warnings

    def open_findings() -> None:
        if path := file_to_open(owner, tr("Open a findings file"), "*.jsonl"):
            overlay.open_findings_file(path)

    def export_list() -> None:
        if not session.worklist.rows:
            warnings.show(tr("There is nothing to export yet."))
        elif path := file_to_save(owner, tr("Export the list"), "worklist.csv", TABLES):
            exports.export_list(session, path)

    def export_labels() -> None:
        if problem := exports.labels_problem(session):
            warnings.show(problem)
        elif path := file_to_save(owner, tr("Export the reads as labels"), "labels.csv", TABLES):
            exports.export_labels(session, path)

    def assess_again() -> None:
        question = tr(
            "Score this film with the present model and profile? The earlier score stays in its history."
        )
        if confirmed(owner, question):
            session.assess_again()

    again = action(owner, tr("Score this film again…"), assess_again)
    session.changed.connect(
        lambda: again.setEnabled(session.current is not None and session.current.is_outdated)
    )
    return [
        action(owner, tr("Open a findings file…"), open_findings),
        action(owner, tr("Export the list…"), export_list),
        action(owner, tr("Export the reads as labels…"), export_labels),
        again,
    ]
