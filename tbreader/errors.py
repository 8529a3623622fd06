"""Errors whose message is meant for the user."""


class InputError(Exception):
    """A table, profile, path or option that cannot be used. The message names the cause."""


class RefusedFilm(Exception):
    """A file or picture that must not be scored. The message gives the cause and what to do."""
