"""The window's settings, as JSON in the data folder."""

from pathlib import Path
from typing import Annotated, Any

import msgspec

from tbreader.common.language import ENGLISH, LANGUAGES, tr
from tbreader.common.storage import data_folder, private_folder, write_whole

FILE = "preferences.json"

Language = Annotated[str, msgspec.Meta(pattern=rf"^({'|'.join(LANGUAGES)})\Z")]
Folder = Annotated[str, msgspec.Meta(pattern=r"^[^\x00]*$")]
Port = Annotated[int, msgspec.Meta(ge=0, le=65535)]


class Preferences(msgspec.Struct, frozen=True):
    """The names are stored, so a released one is never renamed."""

    mode: str = "triage"
    language: Language = ENGLISH
    clinic_name: str = ""
    reader: str = ""
    reader_confirmed: bool = False  # 0.2.0 stored the login name as the reader without asking
    blind: bool = False
    hide_identity: bool = False
    large_text: bool = False  # in Teach, for a projector
    watched_folder: Folder = ""
    receiving: bool = False
    own_title: str = "TBREADER"
    listen_address: str = "127.0.0.1"
    listen_port: Port = 11112
    senders: str = ""  # one "TITLE address" a line
    destination: str = ""  # "TITLE address port"


def _path() -> Path:
    return data_folder() / FILE


def load_preferences() -> tuple[Preferences, str]:
    """The stored settings, and a sentence on any that are damaged and so have their defaults."""
    try:
        stored = msgspec.json.decode(_path().read_bytes(), type=dict[str, Any])
    except FileNotFoundError:
        return Preferences(), ""
    except (OSError, ValueError, RecursionError):
        problem = tr(
            "The settings file {path} cannot be read. Check the settings: they are the defaults now."
        )
        return Preferences(), problem.format(path=_path())
    damaged = [name for name, value in stored.items() if not _is_usable(name, value)]
    usable = {name: value for name, value in stored.items() if name not in damaged}
    preferences = msgspec.convert(usable, Preferences)
    if not damaged:
        return preferences, ""
    problem = tr("These settings were damaged, and are the defaults now: {names}.")
    return preferences, problem.format(names=", ".join(damaged))


def _is_usable(name: str, value: object) -> bool:
    try:
        msgspec.convert({name: value}, Preferences)
    except msgspec.ValidationError:
        return False
    return True


def save_preferences(**changes: object) -> None:
    """Stores only these settings, so that two windows do not undo each other's. Raises OSError."""
    stored, _ = load_preferences()
    content = msgspec.json.encode(msgspec.structs.replace(stored, **changes))
    private_folder(data_folder())
    write_whole(_path(), msgspec.json.format(content, indent=1))
