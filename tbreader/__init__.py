"""A reading assistant for tuberculosis on chest X-rays. Not a certified medical device."""

from importlib import import_module
from typing import TYPE_CHECKING

from tbreader.common.errors import InputError

if TYPE_CHECKING:
    from tbreader.api import score, score_file

__all__ = ["InputError", "score", "score_file"]
__version__ = "0.2.0"


def __getattr__(name: str) -> object:
    """Imports the engine on first use, so that `tbreader --help` stays instant."""
    if name in __all__:
        return getattr(import_module("tbreader.api"), name)
    raise AttributeError(f"module 'tbreader' has no attribute '{name}'")
