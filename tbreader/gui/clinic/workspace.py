"""Triage: the lists on the left, and the person at the desk with their film and next step."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from tbreader.app.clinic import entering
from tbreader.app.clinic.desk import Desk
from tbreader.app.clinic.lists import Lists
from tbreader.app.clinic.opening import Opener
from tbreader.app.clinic.seen import Seen
from tbreader.app.demo import DESCRIPTION
from tbreader.app.results import ShownResult
from tbreader.app.state import AppState
from tbreader.app.viewing.layers import result_drawing
from tbreader.app.viewing.pose import Pose
from tbreader.common.language import tr
from tbreader.gui.clinic.answer_panel import AnswerPanel
from tbreader.gui.clinic.desk_buttons import DeskButtons
from tbreader.gui.clinic.list_panel import ListPanel
from tbreader.gui.clinic.person_form import PersonForm
from tbreader.gui.clinic.question_bar import QuestionBar
from tbreader.gui.dialogs import confirmed
from tbreader.gui.film.viewer import FilmViewer
from tbreader.gui.widgets import action, column, label, panel, row, say, scrolling
from tbreader.gui.workspace import Opening, Workspace
from tbreader.reports.report import Report

ANSWER_WIDTH = 500


class Triage(Workspace):
    """For clinic staff with no radiologist at hand."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.lists = Lists(state)
        self.desk = Desk(state, self.lists)
        self._opener, self._seen = Opener(state, self.desk), Seen(state)
        self._focused_for: str | None = None
        self.list_panel = ListPanel(state, self.lists, self.desk)
        self.form = PersonForm(state, self.desk)
        self.question, self.caption = QuestionBar(), label(role="banner")
        self.viewer, self.answer = FilmViewer(tools=False), AnswerPanel()
        self.buttons = DeskButtons(self, self.desk, self._opener)
        side = panel(column(scrolling(self.answer), self.buttons, margin=8), ANSWER_WIDTH)
        film = row(column(self.caption, self.viewer, grow=self.viewer), side)
        self.setLayout(row(self.list_panel, column(self.form, self.question, film, grow=film)))
        action(self, tr("Find by name or ID"), self.list_panel.focus_search, "Ctrl+F")
        action(self, tr("Type the person's details"), self.form.focus_first_gap, "F2")
        action(self, tr("Next list"), self.list_panel.next_view, "F4")
        action(self, tr("Next in the list"), partial(self.desk.step, 1), "PgDown")
        action(self, tr("Back in the list"), partial(self.desk.step, -1), "PgUp")
        self.desk.changed.connect(self._update)
        self.lists.changed.connect(self._follow_lists)
        state.preferences_changed.connect(self._update)
        self._on_screen = False

    def open_paths(self, paths: list[Path]) -> bool:
        self._opener.open(paths)
        return True

    def open_demo(self) -> bool:
        self._opener.open_demo()
        return True

    def reopenings(self, so_far: list[Opening]) -> list[Opening]:
        """The queue is in the register, so only the person at the desk is called again."""
        film_id, is_practice = self.desk.film_id, self.desk.is_practice

        def call_again(successor: Workspace) -> bool:
            if is_practice:
                return successor.open_demo()
            cast(Triage, successor).desk.select(film_id)
            return True

        return [call_again]

    def entered(self) -> None:
        self._on_screen = True
        self.desk.set_on_screen(True)
        self._update()
        self._note_listed()

    def left(self) -> None:
        self._on_screen = False
        self.form.store()
        self.desk.set_on_screen(False)

    def when_stored(self, then: Callable[[], object]) -> None:
        self.form.store()
        self.desk.when_current(then)

    def shown_result(self) -> ShownResult | None:
        return self.desk.shown_result()

    def is_busy(self) -> bool:
        return self._opener.busy or self.lists.busy or self.desk.busy

    def may_close(self) -> bool:
        unregistered = tr("Not every film is registered yet. Close anyway?")
        if self._opener.has_unregistered and not confirmed(self, unregistered):
            return False
        self._seen.flush()
        unsaved = tr("Some changes could not be saved. Close anyway, and lose them?")
        return self.desk.edits.flush() or confirmed(self, unsaved)

    def _update(self) -> None:
        if not self._on_screen:
            return
        desk, hide = self.desk, self.state.preferences.hide_identity
        report = desk.report()
        if report and hide:
            report = report.without_identity()
        if report:
            self.answer.show_report(report)
        elif desk.is_free and not self.lists.page.counts:
            self.answer.show_nothing(tr("The queue cannot be read.") if self.lists.has_failed else "")
        elif desk.is_free:
            hint = tr("Drop a film on this window, or press Open. To practise, choose File > Open the demo.")
            self.answer.show_nothing(tr("Nobody is waiting."), hint)
        else:
            self.answer.show_nothing(tr("Opening…"), desk.trouble.words() if desk.trouble else "")
        self.buttons.follow(report)
        self.question.ask(entering.question(desk) if desk.is_current and not hide else None)
        self._update_film(report)
        if desk.visit and report and report.assessment and not desk.is_practice:
            self._seen.opened(desk.visit.case.film.id)
        self._move_focus()

    def _update_film(self, report: Report | None) -> None:
        desk, loaded = self.desk, self.desk.loaded
        picture = loaded.film or loaded.preview
        message = loaded.refusal.words() if loaded.refusal and picture is None else ""
        hide = self.state.preferences.hide_identity
        self.viewer.show_film(picture, Pose.of(loaded.evidence), hide, message, loaded.digest)
        findings = report.assessment.findings if report and report.assessment else ()
        self.viewer.draw(result_drawing(loaded.evidence, findings))
        say(self.caption, tr(DESCRIPTION) if desk.is_practice else "")

    def _move_focus(self) -> None:
        """A new person's first missing detail is ready to be typed, unless staff are in the lists."""
        film_id = self.desk.visit.case.film.id if self.desk.visit else None
        in_lists = self.list_panel.people.hasFocus() or (
            self.list_panel.search.hasFocus() and self.lists.search
        )
        if film_id and film_id != self._focused_for and not in_lists:
            self.form.focus_first_gap()
        self._focused_for = film_id

    def _follow_lists(self) -> None:
        if self.desk.is_free:
            self._update()
        self._note_listed()

    def _note_listed(self) -> None:
        if self._on_screen:
            rows = self.list_panel.people.rows
            self._seen.listed(row.film_id for row in rows if row.film_id and row.verdict)
