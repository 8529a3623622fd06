"""The language that sentences are shown in."""

import gettext
from pathlib import Path

ENGLISH = "en"
LANGUAGES = {ENGLISH: "English", "fr": "Français", "es": "Español", "pt": "Português", "ru": "Русский"}
LOCALES = Path(__file__).with_name("locales")
DOMAIN = "tbreader"  # the name of each language's .po and .mo file

_language = ENGLISH
_catalogue = gettext.NullTranslations()


def use_language(code: str) -> None:
    """Chooses one of LANGUAGES for every later sentence. Raises OSError if its catalogue is missing."""
    global _language, _catalogue
    _catalogue = gettext.NullTranslations() if code == ENGLISH else _read_catalogue(code)
    _language = code


def _read_catalogue(code: str) -> gettext.GNUTranslations:
    with (LOCALES / code / "LC_MESSAGES" / f"{DOMAIN}.mo").open("rb") as file:
        return gettext.GNUTranslations(file)


def chosen_language() -> str:
    """Its code in LANGUAGES."""
    return _language


def with_translation_notice(text: str) -> str:
    """A document's small print, to which any language but English adds who translated it."""
    if _language == ENGLISH:
        return text
    notice = tr("This translation was made by a model, and no clinician has checked it.")
    return f"{text} {notice}"


def tr(text: str) -> str:
    """A literal English sentence in the chosen language. Call it when showing, never at import."""
    return _catalogue.gettext(text)


def trn(singular: str, plural: str, count: int) -> str:
    """The form of a sentence that suits `count` in the chosen language."""
    return _catalogue.ngettext(singular, plural, count)


def mark(text: str) -> str:
    """Marks a constant for the catalogues. Pass it through `tr` where it is shown."""
    return text
