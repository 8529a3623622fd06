"""Kappa between readers, and with the model."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from tbreader.app.review.agreement import Agreement, agreements
from tbreader.app.review.session import ReviewSession
from tbreader.app.review.worklist import Filter, Scope
from tbreader.app.tasks import Job, Priority
from tbreader.common.language import tr
from tbreader.gui.widgets import button, column, label, row, say, tick

SIZE = (860, 380)
UNDEFINED = "\N{EN DASH}"


class AgreementDialog(QDialog):
    """Over the whole register."""

    def __init__(self, parent: QWidget, session: ReviewSession) -> None:
        super().__init__(parent)
        self._session = session
        self._job: Job | None = None
        self.setWindowTitle(tr("Agreement"))
        self.resize(*SIZE)
        titles = [
            tr("Reader"),
            tr("With"),
            tr("Films"),
            tr("Agree on TB"),
            tr("Kappa, TB or not"),
            tr("Kappa, all three labels"),
        ]
        self.table = QTableWidget(0, len(titles))
        self.table.setHorizontalHeaderLabels(titles)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.status = label(role="caution")
        self.blind_only = tick(tr("Blind reads only"), self._count)
        meaning = tr(
            "Cohen's kappa is 1 for full agreement, and 0 for no more than chance. The model's call is "
            "whether it flagged the film. With few films, kappa is rough."
        )
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.reject)
        settle = button(tr("List the disagreements"), self._list_disagreements)
        controls = row(self.blind_only, None, settle, close)
        self.setLayout(
            column(self.table, self.status, label(meaning, "muted"), controls, margin=12, grow=self.table)
        )
        self.finished.connect(self._cancel)
        self._count(False)

    def _cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def _count(self, blind_only: bool) -> None:
        self._cancel()
        say(self.status, tr("Counting…"))
        state = self._session.state
        self._job = state.tasks.start(
            lambda job: agreements(state.register.lists.read_films(), blind_only),
            self._show,
            lambda reason: say(self.status, reason),
            Priority.URGENT,
        )

    def _show(self, pairs: list[Agreement]) -> None:
        say(self.status, "" if pairs else tr("There are no reads to compare yet."))
        self.table.setRowCount(len(pairs))
        for position, pair in enumerate(pairs):
            kappas = [
                UNDEFINED if kappa is None else f"{kappa:.2f}" for kappa in (pair.kappa, pair.kappa_of_labels)
            ]
            agreed = f"{pair.agreed} ({pair.agreed / pair.films:.0%})"
            cells = (pair.reader, pair.other or tr("the model"), str(pair.films), agreed, *kappas)
            for place, text in enumerate(cells):
                self.table.setItem(position, place, QTableWidgetItem(text))

    def _list_disagreements(self) -> None:
        self._session.worklist.show(Scope.REGISTER, Filter.DISAGREEMENTS)
        self._session.select(None)
        self.accept()
