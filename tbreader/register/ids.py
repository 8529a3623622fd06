"""The UUIDs of records."""

import hashlib
import re
from uuid import UUID, uuid4, uuid5

NAMESPACE = UUID("6f1d3c0e-52b7-4c1a-9a0e-7b5e8d2c4f19")
ID_PATTERN = r"\A[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\Z"
DIGEST_PATTERN = r"\A[0-9a-f]{64}\Z"


def is_id(text: str) -> bool:
    """Whether this is a UUID as the register writes them."""
    return re.match(ID_PATTERN, text) is not None


def new_id() -> str:
    """An ID for something that only this laptop can have made."""
    return str(uuid4())


def derived_id(*parts: str) -> str:
    """An ID that every laptop works out alike from the same parts."""
    return str(uuid5(NAMESPACE, "\n".join(parts)))


def digest_of(content: bytes) -> str:
    """The SHA-256 of a film's file."""
    return hashlib.sha256(content).hexdigest()


def film_id_of(digest: str) -> str:
    """The ID of the film with this digest, whether or not it is registered."""
    return derived_id("film", digest)


def first_person_of(film_id: str) -> str:
    """The person that a film belongs to until it joins another."""
    return derived_id("person", film_id)
