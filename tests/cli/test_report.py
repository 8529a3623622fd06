import subprocess
import sys

import pytest
from msgspec.structs import replace
from pydicom import dcmread, uid
from pypdf import PdfReader
from writing import write_dicom

import tbreader
from tbreader.cli.main import main
from tbreader.engine.assessment import Assessment
from tbreader.register.reads import Label
from tbreader.register.records import Source
from tbreader.register.register import Register

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture
def report(tmp_path):
    def run(film, *options):
        status = main(["report", str(film), "--pdf", str(tmp_path / "r.pdf"), *map(str, options)])
        (page,) = PdfReader(tmp_path / "r.pdf").pages
        return status, " ".join(page.extract_text().split()), page

    return run


@pytest.fixture
def film(chest, tmp_path):
    header = {"PatientName": "Example^Ada", "PatientID": "003", "PatientAge": "040Y", "StudyDate": "20240506"}
    return write_dicom(tmp_path / "film.dcm", chest, **header)


@pytest.fixture
def registered(film):
    """The register, and the film's ID in it. An earlier profile left the film unflagged."""
    register = Register(author="Dr Sample")
    film_id = register.films.add(film, Source.TRIAGE).film.id
    register.films.record_assessment(film_id, Assessment("0123abcd", "earlier", 77.0, 12.5))
    return register, film_id


def test_it_has_the_identity_answer_film_and_model(png, plain, report, data_folder):
    status, text, page = report(png, "--name", "<b>A & B</b>")
    assert status == 0 and len(page.images) == 1 and not data_folder.exists()
    for expected in ("<b>A & B</b>", "Abnormal", plain["score"], plain["threshold"], plain["model"]):
        assert str(expected) in text


def test_a_negative_states_its_limits(film, flags_nothing, report):
    text = report(film)[1]
    assert "No signs of TB seen" in text and "Other diseases were not checked" in text and "HIV" in text


def test_identity_can_be_left_out(png, report):
    _, text, page = report(png, "--name", "Secret", "--hide-identity")
    assert "Secret" not in text and png.name not in text
    assert max(page.images[0].image.getpixel((8, 8))) < 5


def test_an_unreadable_film_says_so(report, tmp_path):
    status, text, _ = report(tmp_path / "gone.png")
    assert status == 1 and "Cannot read" in text and "not found" in text


def test_what_was_said_stands_unless_a_profile_is_named(film, registered, report):
    text = report(film)[1]
    assert "No signs of TB" in text and "12.5" in text and "profile earlier" in text
    assert "Abnormal" in report(film, "--profile", "default")[1]


def test_a_typed_age_counts_also_for_the_film_in_other_bytes(film, registered, report, tmp_path):
    register, film_id = registered
    register.people.set_details(film_id, age=4)
    resent = dcmread(film)
    resent.file_meta.TransferSyntaxUID = uid.ImplicitVRLittleEndian
    resent.save_as(tmp_path / "resent.dcm")
    for text in (report(film)[1], report(tmp_path / "resent.dcm")[1], report(film, "--age", 40)[1]):
        assert "age 4 " in text and "under 15" in text and "No signs" not in text


def test_a_read_reaches_the_pdf_and_the_sr(film, registered, report, tmp_path):
    register, film_id = registered
    before = register.film(film_id).film.read_by("Dr Sample")
    register.reads.save(film_id, before, replace(before, label=Label.TB, note="Faint apical shadow"))
    text = report(film, "--dicom", tmp_path / "out")[1]
    (document,) = (tmp_path / "out").glob("SR.*")
    for said in (text, document.read_bytes().decode(errors="replace")):
        assert "Read by Dr Sample: TB" in said and "Faint apical shadow" in said
        assert "Abnormal" in said and "No signs" not in said


def test_an_unreadable_register_clears_nobody_and_says_why(film, flags_nothing, report, capsys):
    Register().store.path.write_bytes(b"not a database" * 100)
    status, text, _ = report(film)
    assert status == 0 and "No signs" not in text
    assert "register" in text and "register" in capsys.readouterr().err


def test_a_name_that_is_not_the_headers_is_warned_about(film, report, capsys):
    assert "Check whose film" not in report(film, "--name", "ada example")[1]
    assert "Check whose film" in report(film, "--name", "Bo Otherson")[1]
    assert capsys.readouterr().err.count("Check whose film") == 1


def test_the_slip_needs_no_other_output(film, tmp_path):
    assert main(["report", str(film), "--slip", str(tmp_path / "slip.pdf")]) == 0
    assert "sputum" in PdfReader(tmp_path / "slip.pdf").pages[0].extract_text()


def test_results_join_the_study_and_are_never_scored(film, tmp_path):
    assert main(["report", str(film), "--dicom", str(tmp_path / "out")]) == 0
    results = sorted((tmp_path / "out").iterdir())
    capture, document = map(dcmread, results)
    assert capture.StudyInstanceUID == document.StudyInstanceUID == dcmread(film).StudyInstanceUID
    items = {item.ConceptNameCodeSequence[0].CodeMeaning: item for item in document.ContentSequence}
    expected = tbreader.score_file(film)
    assert items["TB score"].MeasuredValueSequence[0].NumericValue == expected["score"]
    assert items["Algorithm Version"].TextValue == expected["model"]
    assert all("tbreader result" in result["reason"] for result in tbreader.score(results))


def test_a_png_has_no_study_to_join(png, tmp_path, capsys):
    assert main(["report", str(png), "--dicom", str(tmp_path)]) == 2
    assert "need a DICOM film" in capsys.readouterr().err


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_run_writes_the_same_objects_and_quotes_no_header_value(chest, tmp_path):
    header = {"PatientName": "Secret", "PatientID": "Secret" * 20, "SeriesInstanceUID": "Secret"}
    film = write_dicom(tmp_path / "x.dcm", chest, **header)
    command = [sys.executable, "-m", "tbreader", "report", film, "--dicom", tmp_path / "out"]
    for _ in range(2):
        done = subprocess.run(command, capture_output=True)
        assert done.returncode == 0 and b"Secret" not in done.stderr
    assert len(list((tmp_path / "out").iterdir())) == 2
