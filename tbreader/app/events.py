"""How a model tells widgets that it changed, without knowing of Qt."""

from collections.abc import Callable
from typing import Generic, ParamSpec

Values = ParamSpec("Values")


class Event(Generic[Values]):
    """Calls its listeners at once, in the order that they connected. Use it on the window's thread only."""

    def __init__(self) -> None:
        self._listeners: list[Callable[Values, object]] = []

    def connect(self, listener: Callable[Values, object]) -> None:
        """Calls `listener` with the values of every later `emit`."""
        self._listeners.append(listener)

    def emit(self, *args: Values.args, **kwargs: Values.kwargs) -> None:
        """Tells every listener."""
        for listener in list(self._listeners):
            listener(*args, **kwargs)
