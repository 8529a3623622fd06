import json
from uuid import UUID

import pytest
from registering import arrive, read
from writing import write_dicom

from tbreader.cli.main import main
from tbreader.register.reads import Label
from tbreader.register.register import Register

KEYS = {"person", "name", "patient_id", "age", "taken", "score", "verdict", "reads", "test", "next_step"}


@pytest.fixture
def run(capsys):
    def run_register(*words):
        status = main(["register", *map(str, words)])
        return status, *capsys.readouterr()

    return run_register


def listed(run):
    status, out, _ = run("list", "--json")
    assert status == 0
    return [json.loads(line) for line in out.splitlines()]


def test_add_scores_once_and_list_gives_a_line_a_film(run, chest, tmp_path):
    who = {"PatientName": "Test^Ada", "PatientID": "007", "PatientBirthDate": "19800102"}
    write_dicom(tmp_path / "a.dcm", chest, StudyDate="20260301", **who)
    (tmp_path / "b.dcm").write_text("not a film")
    status, out, errors = run("add", tmp_path)
    assert (status, "Test, Ada" in out, "b.dcm" in errors) == (1, True, True)
    ada, junk = before = listed(run)
    assert ada.keys() == KEYS and UUID(ada["person"]) != UUID(junk["person"])
    assert (ada["patient_id"], ada["age"], ada["taken"], ada["test"]) == ("007", 46, "2026-03-01", None)
    assert (ada["verdict"], ada["next_step"], junk["verdict"]) == ("abnormal", "test", "cannot read")
    assert run("add", tmp_path / "a.dcm")[0] == 0 and listed(run) == before
    assert json.loads(run("summary", "--json")[1])["screened"] == 1  # the stray file is nobody


def test_a_wrong_call_stores_nothing(run, tmp_path, data_folder):
    assert run("add", tmp_path / "mistyped")[0] == run("add", tmp_path)[0] == 2
    assert run("import", tmp_path / "absent")[0] == 2
    assert listed(run) == [] and not data_folder.exists()


def test_a_mistyped_name_replaces_no_other_kind_of_file(run, tmp_path):
    sheet, pack = tmp_path / "lab.csv", tmp_path / "pack"
    sheet.write_text("Patient ID;Result")
    assert [run("export", path)[0] for path in (sheet, pack, pack)] == [2, 0, 0]
    for option in ("--pdf", "--xlsx"):
        with pytest.raises(SystemExit):
            run("summary", option, sheet)
    assert sheet.read_text() == "Patient ID;Result"


def test_an_encrypted_pack_carries_every_read(run, tmp_path, monkeypatch):
    register, pack, secret = Register(), tmp_path / "pack", tmp_path / "secret"
    case = arrive(register, "Test^Ada")
    read(register, case, "anna", label=Label.TB, note="apex")
    read(register, case, "boris", label=Label.NORMAL)
    here = listed(run)
    assert here[0]["reads"] == [
        {"reader": "anna", "label": "tb", "note": "apex"},
        {"reader": "boris", "label": "normal", "note": ""},
    ]
    secret.write_bytes(b"two words\r\n")
    assert run("export", pack, "--passphrase-file", secret)[0] == 0
    monkeypatch.setenv("TBREADER_DATA", str(tmp_path / "other"))
    assert run("import", pack)[0] == 2
    secret.write_bytes(b"two words")
    assert run("import", pack, "--passphrase-file", secret)[0] == 0
    assert listed(run) == here


def test_a_damaged_register_lists_nothing_until_it_is_restored(run):
    register = Register()
    arrive(register, "Test^Ada")
    register.store.path.write_bytes(b"damaged " * 100)
    status, out, errors = run("list", "--json")
    assert (status, out, "damaged" in errors) == (2, "", True)
    assert (run("restore")[0], run("restore", "none")[0]) == (2, 0)
    assert [film["name"] for film in listed(run)] == ["Test, Ada"]
