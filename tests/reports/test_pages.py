import unicodedata
from datetime import date

import numpy as np
import pytest
from msgspec.structs import replace
from pypdf import PdfReader
from PySide6.QtGui import QFontDatabase

from tbreader.films.film import Film, Identity
from tbreader.register.reads import Label, Read
from tbreader.register.records import Details, Tick
from tbreader.reports import words
from tbreader.reports.display import display_picture
from tbreader.reports.findings import drawn_marks
from tbreader.reports.given import given
from tbreader.reports.lines import read_lines
from tbreader.reports.pdf import report_pages
from tbreader.reports.slip import slip_pages

SCRIPTS = QFontDatabase.WritingSystem


@pytest.fixture
def printed(tmp_path):
    def print_out(pages):
        pages.save(tmp_path / "out.pdf")
        read = PdfReader(tmp_path / "out.pdf").pages
        return " ".join(" ".join(page.extract_text() for page in read).split()), read

    return print_out


def test_a_finding_in_words(troubled):
    cavity, nodule, _ = troubled.findings
    assert words.finding_words(cavity) == "Cavity, right upper zone, 24 mm, wall 4 mm"
    assert words.finding_words(nodule, estimated=True) == "Nodule, left lower zone, about 11 mm"


def test_an_infants_age_is_in_months():
    assert [words.age_words(age) for age in (0.5, 1.5, 14.9)] == ["age 6 months", "age 18 months", "age 14"]


def test_a_birth_year_gives_the_age_on_the_films_day():
    assert given(Identity(taken=date(2020, 6, 1)), "2008").age == 11
    assert given(Identity(taken=date(2005, 6, 1)), "2008").age_unreadable


def test_what_is_drawn_follows_the_readers_corrections(make_report, troubled, signed_read):
    second = replace(signed_read, reader="Dr Other", opinions=signed_read.opinions[:1])
    marks = drawn_marks(make_report(troubled, reads=(signed_read, second)))
    assert [(marked.tag, marked.finding.kind, len(marked.readers)) for marked in marks] == [
        ("1", "cavity", 2),
        ("2", "effusion", 1),
        ("M3", "opacity", 0),
    ]


def test_a_readers_tb_outranks_the_model_and_is_told_from_it(
    make_report, troubled, signed_read, chest, printed
):
    text, pages = printed(report_pages(make_report(troubled, reads=(signed_read,)), Film(chest), None))
    assert "Abnormal" in text and "No signs" not in text
    readers, models = text.split("Read by Dr Sample: TB")[1].split("The model's result")
    for expected in ("[1] Cavity", "[2] Effusion", "Active TB", "Sputum today", "Compare with last year"):
        assert expected in readers
    assert readers.index("Signed by Dr Sample on 7 May 2024") < readers.index("Seen once more")
    assert "Nodule" not in readers and "Effusion" not in models
    assert "11 mm · rejected by Dr Sample" in models and "[M3] Opacity" in models
    for expected in ("is blurred", "AP film", "put right: inverted"):
        assert expected in text
    assert sum(len(page.images) for page in pages) == 1


def test_a_drafted_finding_is_printed_once_beside_the_readers_own_words(make_report, troubled, signed_read):
    drafted = words.finding_words(troubled.findings[0])
    read = replace(signed_read, findings_text=f"{drafted}.\nThe hila are bulky.")
    text = " ".join(line.text for line in read_lines(read, make_report(troubled, reads=(read,))))
    assert text.count(drafted) == 1 and "Findings: The hila are bulky." in text


def test_a_long_note_is_printed_whole_and_every_page_names_the_patient(make_report, clear, chest, printed):
    note = " ".join(f"word{number}" for number in range(3000))
    report = make_report(clear, reads=(Read("Dr Sample", Label.NORMAL, note),))
    text, pages = printed(report_pages(report, Film(chest), None))
    assert len(pages) > 2 and set(note.split()) <= set(text.split())
    assert all("Example, Ada" in " ".join(page.extract_text().split()) for page in pages)
    assert [len(page.images) for page in pages] == [0] * (len(pages) - 1) + [1]


def test_a_hidden_identity_is_nowhere_in_the_pdf(make_report, clear, chest, printed):
    read = Read("Dr Sample", Label.NORMAL, "ADA (003) is well, says Otherson")
    report = make_report(clear, reads=(read,), typed=Details(name="Bo Otherson"))
    text, pages = printed(report_pages(report.without_identity(), Film(chest), None))
    assert not [
        secret for secret in ("ada", "example", "otherson", "003", "may 2024") if secret in text.lower()
    ]
    assert "is well" in text and not pages[0].images


def test_a_name_that_conflicts_with_the_header_is_warned_about(make_report, clear, printed):
    report = make_report(clear, typed=Details(name="Bo Otherson"))
    text, _ = printed(report_pages(report, None, None))
    assert "Check whose film this is" in text and "No signs" not in text
    slip, _ = printed(slip_pages(report, ""))
    assert "Check whose film this is" in slip and "Example" not in slip


def test_the_slip_is_the_same_whatever_calls_for_the_test(make_report, clear, printed):
    reports = [make_report(clear, ticks=frozenset({tick})) for tick in (Tick.HIV, Tick.COUGH)]
    reports.append(make_report(replace(clear, score=99.0)))
    (text,) = {printed(slip_pages(report, "<i>Hill</i> Clinic"))[0] for report in reports}
    for expected in ("<i>Hill</i> Clinic", "Example, Ada", "003", "7 May 2024", "Send sputum"):
        assert expected in text
    assert "HIV" not in text


@pytest.mark.parametrize(
    ("name", "script"),
    [
        ("Образцова", SCRIPTS.Cyrillic),
        ("مثال", SCRIPTS.Arabic),
        ("कमल", SCRIPTS.Devanagari),
        ("李试例", SCRIPTS.SimplifiedChinese),
    ],
)
def test_names_in_other_scripts_are_printed(name, script, make_report, clear, printed):
    if not QFontDatabase.families(script):
        pytest.skip("no font for this script is installed")
    report = make_report(clear, Identity(name))
    for pages in (slip_pages(report, ""), report_pages(report, None, None)):
        assert set(name) <= set(unicodedata.normalize("NFKC", printed(pages)[0]))


def test_a_mirrored_film_is_shown_the_right_way_round_with_its_overlay():
    pixels = np.tile(np.linspace(0, 200, 400).astype(np.uint8), (400, 1))
    overlay = np.zeros(pixels.shape, bool)
    overlay[:20, :20] = True
    shown = display_picture(Film(pixels, window=(0, 255), mirrored=True, overlay=overlay), None)
    assert shown.pixels[500, 0] > 0.7 and shown.pixels[500, -1] < 0.1
    assert shown.pixels[10, -10] == 1
    assert shown.from_file(np.array([[0.0, 0.0]]))[0, 0] > shown.width - 5
