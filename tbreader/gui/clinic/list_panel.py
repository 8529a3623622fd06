"""The search, the choice of a list, and its people."""

from functools import partial

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from tbreader.app.clinic.desk import Desk
from tbreader.app.clinic.lists import Listing, Lists, Page, View
from tbreader.app.clinic.rows import VIEW_TITLES, Row, marking_unsaved, rows_of
from tbreader.app.preferences import Preferences
from tbreader.app.state import AppState
from tbreader.common.language import tr
from tbreader.gui import theme
from tbreader.gui.widgets import Index, button, column

WIDTH = 300
LINE_HEIGHT = 17
PADDING = 5
STRIPE_WIDTH = 5
ROW_ROLE = Qt.ItemDataRole.UserRole


class _RowPainter(QStyledItemDelegate):
    """A person takes three lines beside a stripe in the colour of their answer; a heading takes one."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, LINE_HEIGHT * len(index.data(ROW_ROLE).lines) + 2 * PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row: Row = index.data(ROW_ROLE)
        box: QRect = option.rect
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(theme.SELECTED))
        elif row.film_id is None:
            painter.fillRect(box, QColor(theme.RAISED))
        if row.verdict:
            stripe = QRect(box.left(), box.top() + 1, STRIPE_WIDTH, box.height() - 2)
            painter.fillRect(stripe, QColor(theme.VERDICT_COLOURS[row.verdict]))
        line = QRect(box.left() + STRIPE_WIDTH + PADDING, box.top() + PADDING, 0, LINE_HEIGHT)
        line.setRight(box.right() - PADDING)
        for position, text in enumerate(row.lines):
            font = QFont(option.font)
            font.setBold(position == 0)
            painter.setFont(font)
            painter.setPen(QColor(theme.MUTED if position == 1 else theme.TEXT))
            fitted = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, line.width())
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute, fitted)
            line.translate(0, LINE_HEIGHT)
        painter.restore()


class PeopleList(QListWidget):
    """Shows `Row`s."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.setItemDelegate(_RowPainter(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def film_id(self) -> str | None:
        """That of the current row."""
        return self.rows[self.currentRow()].film_id if self.currentRow() >= 0 else None

    def show_rows(self, rows: list[Row], selected: str | None) -> None:
        """Keeps the scroll position, and sends no signal."""
        self.blockSignals(True)
        if rows != self.rows:
            scrolled = self.verticalScrollBar().value()
            self.rows = rows
            self.clear()
            for row in rows:
                item = QListWidgetItem(", ".join(row.lines), self)  # the text is for screen readers
                item.setData(ROW_ROLE, row)
                if row.film_id is None:
                    item.setFlags(Qt.ItemFlag.NoItemFlags)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
        films = [row.film_id for row in rows]
        self.setCurrentRow(films.index(selected) if selected and selected in films else -1)
        self.blockSignals(False)


class ListPanel(QWidget):
    """Choosing a person brings their film to the desk."""

    def __init__(self, state: AppState, lists: Lists, desk: Desk) -> None:
        super().__init__()
        self._state, self._lists, self._desk = state, lists, desk
        self._rows: list[Row] = []
        self._worded: tuple[Page, Preferences] | None = None  # what the rows were made from
        self.setFixedWidth(WIDTH)
        self.search = QLineEdit(placeholderText=tr("Find by name or ID"), clearButtonEnabled=True)
        self.views = {view: button("", partial(self._choose, view), "list") for view in VIEW_TITLES}
        self.people = PeopleList()
        layout = column(self.search, *self.views.values(), self.people, margin=6, grow=self.people)
        layout.setSpacing(3)
        self.setLayout(layout)
        for chooser in self.views.values():
            chooser.setCheckable(True)
        self.search.textEdited.connect(lists.find)
        self.search.returnPressed.connect(self._open_first)
        self.people.itemSelectionChanged.connect(self._open_chosen)
        lists.changed.connect(self._update)
        state.preferences_changed.connect(self._update)
        desk.changed.connect(self._update_people)
        self._update()

    def focus_search(self) -> None:
        """Ready for a name to be typed."""
        self.search.setFocus()
        self.search.selectAll()

    def next_view(self) -> None:
        """Goes round the lists."""
        views = [view for view, chooser in self.views.items() if not chooser.isHidden()]
        self._choose(views[(views.index(self._lists.view) + 1) % len(views)])

    def _choose(self, view: View) -> None:
        self.search.clear()
        self._lists.choose(view)
        self._update()

    def _open_first(self) -> None:
        if self._lists.page.rows and not self._lists.busy:
            self._desk.select(self._lists.page.rows[0].id)
            self.people.setFocus()

    def _open_chosen(self) -> None:
        if self.people.film_id and self.people.film_id != self._desk.film_id:
            self._desk.select(self.people.film_id)

    def _update(self) -> None:
        lists = self._lists
        for view, chooser in self.views.items():
            count = lists.page.counts.get(view)
            title = tr(VIEW_TITLES[view])
            chooser.setText(title if count is None else f"{title} ({count})")
            chooser.setChecked(view is lists.view and not lists.search)
            chooser.setHidden(view is Listing.MATCHES and not count and view is not lists.view)
        shown = (lists.page, self._state.preferences)
        if shown != self._worded:
            self._worded, self._rows = shown, rows_of(*shown)
        self._update_people()

    def _update_people(self) -> None:
        edits = self._desk.edits
        rows = marking_unsaved(self._rows, edits.films) if edits.refused else self._rows
        self.people.show_rows(rows, self._desk.film_id)
