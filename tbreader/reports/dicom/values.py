"""Makes our own texts, names and UIDs into values that DICOM allows."""

import json
import re
import uuid
from collections.abc import Sequence
from contextlib import suppress

import msgspec
from anyascii import anyascii
from pydicom.charset import convert_encodings, custom_encoders, default_encoding

UNICODE = "ISO_IR 192"
LONGEST_NAME = 64  # bytes, of a person's name or a long string
UUID_ROOT = "2.25"  # PS3.5 B.2
OUR_UUIDS = uuid.UUID("6c1e1f0e-58a4-4d0b-9f55-0f7b3f0c2a91")

_CONTROLS = re.compile(r"[\x00-\x09\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff]")  # but not the ends of lines
_DELIMITERS = re.compile(r"[\s\\^=]+")


def derived_uid(*parts: object) -> str:
    """Always the same for the same parts."""
    name = json.dumps(msgspec.to_builtins(parts, enc_hook=str, order="deterministic"))
    return f"{UUID_ROOT}.{uuid.uuid5(OUR_UUIDS, name).int}"


def fitted(text: str, character_set: str | Sequence[str] | None) -> str:
    """The text without control characters. Letters that the set lacks are spelled in Latin ones."""
    terms = [character_set] if isinstance(character_set, str) else list(character_set or ())
    encodings = ["ascii" if name == default_encoding else name for name in convert_encodings(terms)]
    text = _CONTROLS.sub(" ", text)
    spellings = {ord(letter): anyascii(letter) for letter in set(text) if not _can_hold(letter, encodings)}
    return text.translate(spellings)


def short_text(text: str) -> str:
    """On one line, without DICOM's delimiters, and cut to the longest that a name may be."""
    line = _DELIMITERS.sub(" ", text).strip()
    return line.encode()[:LONGEST_NAME].decode(errors="ignore").strip()


def person_name(name: str) -> str:
    """A reader types one name, so all of it stands as the family name."""
    return short_text(name) or "?"


def _can_hold(letter: str, encodings: list[str]) -> bool:
    for encoding in encodings:
        with suppress(UnicodeError):
            encode = custom_encoders.get(encoding)
            return bool(encode(letter) if encode else letter.encode(encoding))
    return False
