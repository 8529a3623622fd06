"""Profiles: a combination and a threshold, stored as JSON and tied to one model version."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tbreader.common.errors import InputError
from tbreader.common.storage import data_folder, private_folder, write_whole
from tbreader.engine.networks import Models
from tbreader.engine.scoring.combination import Combination
from tbreader.engine.subscores.registry import MEANINGS

DEFAULT = "default"
DEFAULT_FILE = "profile.json"
FORMAT = 1


@dataclass(frozen=True)
class Profile:
    name: str
    model: str
    threshold: float
    combination: Combination

    @property
    def digest(self) -> str:
        """Equal for profiles that give equal results."""
        return hashlib.sha256(self.to_json()).hexdigest()[:12]

    def to_json(self) -> bytes:
        fields = {"format": FORMAT, "model": self.model, "threshold": self.threshold}
        return json.dumps({**fields, "combination": self.combination.to_plain()}, indent=1).encode()


def _read(path: Path, name: str, models: Models) -> Profile:
    try:
        plain = json.loads(path.read_bytes())
        if plain["format"] != FORMAT:
            raise InputError(f"The profile '{name}' was saved by a newer tbreader. Upgrade to use it.")
        model = models.version if name == DEFAULT else plain["model"]
        profile = Profile(
            name, model, float(plain["threshold"]), Combination.from_plain(plain["combination"])
        )
        trial = profile.combination.scores(profile.combination.normal[None])
        if not (
            0 <= profile.threshold <= 100
            and np.isfinite(trial).all()
            and set(profile.combination.names) <= set(MEANINGS)
        ):
            raise ValueError("its numbers are out of range")
    except FileNotFoundError as error:
        raise InputError(f"There is no profile named '{name}'. `tbreader profile` lists them.") from error
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"The profile {path} is damaged ({error}). Calibrate again.") from error
    return profile


def _path(name: str) -> Path:
    if not re.fullmatch(r"\w[\w .-]{0,59}", name) or name.lower() == DEFAULT:
        raise InputError(
            f"'{name}' cannot name a profile. Use up to 60 letters, digits, spaces and dashes, and "
            f"not '{DEFAULT}'."
        )
    return data_folder() / "profiles" / f"{name}.json"


def check_new_name(name: str) -> None:
    if _path(name).exists():
        raise InputError(f"A profile named '{name}' exists already. Choose another name.")


def save_profile(profile: Profile) -> Path:
    check_new_name(profile.name)
    path = _path(profile.name)
    private_folder(path.parent)
    write_whole(path, profile.to_json())
    return path


def profile_names() -> list[str]:
    return [DEFAULT, *sorted(path.stem for path in data_folder().glob("profiles/*.json"))]


def active_name() -> str:
    choice = data_folder() / "active-profile"
    return choice.read_text("utf-8").strip() if choice.exists() else DEFAULT


def load_profile(models: Models, name: str | None = None) -> Profile:
    """The named profile, or else the active one."""
    name = name or active_name()
    profile = _read(models.path(DEFAULT_FILE) if name == DEFAULT else _path(name), name, models)
    if profile.model != models.version:
        raise InputError(
            f"The profile '{name}' was made for model {profile.model}, and this is model {models.version}. "
            "Calibrate again, or return to the default with `tbreader profile default`."
        )
    return profile


def activate(models: Models, name: str) -> Profile:
    profile = load_profile(models, name)
    write_whole(private_folder(data_folder()) / "active-profile", name.encode())
    return profile
