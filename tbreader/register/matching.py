"""Comparing names and patient IDs as people do."""

import re
import unicodedata

from tbreader.common.text import folded
from tbreader.register.records import Details

# Letters whose stroke Unicode does not treat as an accent, and apostrophes.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "ɗ": "d", "ɓ": "b", "ƙ": "k"}  # noqa: RUF001
    | dict.fromkeys("'’`", "")  # noqa: RUF001
)
_BETWEEN_WORDS = re.compile(r"[\s,.;^_\-]+")
# What X-ray units and anonymisers write when nobody gave a name or an ID.
_PLACEHOLDERS = frozenset({"anon", "anonymous", "anonymized", "anonymised", "unknown", "none", "n/a"})


def words_of(text: str) -> list[str]:
    """The folded words of a name or a search."""
    plain = folded(text).translate(_PLAIN_LETTERS)
    return [word for word in _BETWEEN_WORDS.split(plain) if word]


def name_key(name: str) -> str:
    """Equal for "DIALLO^Aïcha" and "Aicha Diallo"; empty if there is no real name."""
    words = words_of(name)
    return "" if _PLACEHOLDERS.issuperset(words) else " ".join(sorted(words))


def id_key(patient_id: str) -> str:
    """Equal for IDs that differ only in case or outer spaces; empty if there is no real ID."""
    key = unicodedata.normalize("NFKC", patient_id).casefold().strip()
    return "" if key in _PLACEHOLDERS else key


def contradict(one: Details, other: Details) -> bool:
    """Whether two sets of details cannot be one person's. A name may be the other's, shortened."""
    ids = id_key(one.patient_id), id_key(other.patient_id)
    if all(ids) and ids[0] != ids[1]:
        return True
    if one.born and other.born and one.born != other.born:
        return True
    shorter, longer = sorted((set(name_key(details.name).split()) for details in (one, other)), key=len)
    return not shorter <= longer
