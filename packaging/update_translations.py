"""Brings the catalogues into step with the source, and compiles them.

It prints whatever is untranslated as JSON. Fill that in and pass it back, or edit the .po files and run
it again. See docs/languages.md.
"""

import argparse
import json
import sys
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from tbreader.common.language import DOMAIN, ENGLISH, LANGUAGES, LOCALES

SOURCE = Path(__file__).resolve().parents[1] / "tbreader"
KEYWORDS = {"tr": None, "mark": None, "trn": (1, 2)}
HEADER = "# tbreader in {language}. Model-translated, and not checked by a clinician."

# English -> language -> the sentence, or a list of its plural forms.
Wordings = dict[str, dict[str, str | list[str]]]


def source_sentences(source: Path) -> Catalog:
    """Every sentence that the source marks, with the files that it is in."""
    sentences = Catalog()
    for file, _line, text, _comments, _context in extract_from_dir(source, keywords=KEYWORDS):
        sentences.add(text, locations=[(file, None)])
    return sentences


def update(sentences: Catalog, given: Wordings, locales: Path) -> Wordings:
    """Writes each language's .po and .mo, with the `given` wordings. Returns blanks for what is missing."""
    missing: Wordings = {}
    for language in LANGUAGES:
        if language == ENGLISH:
            continue
        path = locales / language / "LC_MESSAGES" / f"{DOMAIN}.po"
        catalogue = _read(path) if path.exists() else _new_catalogue(language)
        catalogue.update(sentences, no_fuzzy_matching=True, update_creation_date=False)
        for message in catalogue:
            if not message.id:  # the header
                continue
            english = message.id[0] if message.pluralizable else message.id
            if wording := given.get(english, {}).get(language):
                message.string = wording
                message.flags.discard("fuzzy")
            if not _is_translated(message, catalogue.num_plurals):
                blank = [""] * catalogue.num_plurals if message.pluralizable else ""
                missing.setdefault(english, {})[language] = blank
        _write(catalogue, path)
    return missing


def _is_translated(message: Message, plural_forms: int) -> bool:
    if message.fuzzy or not message.string:
        return False
    return not message.pluralizable or (len(message.string) == plural_forms and all(message.string))


def _new_catalogue(language: str) -> Catalog:
    catalogue = Catalog(
        language,
        project=DOMAIN,
        version="all",
        msgid_bugs_address="none",
        last_translator="none (model-translated)",
        language_team="none",
        fuzzy=False,
    )
    catalogue.header_comment = HEADER.format(language=catalogue.locale.english_name)
    catalogue.revision_date = catalogue.creation_date
    return catalogue


def _read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def _write(catalogue: Catalog, path: Path) -> None:
    for message in catalogue:
        message.flags.discard("python-format")  # Babel takes "{now}% of" for a printf format
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True)
    with path.with_suffix(".mo").open("wb") as file:
        write_mo(file, catalogue)


def main() -> int:
    """Exits with 1 while anything is untranslated."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filled", nargs="?", type=Path, help="what an earlier run printed, filled in")
    filled = parser.parse_args().filled
    given = json.loads(filled.read_text(encoding="utf-8")) if filled else {}
    missing = update(source_sentences(SOURCE), given, LOCALES)
    print(json.dumps(missing, ensure_ascii=False, indent=2))
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
