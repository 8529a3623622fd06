"""A reading assistant for tuberculosis on chest X-rays. Not a certified medical device."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from tbreader.common.errors import InputError

if TYPE_CHECKING:
    from tbreader.api import score, score_file

__all__ = ["InputError", "score", "score_file"]
__version__ = "0.3.0"

# onnxruntime starts an uploader of usage data as it is imported, unless this is set first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def __getattr__(name: str) -> object:
    """Imports the engine on first use, so that `tbreader --help` stays instant."""
    if name in __all__:
        return getattr(import_module("tbreader.api"), name)
    raise AttributeError(f"module 'tbreader' has no attribute '{name}'")
