"""The worklist with its search and filters, and the ways of reading it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from tbreader.app.review.session import ReviewSession
from tbreader.app.review.worklist import MOST_REGISTERED, Filter, Scope
from tbreader.common.language import tr
from tbreader.gui.dialogs import ask_text
from tbreader.gui.film.flow import Flow
from tbreader.gui.review.agreement_dialog import AgreementDialog
from tbreader.gui.review.worklist_table import WorklistTable
from tbreader.gui.widgets import action, button, choice, column, label, row, tool

SHORTEST_CHOICE = 8  # letters


class WorklistPanel(QWidget):
    """`owner` holds its keys, so that they work while it is folded away."""

    def __init__(self, session: ReviewSession, owner: QWidget) -> None:
        super().__init__()
        self._session = session
        self.table = WorklistTable(session)
        self.search = QLineEdit(placeholderText=tr("Name, ID or file"), clearButtonEnabled=True)
        self.search.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.search.textEdited.connect(self._choose)
        self.search.returnPressed.connect(self.search.clearFocus)
        self.scope = choice([(tr(scope.value), scope) for scope in Scope], self._choose)
        self.filter = choice([(tr(kept.value), kept) for kept in Filter], self._choose)
        for box in (self.scope, self.filter):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(SHORTEST_CHOICE)
        self.count = label(role="muted")
        self.blind = action(owner, tr("Blind"), self._switch_blind, "B", checked=False)
        action(owner, tr("Search the list"), self.search.setFocus, "Ctrl+F")
        ways = Flow(
            tool(self.blind),
            button(tr("Second reading…"), self._begin_second_reading),
            button(tr("Agreement…"), lambda: AgreementDialog(self, session).exec()),
        )
        parts = (row(self.scope, self.filter), self.search, self.table, self.count, ways)
        self.setLayout(column(*parts, margin=5, grow=self.table))
        session.worklist.changed.connect(self._update_list)
        session.changed.connect(self.table.mark_current)
        self._update_list()

    def _choose(self) -> None:
        self._session.worklist.show(self.scope.currentData(), self.filter.currentData(), self.search.text())

    def _switch_blind(self) -> None:
        self._session.state.set_preferences(blind=self.blind.isChecked())

    def _begin_second_reading(self) -> None:
        question = tr("The second reader's name. The model's results and the other reads will be hidden:")
        if name := (ask_text(self, question) or "").strip():
            self._session.begin_second_reading(name)

    def _update_list(self) -> None:
        worklist, state = self._session.worklist, self._session.state
        self.scope.setCurrentIndex(list(Scope).index(worklist.scope))
        self.filter.setCurrentIndex(list(Filter).index(worklist.filter))
        if self.search.text() != worklist.search:
            self.search.setText(worklist.search)
        self.blind.setChecked(state.preferences.blind)
        self.table.update_rows()
        counts = tr("{shown} of {films} shown, {read} read by you.").format(
            shown=len(worklist.rows),
            films=len(worklist.entries),
            read=sum(entry.is_read_by(state.reader) for entry in worklist.entries),
        )
        if worklist.scope is Scope.REGISTER and len(worklist.entries) >= MOST_REGISTERED:
            advice = tr("These are the latest; search to find others.")
            counts = f"{counts} {advice}"
        self.count.setText(counts)
