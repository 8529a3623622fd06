"""Teach: three lessons, a quiz, and free exploration. Nothing here changes a score, a profile or a read."""

from pathlib import Path
from typing import TypeVar

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar

from tbreader.app.state import AppState
from tbreader.app.teach.case_set import SUFFIX, CaseSet
from tbreader.app.teach.specimens import findings_beside
from tbreader.common.language import mark, tr
from tbreader.gui.teach.builder_page import BuilderPage
from tbreader.gui.teach.film_page import FilmPage
from tbreader.gui.teach.lesson_page import LessonPage
from tbreader.gui.teach.lettering import letter_size, style_sheet
from tbreader.gui.teach.page import Page
from tbreader.gui.teach.population_page import PopulationPage
from tbreader.gui.teach.quiz_page import QuizPage
from tbreader.gui.teach.ring_page import RingPage
from tbreader.gui.teach.signs_page import SignsPage
from tbreader.gui.teach.threshold_page import ThresholdPage
from tbreader.gui.widgets import column, row, tick
from tbreader.gui.workspace import Workspace

SomePage = TypeVar("SomePage", bound=Page)

TABS: dict[type[Page], str] = {
    ThresholdPage: mark("1. The threshold"),
    RingPage: mark("2. Rings"),
    SignsPage: mark("3. Subscores"),
    QuizPage: mark("Quiz"),
    BuilderPage: mark("Case sets"),
    FilmPage: mark("One film"),
    PopulationPage: mark("Population"),
}
TAB_TEXT_SCALE = 0.85


class Teach(Workspace):
    """Its text grows with the window."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._pages: dict[type[Page], Page] = {}
        self.tabs = QTabBar(expanding=False, drawBase=False)
        for title in TABS.values():
            self.tabs.addTab(tr(title))
        self.larger = tick(tr("Larger text"), lambda on: state.set_preferences(large_text=on))
        self._stack = QStackedWidget()
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        heading = row(self.tabs, self.larger, grow=self.tabs)
        heading.setContentsMargins(0, 0, 8, 0)
        self.setLayout(column(heading, self._stack, grow=self._stack))
        self.tabs.currentChanged.connect(lambda index: self.turn_to(list(TABS)[index]))
        state.preferences_changed.connect(self._size_text)
        self.turn_to(ThresholdPage)

    def turn_to(self, kind: type[SomePage]) -> SomePage:
        """Brings a page on screen."""
        page = self._page(kind)
        self.page: Page = page  # the one on screen
        self._stack.setCurrentWidget(page)
        self.tabs.setCurrentIndex(list(TABS).index(kind))
        return page

    def open_paths(self, paths: list[Path]) -> bool:
        """A case set goes to the quiz. Films join the set being built, if that is on screen."""
        if packs := [path for path in paths if path.suffix.lower() == SUFFIX]:
            self.turn_to(QuizPage).open(packs[0])
        elif isinstance(self.page, BuilderPage):
            self.page.builder.add_files(paths)
        else:
            self.turn_to(FilmPage).shelf.add(paths)
        return True

    def open_demo(self) -> bool:
        self.turn_to(FilmPage).shelf.open(0)
        return True

    def is_busy(self) -> bool:
        return any(page.is_busy() for page in self._pages.values())

    def may_close(self) -> bool:
        return all(page.may_close() for page in self._pages.values())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_text()

    def _page(self, kind: type[SomePage]) -> SomePage:
        if kind not in self._pages:
            self._pages[kind] = kind(self.state)
            self._stack.addWidget(self._pages[kind])
            self._connect(self._pages[kind])
            self._size_text()
        page = self._pages[kind]
        assert isinstance(page, kind)
        return page

    def _connect(self, page: Page) -> None:
        if isinstance(page, LessonPage):
            page.ended.connect(lambda: self.tabs.setCurrentIndex(self.tabs.currentIndex() + 1))
        elif isinstance(page, BuilderPage):
            page.set_built.connect(self._try_set)
        elif isinstance(page, PopulationPage):
            page.film_chosen.connect(lambda path: self.turn_to(FilmPage).shelf.add([path]))
            page.labels_chosen.connect(self._use_findings_beside)

    def _try_set(self, case_set: CaseSet) -> None:
        self.turn_to(QuizPage).use(case_set)

    def _use_findings_beside(self, labels: Path) -> None:
        if (findings := findings_beside(labels)).is_file():
            self._page(FilmPage).shelf.use_findings(findings)

    def _size_text(self) -> None:
        larger = self.state.preferences.large_text
        self.larger.setChecked(larger)
        size = letter_size(self.size(), larger)
        scaled = [(self.tabs, TAB_TEXT_SCALE), (self.larger, TAB_TEXT_SCALE)]
        for widget, scale in [*scaled, *((page, page.TEXT_SCALE) for page in self._pages.values())]:
            if widget.styleSheet() != (sheet := style_sheet(size * scale)):
                widget.setStyleSheet(sheet)
