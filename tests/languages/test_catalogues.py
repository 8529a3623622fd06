"""The catalogues against the source, which is read here without Babel's extractor."""

import ast
import gettext
import re
import runpy
import shutil
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from tbreader.common import language
from tbreader.common.language import ENGLISH, LANGUAGES, LOCALES, tr, trn, use_language

ROOT = Path(__file__).parents[2]
TRANSLATED = [code for code in LANGUAGES if code != ENGLISH]
UPDATE = "Run packaging/update_translations.py."
each_language = pytest.mark.parametrize("code", TRANSLATED)


@cache
def modules():
    paths = sorted((ROOT / "tbreader").rglob("*.py"))
    return {path.relative_to(ROOT).as_posix(): ast.parse(path.read_text(encoding="utf-8")) for path in paths}


def calls(node, *names):
    return [call for call in ast.walk(node) if is_call(call, *names)]


def is_call(node, *names):
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in names


def texts_of(call):
    return call.args[:2] if call.func.id == "trn" else call.args[:1]


@cache
def source_sentences():
    sentences = set()
    for module in modules().values():
        for call in calls(module, "tr", "trn", "mark"):
            texts = [text.value for text in texts_of(call) if isinstance(text, ast.Constant)]
            if texts:
                sentences.add(texts[0] if len(texts) == 1 else tuple(texts))
    return sentences


@cache
def catalogue(code):
    with (LOCALES / code / "LC_MESSAGES" / "tbreader.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


def messages(code):
    return [message for message in catalogue(code) if message.id]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def placeholders(text):
    """A translation may drop the thousands' comma, which its readers would take for a decimal point."""
    fields = Formatter().parse(text)
    return {(name, spec.replace(",", ""), how) for _, name, spec, how in fields if name is not None}


def run_at_import(node):
    """The `tr` calls under a node, except those in the body of a function."""
    if is_call(node, "tr", "trn"):
        yield node
    deferred = []
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        deferred = node.body if isinstance(node.body, list) else [node.body]
    for child in ast.iter_child_nodes(node):
        if child not in deferred:
            yield from run_at_import(child)


def cannot_be_extracted(call):
    """Only `tr` may take anything but a literal: the name of a text that `mark` has marked."""
    named = (ast.Name, ast.Attribute, ast.Subscript) if call.func.id == "tr" else ()
    return not all(isinstance(text, (ast.Constant, *named)) for text in texts_of(call))


@each_language
def test_the_catalogue_holds_every_sentence_and_no_other(code):
    held = {message.id for message in messages(code)}
    assert source_sentences() - held == set(), f"Missing. {UPDATE}"
    assert held - source_sentences() == set() and not catalogue(code).obsolete, f"Obsolete. {UPDATE}"


@each_language
def test_no_translation_is_empty_or_fuzzy(code):
    unfinished = [
        message.id
        for message in messages(code)
        if message.fuzzy or not all(form.strip() for form in forms(message.string))
    ]
    assert unfinished == []


@each_language
def test_translations_keep_placeholders_commands_and_menu_keys(code):
    for message in messages(code):
        english = forms(message.id)[-1]
        for form in filter(None, forms(message.string)):
            assert placeholders(form) == placeholders(english), form
            assert re.findall("`.*?`|&", form) == re.findall("`.*?`|&", english), form


@each_language
def test_each_menu_has_its_own_key(code):
    keys = [key.lower() for message in messages(code) for key in re.findall("&(.)", forms(message.string)[0])]
    assert keys and len(keys) == len(set(keys))


@each_language
def test_plurals_have_each_of_the_languages_forms(code):
    count = catalogue(code).num_plurals
    form_of = gettext.c2py(catalogue(code).plural_expr)
    assert max(form_of(number) for number in range(200)) < count
    assert {len(message.string) for message in messages(code) if message.pluralizable} == {count}


@each_language
def test_the_compiled_catalogue_is_fresh(code):
    with (LOCALES / code / "LC_MESSAGES" / "tbreader.mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    for message in messages(code):
        if message.pluralizable:
            found = [compiled.ngettext(*message.id, count) for count in range(30)]
            assert found == [message.string[compiled.plural(count)] for count in range(30)], UPDATE
        else:
            assert compiled.gettext(message.id) == message.string, UPDATE


def test_nothing_is_translated_at_import():
    assert [f"{name}:{call.lineno}" for name, tree in modules().items() for call in run_at_import(tree)] == []


def test_no_sentence_is_built_before_it_is_translated():
    built = [
        f"{name}:{call.lineno}"
        for name, tree in modules().items()
        for call in calls(tree, "tr", "trn", "mark")
        if cannot_be_extracted(call)
    ]
    assert built == []


def test_no_sentence_stands_inside_an_f_string():
    """Babel does not see it there on Python 3.11."""
    hidden = [
        f"{name}:{call.lineno}"
        for name, tree in modules().items()
        for node in ast.walk(tree)
        if isinstance(node, ast.JoinedStr)
        for call in calls(node, "tr", "trn", "mark")
        if isinstance(call.args[0], ast.Constant)
    ]
    assert hidden == []


@pytest.mark.parametrize("source", ['A = tr("a")', 'class A:\n b = tr("a")', 'def a(b=tr("a")): pass'])
def test_a_translation_at_import_is_noticed(source):
    assert list(run_at_import(ast.parse(source)))


@pytest.mark.parametrize("source", ['tr(f"{a}")', 'tr("a" + b)', 'tr("{a}".format(a=1))', "mark(a)"])
def test_a_built_sentence_is_noticed(source):
    assert cannot_be_extracted(ast.parse(source, mode="eval").body)


@pytest.mark.parametrize(("count", "word"), [(1, "файл."), (3, "файла."), (11, "файлов."), (21, "файл.")])
def test_russian_counts_take_their_own_form(count, word):
    use_language("ru")
    sentence = trn("{count} file could not be opened.", "{count} files could not be opened.", count)
    assert sentence.endswith(f" {word}")


def test_a_missing_catalogue_is_an_error_and_changes_nothing(monkeypatch, tmp_path):
    use_language("es")
    monkeypatch.setattr(language, "LOCALES", tmp_path)
    with pytest.raises(FileNotFoundError, match=r"tbreader\.mo"):
        use_language("fr")
    assert (language.chosen_language(), tr("Cough")) == ("es", "Tos")


def test_the_script_asks_for_new_sentences_and_takes_their_translations(monkeypatch, tmp_path):
    script = runpy.run_path(str(ROOT / "packaging" / "update_translations.py"))
    locales = shutil.copytree(LOCALES, tmp_path / "locales")
    (tmp_path / "sample.py").write_text('tr("Cough")\nmark("Made up")\ntrn("{n} gnu", "{n} gnus", n)\n')
    sentences = script["source_sentences"](tmp_path)
    missing = script["update"](sentences, {}, locales)
    assert set(missing) == {"Made up", "{n} gnu"} and missing["{n} gnu"]["ru"] == ["", "", ""]

    given = {"Made up": {"fr": "Inventé"}, "{n} gnu": {"fr": ["{n} gnou", "{n} gnous"]}}
    still_missing = script["update"](sentences, given, locales)
    assert set(still_missing["Made up"]) == set(still_missing["{n} gnu"]) == set(TRANSLATED) - {"fr"}
    monkeypatch.setattr(language, "LOCALES", locales)
    use_language("fr")
    assert (tr("Cough"), tr("Made up"), trn("{n} gnu", "{n} gnus", 2)) == ("Toux", "Inventé", "{n} gnous")
    assert tr("Fever") == "Fever"  # no longer in the source
