"""Comparing what people have typed."""

import unicodedata


def folded(text: str) -> str:
    """Lower case, without accents, and with single spaces."""
    if text.isascii():
        return " ".join(text.lower().split())
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(letter for letter in letters if not unicodedata.combining(letter)).split())
