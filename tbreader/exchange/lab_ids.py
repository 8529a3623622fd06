"""Finds the people whom a lab's patient IDs may mean."""

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches

from tbreader.register.matching import id_key, name_key

_NUMBER_CELL = re.compile(r"([1-9][0-9]*)(?:[.,]0+)?")  # what is left of an ID that Excel took for a number
LIKE_SPELLING = 0.7  # difflib's ratio, for two spellings of one name


class PatientIds:
    """The register's IDs, ready for one sheet's."""

    def __init__(self, people: Iterable[tuple[str, str]], sheet_ids: Iterable[str]) -> None:
        """`people` are pairs of a person and a patient ID of theirs."""
        self._exact: dict[str, set[str]] = defaultdict(set)
        self._without_zeros: dict[str, set[str]] = defaultdict(set)
        for person, patient_id in people:
            if key := id_key(patient_id):
                self._exact[key].add(person)
                self._without_zeros[key.lstrip("0")].add(person)
        self._sheet_keeps_zeros = any(text.isdecimal() and text.startswith("0") for text in sheet_ids)

    def people_with(self, patient_id: str) -> set[str]:
        """A sheet's 3 may be 003. It is surely 3 only if other rows show that zeros were kept."""
        key = id_key(patient_id)
        exact = self._exact.get(key, set())
        number = _NUMBER_CELL.fullmatch(key)
        if number is None or (exact and self._sheet_keeps_zeros):
            return exact
        return exact | self._without_zeros.get(number[1], set())


def are_other_names(one: str, other: str) -> bool:
    """Whether two names share no word, however it is spelt. Names in different scripts say nothing."""
    words, others = name_key(one).split(), name_key(other).split()
    if not words or not others or "".join(words).isascii() != "".join(others).isascii():
        return False
    initials_fit = all(any(name.startswith(word) for name in others) for word in words)
    return not initials_fit and not any(get_close_matches(word, others, 1, LIKE_SPELLING) for word in words)
