"""What a DICOM header says about the patient, the view and the unit."""

from datetime import date

import numpy as np
import pytest
from pydicom import Dataset, uid
from writing import dicom_bytes

from tbreader.common.codes import FilmCode
from tbreader.films.film import Film, FilmHeader
from tbreader.films.picture import working_picture
from tbreader.films.reading import decode_film, describe_film

SMALL = (np.indices((48, 40)).sum(0) * 2).astype(np.uint8)


def read(pixels=SMALL, **header):
    return decode_film(dicom_bytes(pixels, **header))


@pytest.mark.parametrize(
    ("stated", "born", "age", "unreadable"),
    [
        ("018M", "", 1.5, ""),
        ("9 YRS", "", 9, ""),
        ("", "20100602", 14, ""),
        ("", "20100601", 15, ""),
        ("", "2010", 14, ""),
        ("", "20200000", 4, ""),
        ("040Y", "20200101", 5, ""),
        ("", "", None, ""),
        ("", "00000000", None, ""),
        ("045Y", "19000101", 45, ""),
        ("CHILD", "", None, "CHILD"),
        ("CHILD", "19800101", None, "CHILD"),
        ("", "20991301", None, "20991301"),
        ("", "20300101", None, "20300101"),
        ("004Y", "20991301", 4, "20991301"),
    ],
)
def test_age(stated, born, age, unreadable):
    identity = read(PatientAge=stated, PatientBirthDate=born, StudyDate="20250601").identity
    assert (identity.age, identity.unreadable_age) == (age, unreadable)


@pytest.mark.parametrize(
    ("charset", "name"), [("ISO_IR 144", "Иванов"), ("ISO_IR 192", "王"), ("ISO_IR 100", "Müller")]
)
def test_names_in_other_character_sets(charset, name):
    assert read(SpecificCharacterSet=charset, PatientName=f"{name}^A").identity.name == f"{name}, A"


def test_undeclared_utf8_is_shown_as_it_was_meant():
    identity = read(PatientName="Примеров^Э".encode(), PatientID="Ñ-7".encode()).identity
    assert (identity.name, identity.patient_id) == ("Примеров, Э", "Ñ-7")


def test_a_refused_film_is_still_described():
    header = {"PatientID": "7", "PatientSex": "U", "StudyDate": "20250601", "SOPInstanceUID": "1.2"}
    described = describe_film(
        dicom_bytes(SMALL, NumberOfFrames=3, Manufacturer="Acme", StationName="VAN", **header)
    )
    assert (described.unit, described.instance) == ("Acme VAN", "1.2")
    assert (described.identity.patient_id, described.identity.sex) == ("7", "")
    assert described.identity.taken == date(2025, 6, 1)
    assert describe_film(b"\x89PNG") == FilmHeader()


def coded_view(value):
    view = Dataset()
    view.CodeValue = value
    return [view]


@pytest.mark.parametrize(
    ("header", "is_ap"),
    [
        ({"ViewPosition": "AP"}, True),
        ({"ViewPosition": "AP_SUPINE"}, True),
        ({"ViewCodeSequence": coded_view("399348003")}, True),
        ({"SeriesDescription": "Thorax a.p. portable"}, True),
        ({"ViewPosition": "PA", "ProtocolName": "Chest AP"}, False),
        ({"SeriesDescription": "Chest, apical"}, False),
        ({}, False),
    ],
)
def test_an_ap_film_gets_a_notice(header, is_ap):
    assert read(**header).notices == ((FilmCode.AP_VIEW(),) if is_ap else ())


@pytest.mark.parametrize(
    ("directions", "stored", "mirrored"),
    [
        ("L\\F", lambda p: p, False),
        ("R\\H", lambda p: np.rot90(p, 2), False),
        ("F\\R", np.rot90, False),
        ("R\\F", np.fliplr, True),
        ("RP\\FA", np.fliplr, True),
        ("L\\H", np.flipud, True),
        ("F\\L", np.transpose, True),
        ("H\\R", lambda p: np.rot90(p, 2).T, True),
    ],
)
def test_some_turn_of_the_working_picture_is_the_usual_view(directions, stored, mirrored, chest):
    film = read(stored(chest).copy(), PatientOrientation=directions)
    assert film.corrections == ((FilmCode.MIRRORED(),) if mirrored else ())
    usual, picture = working_picture(Film(chest)).pixels, working_picture(film)
    turned = [picture.turned(turns).pixels for turns in range(4)]
    assert any(pixels.shape == usual.shape and np.allclose(pixels, usual, atol=0.01) for pixels in turned)


def test_the_right_lung_of_a_mirrored_film_is_on_the_files_right(chest):
    picture = working_picture(read(np.fliplr(chest).copy(), PatientOrientation="R\\F"))
    assert picture.to_file(np.array([100.0, 200.0]))[0] > 450


@pytest.mark.parametrize("sign", [1, -1])
def test_linear_detector_values_are_converted_and_never_clear(sign, chest):
    exposure = np.rint(16383 * 50.0 ** (-(chest / 4095))).astype(np.uint16)
    film = read(
        exposure if sign > 0 else 16383 - exposure,
        BitsStored=14,
        SOPClassUID=uid.DigitalXRayImageStorageForProcessing,
        PixelIntensityRelationship="LIN",
        PixelIntensityRelationshipSign=sign,
    )
    assert np.corrcoef(film.pixels.ravel(), chest.ravel())[0, 1] > 0.999
    assert film.doubts == (FilmCode.UNPROCESSED(),)


def test_logarithmic_detector_values_are_kept_and_never_clear(chest):
    film = read(chest, PresentationIntentType="FOR PROCESSING", PixelIntensityRelationship="LOG")
    assert np.corrcoef(film.pixels.ravel(), chest.ravel())[0, 1] > 0.999
    assert film.doubts == (FilmCode.UNPROCESSED(),)


@pytest.mark.parametrize(
    "dates",
    [
        {"StudyDate": "06/05/2016"},
        {"StudyDate": "20160000"},
        {"StudyDate": "", "AcquisitionDateTime": "20160506101500"},
    ],
)
def test_an_untidy_date_of_the_film_does_not_age_a_child(dates):
    assert read(PatientBirthDate="20100101", **dates).identity.age == 6


def test_a_film_dated_in_the_future_does_not_age_a_child():
    born = f"{date.today().year - 4}0101"
    assert read(PatientBirthDate=born, StudyDate="29990101").identity.age == 4


def test_a_ct_scout_is_never_cleared():
    assert read(Modality="CT").doubts == (FilmCode.OTHER_MODALITY(modality="CT"),)
    assert read(Modality="OT").doubts == ()
