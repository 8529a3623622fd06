"""Errors whose message is meant for the user."""

from tbreader.common.messages import Message


class InputError(Exception):
    """A table, profile, path or option that cannot be used. The text names the cause."""


class RefusedFilm(Exception):
    """A file or picture that must not be scored. The message gives the cause and what to do."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message

    def __str__(self) -> str:
        return self.message.words()
