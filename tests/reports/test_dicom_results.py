"""Checked against dicom3tools and DCMTK where they are installed."""

import shutil
import subprocess

import highdicom
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from pydicom import DataElement, config, dcmread, uid
from pydicom.datadict import dictionary_VR
from pynetdicom.dsutils import encode
from writing import dataset

from tbreader.common.errors import InputError
from tbreader.films.reading import decode_film
from tbreader.reports.dicom.caption import caption
from tbreader.reports.dicom.results import dicom_results, write_results
from tbreader.reports.dicom.source import Source

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

PIXELS = np.tile(np.arange(600) // 3, (600, 1)).astype(np.uint8)
TIDY = {"PatientName": b"Example^Ada", "PatientID": b"003", "StudyDate": "20240506", "StudyTime": "1015"}
UNTIDY = {
    "PatientSex": ["U", "female", "M\\F"],
    "PatientBirthDate": ["00000000", "1980", "1980.03.04", "19801345", "unknown"],
    "StudyDate": ["2024-05-06", "99999999", "20240506-20240507"],
    "StudyTime": ["10:15:00", "256199", "1015-1016", "noon"],
    "AccessionNumber": [b"A" * 40, b"a\\b", b"\x01\x02", b"\xe9"],
    "StudyID": [b"1" * 17],
    "ReferringPhysicianName": [b"a^b^c^d^e^f^g", b"X" * 80, b"a\\b"],
    "SpecificCharacterSet": ["ISO IR 100", "UTF-8", "ISO_IR 6", "nonsense"],
    "LossyImageCompression": ["1", "YES"],
}


def film_file(folder, syntax=uid.ExplicitVRLittleEndian, **attributes):
    made = dataset(PIXELS, syntax)
    for keyword, value in (TIDY | attributes).items():
        made.add(DataElement(keyword, dictionary_VR(keyword), value, validation_mode=config.IGNORE))
    made.save_as(folder / "film.dcm", enforce_file_format=True)
    return folder / "film.dcm"


@pytest.fixture
def export(make_report, troubled, tmp_path):
    def write(path, assessment=troubled, **fields):
        film = decode_film(path.read_bytes())
        report = make_report(assessment, film.identity, **fields)
        return write_results(dicom_results(report, path.read_bytes(), film, None, "Hill Clinic"), tmp_path)

    return write


def complaints(tool, path):
    program = shutil.which(tool) or pytest.skip(f"{tool} is not installed")
    output = subprocess.run([program, path], capture_output=True, text=True, errors="replace").stderr
    return [line for line in output.splitlines() if line.startswith(("Error", "E:", "F:"))]


def items(document):
    for item in document.get("ContentSequence", []):
        yield item
        yield from items(item)


def all_text(path):
    return "\n".join(item.TextValue for item in items(dcmread(path)) if item.ValueType == "TEXT")


def raw(path, keyword):
    element = dcmread(path).get_item(keyword)
    return element and element.value


@pytest.mark.parametrize("turn", range(max(map(len, UNTIDY.values()))))
def test_untidy_attributes_give_valid_results(turn, export, signed_read, tmp_path):
    untidy = {keyword: values[turn % len(values)] for keyword, values in UNTIDY.items()}
    capture, document = export(film_file(tmp_path, **untidy), reads=(signed_read,))
    assert complaints("dciodvfy", capture) == complaints("dciodvfy", document) == []
    assert complaints("dsrdump", document) == []


def test_untidy_dates_and_times_keep_their_meaning(export, tmp_path):
    untidy = {"PatientBirthDate": "1980.03.04", "StudyDate": "2024-05-06", "StudyTime": "10:15:00"}
    for result in map(dcmread, export(film_file(tmp_path, **untidy))):
        assert [result[keyword].value for keyword in untidy] == ["19800304", "20240506", "101500"]


@given(st.fixed_dictionaries(dict.fromkeys(UNTIDY, st.binary(min_size=1, max_size=20))))
def test_no_inherited_bytes_stop_the_results(tmp_path, values):
    placeholders = {keyword: f"@{number:019}".encode() for number, keyword in enumerate(values)}
    content = film_file(tmp_path, **{key: text.decode() for key, text in placeholders.items()}).read_bytes()
    for keyword, value in values.items():
        if keyword != "SpecificCharacterSet":
            content = content.replace(placeholders[keyword], value.ljust(20))
    shared = Source(content).shared("")
    shared.save_as(tmp_path / "shared", implicit_vr=True)
    assert dcmread(tmp_path / "shared", force=True).PatientID == "003"


@pytest.mark.parametrize(
    ("character_set", "name", "patient_id"),
    [
        ("ISO_IR 100", "李试例".encode("gbk"), b"003"),
        ("ISO_IR 192", "Образцова^Аня".encode("cp1251"), "Ж-7".encode("cp1251")),
        (None, "Exemple^Zoé".encode(), "É-7".encode()),
        ("ISO_IR 144", "Образцова^Аня".encode("iso8859_5"), b" 003"),
        ("\\ISO 2022 IR 87", b"Rei^Taro=" + "例^太郎".encode("iso2022_jp"), b"003"),
    ],
)
@pytest.mark.parametrize("implicit", [False, True])
def test_the_name_and_id_are_copied_byte_for_byte(
    character_set, name, patient_id, implicit, export, signed_read, tmp_path
):
    declared = {"SpecificCharacterSet": character_set} if character_set else {}
    syntax = uid.ImplicitVRLittleEndian if implicit else uid.ExplicitVRLittleEndian
    film = film_file(tmp_path, syntax, PatientName=name, PatientID=patient_id, **declared)
    assert raw(film, "PatientName").rstrip() == name
    for result in export(film, reads=(replace(signed_read, reader="Dr Müller-Образцов"),)):
        for keyword in ("PatientName", "PatientID", "SpecificCharacterSet"):
            assert raw(result, keyword) == raw(film, keyword)


def test_the_name_and_id_keep_their_bytes_when_sent_in_implicit_vr(make_report, clear, tmp_path):
    name, patient_id = "Образцова^Аня".encode("cp1251"), "Ж-7".encode("cp1251")
    film = film_file(tmp_path, SpecificCharacterSet="ISO_IR 192", PatientName=name, PatientID=patient_id)
    content = film.read_bytes()
    for result in dicom_results(make_report(clear), content, decode_film(content), None):
        sent = encode(result, is_implicit_vr=True, is_little_endian=True)
        assert name in sent and patient_id in sent


def test_a_note_keeps_its_letters_or_is_spelled_in_latin_ones(export, signed_read, tmp_path):
    reads = (replace(signed_read, note="Каверна é"),)
    _, document = export(film_file(tmp_path, SpecificCharacterSet="ISO_IR 100"), reads=reads)
    assert "Каверна é" in all_text(document)
    film = film_file(tmp_path, SpecificCharacterSet="ISO_IR 100", PatientName=b"Zo\xe9")
    _, document = export(film, reads=reads)
    assert "Kaverna é" in all_text(document) and complaints("dciodvfy", document) == []


@pytest.mark.parametrize(
    ("syntax", "stated", "expected"),
    [
        (uid.ExplicitVRLittleEndian, {"LossyImageCompression": "01", "LossyImageCompressionRatio": 9}, "01"),
        (uid.JPEGBaseline8Bit, {}, "01"),
        (uid.JPEGBaseline8Bit, {"LossyImageCompression": "00"}, "01"),
        (uid.ExplicitVRLittleEndian, {}, None),
    ],
)
def test_a_lossy_film_stays_marked_lossy(syntax, stated, expected, export, tmp_path):
    path, _ = export(film_file(tmp_path, syntax, **stated))
    capture = dcmread(path)
    assert capture.get("LossyImageCompression") == expected
    assert capture.get("LossyImageCompressionRatio") == stated.get("LossyImageCompressionRatio")
    assert complaints("dciodvfy", path) == []


@pytest.mark.parametrize("with_read", [False, True])
def test_messages_and_reads_reach_the_caption_and_the_sr(
    with_read, export, make_report, troubled, signed_read, tmp_path
):
    reads = (signed_read,) if with_read else ()
    under_picture = " ".join(text for text, _ in caption(make_report(troubled, reads=reads)))
    capture, document = export(film_file(tmp_path), reads=reads)
    expected = ["is blurred", "AP film", "put right: inverted"]
    if with_read:
        expected += ["Abnormal", "Read by Dr Sample: TB", "Compare with last year", "Seen once more"]
    for text in (under_picture, all_text(document)):
        assert [words for words in expected if words not in text] == []
        assert "No signs" not in text
    pixels = dcmread(capture).pixel_array
    assert pixels[pixels.shape[1] :].max() == 255


def test_the_sr_is_a_measurement_report_with_each_outline_and_size(export, troubled, signed_read, tmp_path):
    film = film_file(tmp_path)
    _, path = export(film, reads=(signed_read,))
    document = highdicom.sr.srread(path)
    assert document.ContentTemplateSequence[0].TemplateIdentifier == "1500"
    groups = document.content.get_planar_roi_measurement_groups()
    assert [group.finding_type.meaning for group in groups] == [
        "Cavity of lung",
        "Pleural effusion",
        "Opacity",
    ]
    assert [measurement.value for measurement in groups[0].get_measurements()] == [24.2, 4.1]
    corners = troubled.findings[0].contour
    assert (groups[0].roi.value == np.array([*corners, corners[0]]) + 0.5).all()
    assert groups[0].roi.ContentSequence[0].referenced_sop_instance_uid == dcmread(film).SOPInstanceUID


def test_the_sr_is_verified_only_once_signed(export, clear, signed_read, tmp_path):
    film = film_file(tmp_path)
    for reads in ((), (replace(signed_read, signed=None, addenda=(), opinions=()),)):
        _, path = export(film, clear, reads=reads)
        assert dcmread(path).VerificationFlag == "UNVERIFIED"
        assert complaints("dciodvfy", path) == complaints("dsrdump", path) == []
    document = dcmread(export(film, reads=(signed_read,))[1])
    (verifier,) = document.VerifyingObserverSequence
    assert (document.VerificationFlag, verifier.VerifyingObserverName) == ("VERIFIED", "Dr Sample")
    assert verifier.VerifyingOrganization == "Hill Clinic"


def test_only_a_changed_report_gets_new_uids(export, signed_read, tmp_path):
    film = film_file(tmp_path)
    first = export(film)
    assert export(film) == first
    assert not set(export(film, reads=(signed_read,))) & set(first)
    assert not set(export(film_file(tmp_path))) & set(first)


def test_a_film_without_a_study_gets_a_clear_error(export, tmp_path):
    with pytest.raises(InputError, match="need a DICOM film with its UIDs"):
        export(film_file(tmp_path, StudyInstanceUID=""))
