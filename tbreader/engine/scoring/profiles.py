"""Profiles: a combination and a threshold, tied to one model version, and the choice of the active one."""

import hashlib
import json
import shlex
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from tbreader.common.codes import ProfileCode
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.common.messages import Message
from tbreader.common.storage import data_folder, private_folder, write_whole
from tbreader.engine.networks import Models
from tbreader.engine.scoring.combination import Combination
from tbreader.engine.scoring.profile_files import DEFAULT as DEFAULT
from tbreader.engine.scoring.profile_files import (
    FORMAT,
    Origin,
    StoredProfile,
    check_new_name,
    damaged,
    is_profile_name,
    profile_path,
    read_stored,
)
from tbreader.engine.subscores.names import MEANINGS

DEFAULT_FILE = "profile.json"
ACTIVE_FILE = "active-profile"


@dataclass(frozen=True)
class Profile:
    """How subscores become a score, and the score from which a film is flagged."""

    name: str
    model: str
    threshold: float
    combination: Combination

    @property
    def digest(self) -> str:
        """Equal for profiles that give equal results."""
        return hashlib.sha256(self.to_json()).hexdigest()[:12]

    def to_json(self, origin: Origin | None = None) -> bytes:
        """The content of its file."""
        fields = {
            "format": FORMAT,
            "model": self.model,
            "threshold": self.threshold,
            "combination": self.combination.to_plain(),
        }
        if origin:
            fields["origin"] = msgspec.to_builtins(origin)
        return json.dumps(fields, indent=1).encode()


class ForOtherModels(InputError):
    """A sound profile that must be renewed before it is used."""

    def __init__(self, name: str, made_for: str, installed: str) -> None:
        super().__init__(
            tr(
                "The profile '{name}' was made for model {made_for}, and this is model {installed}. "
                "Renew it with `tbreader profile {quoted} --renew`, "
                "or return to the default with `tbreader profile default`."
            ).format(name=name, made_for=made_for, installed=installed, quoted=shlex.quote(name))
        )


@dataclass(frozen=True)
class Listed:
    """A profile as a list shows it. It has either `stored` or a `problem`."""

    name: str
    stored: StoredProfile | None = None
    needs_renewal: bool = False
    problem: str = ""


def save_profile(profile: Profile, origin: Origin | None = None) -> Path:
    """Stores a new profile, and returns its file."""
    check_new_name(profile.name)
    path = profile_path(profile.name)
    private_folder(path.parent)
    write_whole(path, profile.to_json(origin))
    return path


def profile_names() -> list[str]:
    """The default, then the site's own."""
    return [DEFAULT, *sorted(path.stem for path in data_folder().glob("profiles/*.json"))]


def list_profiles(models: Models) -> list[Listed]:
    """Every profile, also those that are damaged or for other models."""
    listed = []
    for name in profile_names():
        try:
            stored = _stored(models, name)
            if stored.model == models.version:
                load_profile(models, name)
            listed.append(Listed(name, stored, needs_renewal=stored.model != models.version))
        except InputError as error:
            listed.append(Listed(name, problem=str(error)))
    return listed


def active_name() -> str:
    """The name of the profile that the user chose. Raises InputError if that choice is damaged."""
    path = data_folder() / ACTIVE_FILE
    unreadable = InputError(
        tr("{file} is damaged, so it is not known which profile is active.").format(file=path)
    )
    try:
        name = path.read_text("utf-8-sig").strip()
    except FileNotFoundError:
        return DEFAULT
    except (OSError, UnicodeDecodeError) as error:
        raise unreadable from error
    if name != DEFAULT and not is_profile_name(name):
        raise unreadable
    return name


def load_profile(models: Models, name: str | None = None) -> Profile:
    """The named profile, or else the active one. Raises InputError, and never takes another instead."""
    try:
        name = name or active_name()
    except InputError as error:
        advice = tr("Choose one with `tbreader profile NAME`, or `tbreader profile default`.")
        raise InputError(f"{error} {advice}") from error
    stored = _stored(models, name)
    if stored.model != models.version:
        raise ForOtherModels(name, stored.model, models.version)
    try:
        combination = Combination.from_plain(stored.combination)
        trial = combination.scores(combination.normal[None])
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise damaged(_path(models, name), error) from error
    known_subscores = set(combination.names) <= set(MEANINGS)
    if not (0 <= stored.threshold <= 100 and np.isfinite(trial).all() and known_subscores):
        raise damaged(_path(models, name), tr("its numbers are out of range"))
    return Profile(name, stored.model, stored.threshold, combination)


def starting_profile(models: Models) -> tuple[Profile, Message | None]:
    """The active profile, or else the default and why. The user's choice stays as it is stored."""
    try:
        return load_profile(models, active_name()), None
    except ForOtherModels:
        problem = ProfileCode.FOR_OTHER_MODELS(name=active_name())
    except InputError as error:
        problem = ProfileCode.UNUSABLE(cause=str(error))
    return load_profile(models, DEFAULT), problem


def activate(models: Models, name: str) -> Profile:
    """Makes a usable profile the active one."""
    profile = load_profile(models, name)
    write_whole(private_folder(data_folder()) / ACTIVE_FILE, profile.name.encode())
    return profile


def _path(models: Models, name: str) -> Path:
    return models.path(DEFAULT_FILE) if name == DEFAULT else profile_path(name)


def _stored(models: Models, name: str) -> StoredProfile:
    stored = read_stored(_path(models, name))
    # The default is itself one of the files that make the models' version.
    return msgspec.structs.replace(stored, model=models.version) if name == DEFAULT else stored
