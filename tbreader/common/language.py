"""The language that sentences are shown in."""

import gettext

_catalogue = gettext.NullTranslations()


def tr(text: str) -> str:
    """A literal English sentence in the chosen language. Call it when showing, never at import."""
    return _catalogue.gettext(text)


def trn(singular: str, plural: str, count: int) -> str:
    """The form of a sentence that suits `count` in the chosen language."""
    return _catalogue.ngettext(singular, plural, count)


def mark(text: str) -> str:
    """Marks a constant for the catalogues. Pass it through `tr` where it is shown."""
    return text
