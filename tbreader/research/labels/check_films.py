"""Which films count as what, for the picture check."""

import zlib

from tbreader.research.labels.index import Case

HELD_OUT_EVERY = 6
TODDLER_SOURCES = ("guangzhou",)


def is_held_out(case: Case) -> bool:
    """The check never learns from these training films, so its limits can be set on them."""
    return zlib.crc32(case.patient.encode()) % HELD_OUT_EVERY == 0


def is_toddler(case: Case) -> bool:
    """From a source of children aged 1 to 5 that gives no single ages."""
    return case.source in TODDLER_SOURCES
