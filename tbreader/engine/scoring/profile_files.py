"""Profiles as they are stored: readable whichever models they were made for."""

import re
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any, Literal

import msgspec

from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.common.storage import data_folder

DEFAULT = "default"
FORMAT = 1
LONGEST_NAME = 60

Reference = Literal["tb", "abnormal"]  # Hogeweg's external and radiological reference standards


class Aim(msgspec.Struct, frozen=True):
    """What a site asks of a calibration."""

    sensitivity: float = 0.95
    reference: Reference = "tb"
    rule: str = "lda"  # tried where there are enough films to refit the combination


class LabelledFilm(msgspec.Struct, frozen=True):
    path: str  # absolute
    positive: bool | None  # None for someone who was not tested
    patient: int  # equal for films of one person


class Origin(msgspec.Struct, frozen=True):
    """What a profile was made from, so that it can be made again for other models."""

    aim: Aim
    films: tuple[LabelledFilm, ...] | None = None  # None stands for the register's own results


class StoredProfile(msgspec.Struct, frozen=True):
    model: str
    threshold: float
    combination: dict[str, Any]
    origin: Origin | None = None  # tbreader 0.2.0 kept none

    @property
    def rule(self) -> str:
        """The name of the rule that combines the subscores."""
        return str(self.combination.get("rule", ""))


class _Versioned(msgspec.Struct):
    format: int


def damaged(path: Path, cause: object) -> InputError:
    """The error for a profile's file that makes no sense."""
    return InputError(
        tr("The profile {file} is damaged ({cause}). Calibrate again.").format(file=path, cause=cause)
    )


def read_stored(path: Path) -> StoredProfile:
    """Raises InputError if the file is missing, damaged or from a newer tbreader."""
    try:
        content = path.read_bytes()
        if msgspec.json.decode(content, type=_Versioned).format > FORMAT:
            newer = tr("The profile '{name}' was saved by a newer tbreader. Upgrade to use it.")
            raise InputError(newer.format(name=path.stem))
        return msgspec.json.decode(content, type=StoredProfile)
    except FileNotFoundError as error:
        raise InputError(tr("There is no profile named '{name}'.").format(name=path.stem)) from error
    except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise damaged(path, error) from error


def is_profile_name(name: str) -> bool:
    """Whether a site's profile may have this name."""
    return bool(re.fullmatch(r"\w[\w .-]*", name)) and len(name) <= LONGEST_NAME and name.lower() != DEFAULT


def profile_path(name: str) -> Path:
    """Where a site's profile is, or would be."""
    if not is_profile_name(name):
        raise InputError(
            tr(
                "'{name}' cannot name a profile. Use up to {longest} letters, digits, spaces and dashes, "
                "and not '{default}'."
            ).format(name=name, longest=LONGEST_NAME, default=DEFAULT)
        )
    return data_folder() / "profiles" / f"{name}.json"


def check_new_name(name: str) -> None:
    """Raises InputError unless a new profile can have this name. No profile is ever overwritten."""
    if profile_path(name).exists():
        raise InputError(
            tr("A profile named '{name}' exists already. Choose another name.").format(name=name)
        )


def free_name(name: str) -> str:
    """This name if no profile has it, or else `name-2`, `name-3` and so on."""
    stem = re.sub(r"-\d$", "", name)[: LONGEST_NAME - len("-999")]
    for number in count(2):
        if not profile_path(name).exists():
            break
        name = f"{stem}-{number}"
    return name


def dated_name() -> str:
    """A free name for a profile that is made today."""
    return free_name(f"site {date.today().isoformat()}")
