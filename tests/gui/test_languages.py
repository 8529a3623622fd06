"""Russian has its own letters, so a Latin word on screen or on paper has missed the catalogue."""

import re

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QAbstractListModel, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QTabBar, QTabWidget, QWidget
from writing import write_dicom

from tbreader.app.preferences import save_preferences
from tbreader.cli.main import main
from tbreader.common.language import ENGLISH, LANGUAGES, tr, use_language
from tbreader.gui.clinic.care_dialogs import ReferralDialog, ResultDialog, TreatmentDialog
from tbreader.gui.clinic.network_dialog import NetworkDialog
from tbreader.gui.clinic.register_dialogs import ExportDialog
from tbreader.gui.programme.adapt_dialog import AdaptDialog
from tbreader.gui.programme.lab_dialog import LabSheetDialog
from tbreader.gui.teach.workspace import TABS
from tbreader.gui.window import MODES

SMALL_SCREEN = (1366, 700)
TEXT_PROPERTIES = ("text", "title", "toolTip", "placeholderText", "plainText", "windowTitle", "suffix")
NOTICE = "This translation was made by a model, and no clinician has checked it."
NAME = "Образцова Проба"
ENGLISH_WORD = re.compile(r"\b[A-Z]?[a-z]{2,}\b")
# Names of products, methods, keys, columns, profiles and rules, and the Language menu's own words.
UNTRANSLATED = re.compile(
    r"tbreader|Xpert|Ultra|Truenat|Excel|Shen|Hogeweg|Timika|mean shift|snakes|pydicom-data"
    r"|Ctrl|Shift|Alt|Enter|Return|Esc|Del|Backspace|Up|Down|\(tb\)|\(abnormal\)"
    r"|^site \d|(?<=рофиль )default|^default$|«[a-z]+»|\w+\.dcm"
    rf"|\(Language\)|{'|'.join(LANGUAGES.values())}"
)


@pytest.fixture
def film(chest, tmp_path):
    path = tmp_path / "1.dcm"
    header = {"SpecificCharacterSet": "ISO_IR 192", "PatientID": "77", "PatientBirthDate": "19800101"}
    write_dicom(path, chest, PatientName=NAME, PatientSex="F", StudyDate="20260101", **header)
    return path


@pytest.fixture
def painted(monkeypatch):
    """Gathers the texts that widgets draw for themselves."""
    texts = []
    draw_text = QPainter.drawText

    def spy(painter, *arguments):
        texts.extend(argument for argument in arguments if isinstance(argument, str))
        return draw_text(painter, *arguments)

    monkeypatch.setattr(QPainter, "drawText", spy)
    return texts


def model_texts(model):
    for column in range(1 if isinstance(model, QAbstractListModel) else model.columnCount()):
        yield model.headerData(column, Qt.Orientation.Horizontal)
        yield from (model.index(row, column).data() for row in range(model.rowCount()))


def texts_of(root):
    root.grab()
    for widget in [root, *root.findChildren(QWidget)]:
        for holder in [widget, *widget.actions()]:
            yield from (holder.property(name) for name in TEXT_PROPERTIES)
        if isinstance(widget, QTabBar):
            yield from (widget.tabText(index) for index in range(widget.count()))
        if isinstance(widget, QComboBox):
            yield from (widget.itemText(index) for index in range(widget.count()))
        if isinstance(widget, QAbstractItemView) and widget.model():
            yield from model_texts(widget.model())


def english_in(texts):
    texts = {text for text in texts if isinstance(text, str)}
    assert any(re.search("[а-я]", text) for text in texts)  # noqa: RUF001
    return sorted(text for text in texts if ENGLISH_WORD.search(UNTRANSLATED.sub("", text)))


def visit_each_page(window, settle):
    """Yields while each page is on screen."""
    yield
    if window.mode == "review":
        tabs = window.workspace.findChild(QTabWidget)
        for index in range(tabs.count()):
            tabs.setCurrentIndex(index)
            settle(window)
            yield
    if window.mode == "teach":
        for page in TABS:
            window.workspace.turn_to(page)
            settle(window)
            yield


def pdf_lines(path):
    return [line for page in PdfReader(path).pages for line in page.extract_text().splitlines()]


@pytest.mark.parametrize("mode", MODES)
def test_a_workspace_shows_no_english(open_window, film, painted, mode):
    save_preferences(language="ru")
    broken = film.with_name("2.dcm")
    broken.write_text("not a film")
    window = open_window(mode) if mode == "month" else open_window(mode, film, broken)
    texts = [text for _ in visit_each_page(window, open_window.settle) for text in texts_of(window)]
    assert window.mode == mode and english_in(texts + painted) == []


def test_the_dialogs_show_no_english(open_window):
    save_preferences(language="ru")
    window = open_window()
    dialogs = [ExportDialog(window)]
    dialogs += [kind(window, NAME) for kind in (ResultDialog, TreatmentDialog, ReferralDialog)]
    dialogs += [kind(window, window.state) for kind in (NetworkDialog, AdaptDialog, LabSheetDialog)]
    open_window.settle(window)
    assert english_in(text for dialog in dialogs for text in texts_of(dialog)) == []


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_workspace_fits_a_small_screen(open_window, code):
    save_preferences(language=code)
    window = open_window()
    for mode in MODES:
        window.switch(mode)
        size = window.minimumSizeHint()
        assert size.width() <= SMALL_SCREEN[0] and size.height() <= SMALL_SCREEN[1], mode


@pytest.mark.parametrize("code", [ENGLISH, "ru"])
def test_only_a_translated_report_or_slip_says_who_translated_it(open_window, film, code):
    report, slip = film.with_name("report.pdf"), film.with_name("slip.pdf")
    assert main(["report", str(film), "--language", code, "--pdf", str(report), "--slip", str(slip)]) == 0
    use_language(code)
    for path in (report, slip):
        text = " ".join(" ".join(pdf_lines(path)).split())
        assert NAME in text and (tr(NOTICE) in text) == (code != ENGLISH)
        assert code == ENGLISH or english_in([text]) == []
