import openpyxl
import pytest

from tbreader.common.errors import InputError
from tbreader.common.spreadsheet import table_file
from tbreader.research.labels.index import labelled_films, read_index
from tbreader.research.labels.outlines import read_findings


@pytest.mark.parametrize(
    "text",
    [
        "file,tb,age\na.png,1,4.5\nb.png,0,\n",
        "\ufeffFile;TB;Age\r\na.png;Yes;4,5\r\n;;\r\nb.png;NO;\r\n",
        "Results, March\n\n FILE \ttb\tage\na.png\tpositive\t4.5\n\nb.png\tFALSE\tn/a",
        'sep=,\n"file", "tb", "age",\r"a.png", "1.0", "4,5",\rb.png,0',
        'file,tb,age,note\na.png,MTB DETECTED,54 months,"two\nlines, here"\nb.png,MTB not detected,,5" film',
    ],
)
def test_spreadsheet_forms_read_alike(text, tmp_path):
    (tmp_path / "t.csv").write_bytes(text.encode())
    cases = read_index(tmp_path / "t.csv")
    assert [(c.path, c.tb, c.age) for c in cases] == [
        (tmp_path / "a.png", True, 4.5),
        (tmp_path / "b.png", False, None),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"file,tb\na,maybe", "line 2: tb is 'maybe'"),
        (b"file,result\na,1", "no header line"),
        (b"file,tb\na,1\na,0", "line 3: a is listed twice"),
        (b"file,tb\na,1,0", "more cells"),
        (b"file,tb,TB\na,1,0", "two columns"),
        (b"file,tb,age\na,1,old", "line 2: age is 'old'"),
        (b"\x89PNG\0\0\0", "not a table"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b'file,tb\na,1\n"b,0\nc,1', "line 3: a quote"),
        (b'file,tb,note\na,1,"one\nb,0,two\nc,1,"three"', "line 2: a quote"),
        (b'file,tb,note\na,1,"one\nb,0,two\nc,1,5"', "line 2: a quote"),
        (b'file,tb,note\na,1,\nb,0,"last', "line 3: a quote"),
        (b'"file,tb\na,1', "line 1: a quote"),
        pytest.param(b'file,tb\n"' + b"a,1\n" * 50_000, "line 2: a quote", id="long quote"),
        (b"file,tb\n", "no films"),
    ],
)
def test_ambiguous_tables_name_the_cause(content, cause, tmp_path):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_index(tmp_path / "t.csv")


def test_a_workbook_reads_like_its_csv(tmp_path):
    rows = [
        ["Results, March"],
        [],
        ["File", "TB", "Patient"],
        ["é.png", "trace", 7],
        ["b.png", "invalid", "007"],
    ]
    for name in ("t.xlsx", "t.csv"):
        (tmp_path / name).write_bytes(table_file(tmp_path / name, rows))
        cases = [(case.path.name, case.tb, case.patient) for case in read_index(tmp_path / name)]
        assert cases == [("é.png", True, "7"), ("b.png", None, "007")]


def test_a_workbook_with_a_far_away_cell_is_refused_before_it_fills_the_memory(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["XFD3000"] = "file"
    workbook.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="over the limit"):
        read_index(tmp_path / "t.xlsx")


def test_text_in_any_script_and_a_total_below(tmp_path):
    (tmp_path / "t.csv").write_text("file,tb\nFubu 👨‍🎨 ✅.png,1\nTotal,1", "utf-8")
    assert [case.path.name for case in read_index(tmp_path / "t.csv")] == ["Fubu 👨‍🎨 ✅.png"]


def test_nlm_folders_are_labelled_by_name_without_their_masks(tmp_path):
    for name in (
        "CXR_png/A_0.png",
        "CXR_png/B_1.png",
        "ManualMask/leftMask/A_0.png",
        "ClinicalReadings/A_0.txt",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert [(case.path.name, case.tb) for case in labelled_films(tmp_path)] == [
        ("A_0.png", False),
        ("B_1.png", True),
    ]


def test_a_bad_findings_line_is_named(tmp_path):
    (tmp_path / "f.jsonl").write_text('\n{"file": "a"}')
    with pytest.raises(InputError, match="line 2"):
        read_findings(tmp_path / "f.jsonl")
