"""The language that sentences are shown in."""

import gettext
from pathlib import Path

ENGLISH = "en"
LANGUAGES = {ENGLISH: "English", "fr": "Français", "es": "Español", "pt": "Português", "ru": "Русский"}
LOCALES = Path(__file__).with_name("locales")

_language = ENGLISH
_catalogue = gettext.NullTranslations()


def use_language(code: str) -> None:
    """Chooses one of LANGUAGES for every later sentence."""
    global _language, _catalogue
    _language = code
    _catalogue = gettext.translation("tbreader", LOCALES, [code], fallback=True)


def chosen_language() -> str:
    return _language


def tr(text: str) -> str:
    """A literal English sentence in the chosen language. Call it when showing, never at import."""
    return _catalogue.gettext(text)


def trn(singular: str, plural: str, count: int) -> str:
    """The form of a sentence that suits `count` in the chosen language."""
    return _catalogue.ngettext(singular, plural, count)


def mark(text: str) -> str:
    """Marks a constant for the catalogues. Pass it through `tr` where it is shown."""
    return text
