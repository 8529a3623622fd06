"""The window's settings, as JSON in the data folder."""

import getpass
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field

from tbreader.common.storage import data_folder, private_folder, write_whole

FILE = "preferences.json"


@dataclass
class Preferences:
    mode: str = "review"
    reader: str = field(default_factory=getpass.getuser)
    blind: bool = False
    hide_identity: bool = False
    watched_folder: str = ""
    receiving: bool = False
    own_title: str = "TBREADER"
    listen_address: str = "127.0.0.1"
    listen_port: int = 11112
    senders: str = ""  # one "TITLE address" a line
    destination: str = ""  # "TITLE address port"

    @classmethod
    def load(cls) -> "Preferences":
        """What is missing or unusable keeps its default."""
        loaded = cls()
        with suppress(OSError, ValueError, AttributeError):
            for name, value in json.loads((data_folder() / FILE).read_bytes()).items():
                if type(value) is type(vars(loaded).get(name, ...)):
                    setattr(loaded, name, value)
        return loaded

    def save(self) -> None:
        write_whole(private_folder(data_folder()) / FILE, json.dumps(asdict(self), indent=1).encode())
