"""What has gone wrong and is shown above every workspace."""

from collections.abc import Callable
from dataclasses import dataclass

from tbreader.app.events import Event


@dataclass(frozen=True)
class Remedy:
    """Something that the user can do about a warning, offered as a button."""

    title: str
    run: Callable[[], object]


@dataclass(frozen=True)
class Warned:
    """One warning."""

    text: str
    remedy: Remedy | None = None


class Warnings:
    """At most one warning a topic. It stays until its cause has gone or the user dismisses it."""

    def __init__(self) -> None:
        self.changed: Event[[]] = Event()
        self.current: dict[str, Warned] = {}

    def show(self, text: str, topic: str = "", remedy: Remedy | None = None) -> None:
        """Replaces the topic's warning. One-off failures need no topic."""
        warned = Warned(text, remedy)
        if self.current.get(topic) != warned:
            self.current[topic] = warned
            self.changed.emit()

    def clear(self, topic: str = "") -> None:
        """Takes the topic's warning down, if there is one."""
        if self.current.pop(topic, None):
            self.changed.emit()
