"""How a workspace plugs into the window."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tbreader.app.state import AppState

if TYPE_CHECKING:
    from tbreader.app.results import ShownResult


Opening = Callable[["Workspace"], bool]  # makes a workspace show something; False if it does not take it


class Workspace(QWidget):
    """One of the window's screens. It is imported and built when it is first used.

    It makes its own Qt-free model from `state`, and draws it. Choosing a language builds the window and
    the state anew, so neither texts nor subscriptions need renewing.
    """

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state

    def open_paths(self, paths: list[Path]) -> bool:
        """Takes files or folders that were dropped or opened. False leaves them to Triage."""
        return False

    def open_demo(self) -> bool:
        """Shows the demo film, which must stay out of the register. False leaves it to Triage."""
        return False

    def reopenings(self, so_far: list[Opening]) -> list[Opening]:
        """What its successor does after a change of language: by default, open all that it was given."""
        return so_far

    def entered(self) -> None:
        """It has come on screen: the time to tell `state.loader` what it wants."""

    def left(self) -> None:
        """It is going off screen, or the window is closing: the time to store what is being typed."""

    def when_stored(self, then: Callable[[], object]) -> None:
        """Stores what is being typed, and calls `then` once `shown_result` has it."""
        then()

    def shown_result(self) -> "ShownResult | None":
        """What the File menu prints, saves and sends. None without a result, or while it is concealed."""
        return None

    def file_actions(self) -> list[QAction]:
        """Its own items for the File menu, listed while it is on screen."""
        return []

    def is_busy(self) -> bool:
        """Whether what it shows is still being worked out, so that a screenshot must wait."""
        return False

    def may_close(self) -> bool:
        """False keeps the window open. It may ask the user, as when a change could not be saved."""
        return True
