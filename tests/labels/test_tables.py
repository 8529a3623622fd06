import pytest

from tbreader.common.errors import InputError
from tbreader.research.labels.index import labelled_films, read_index
from tbreader.research.labels.outlines import read_findings


@pytest.mark.parametrize(
    "text",
    [
        "file,tb,age\na.png,1,4.5\nb.png,0,\n",
        "\ufeffFile;TB;Age\r\na.png;Yes;4,5\r\n;;\r\nb.png;NO;\r\n",
        "Results, March\n\n FILE \ttb\tage\na.png\tpositive\t4.5\n\nb.png\tFALSE\tn/a",
        'sep=,\n"file", "tb", "age",\r"a.png", "1.0", "4,5",\rb.png,0',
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
        (b"file,tb\n\xe9,1", "UTF-8"),
        (b"file,tb\n", "no films"),
    ],
)
def test_ambiguous_tables_name_the_cause(content, cause, tmp_path):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_index(tmp_path / "t.csv")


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
