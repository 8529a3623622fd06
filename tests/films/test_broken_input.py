import io
import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pydicom import dcmwrite, uid
from writing import ENCODERS, dataset, write_dicom

from tbreader.common.errors import RefusedFilm
from tbreader.films.picture import working_picture
from tbreader.films.reading import decode_film, find_films, read_film

SMALL = (np.indices((48, 40)).sum(0) * 2).astype(np.uint8)


def encoded(kind):
    content = io.BytesIO()
    if isinstance(kind, uid.UID):
        pixels = SMALL if kind == uid.JPEGBaseline8Bit else SMALL.astype(np.uint16)
        header = {"PatientAge": "030Y", "PixelSpacing": [1, 1], "WindowCenter": 90, "WindowWidth": 200}
        write_dicom(content, pixels, kind, **header)
    else:
        Image.fromarray(SMALL).save(content, kind)
    return content.getvalue()


KINDS = [
    *ENCODERS,
    uid.ExplicitVRLittleEndian,
    uid.RLELossless,
    uid.DeflatedExplicitVRLittleEndian,
    "PNG",
    "JPEG",
    "TIFF",
    "BMP",
]
SAMPLES = [encoded(kind) for kind in KINDS]


def reason(path):
    with pytest.raises(RefusedFilm) as refusal:
        read_film(path)
    return str(refusal.value)


@pytest.mark.parametrize("sample", SAMPLES, ids=map(str, KINDS))
def test_a_cut_file_is_never_read_as_a_picture(sample, tmp_path):
    assert decode_film(io.BytesIO(sample)).pixels.shape == SMALL.shape
    (tmp_path / "x").write_bytes(sample[:-40])
    assert "cut short" in reason(tmp_path / "x")


def test_each_cause_is_named(tmp_path):
    (tmp_path / "empty.png").touch()
    (tmp_path / "text.dcm").write_text("not a film")
    header = dataset(SMALL)
    del header.PixelData
    dcmwrite(tmp_path / "header", header, enforce_file_format=True)
    Image.fromarray(SMALL).save(tmp_path / "pages.tif", save_all=True, append_images=[Image.fromarray(SMALL)])
    os.mkfifo(tmp_path / "pipe")
    write_dicom(tmp_path / "frames", SMALL, NumberOfFrames=9)
    write_dicom(tmp_path / "huge", SMALL, Rows=20000, Columns=20000)
    Image.new("1", (11000, 11000)).save(tmp_path / "huge.png")
    causes = {
        "empty.png": "empty",
        "text.dcm": "not a DICOM",
        "header": "no pixel data",
        "pages.tif": "several pictures",
        "pipe": "not an ordinary file",
        "frames": "9 frames",
        "huge": "100 megapixels",
        "huge.png": "100 megapixels",
        "gone": "not found",
    }
    for name, cause in causes.items():
        assert cause in reason(tmp_path / name)


@given(
    st.sampled_from(SAMPLES),
    st.lists(st.tuples(st.floats(0, 0.999), st.binary(min_size=1, max_size=4)), min_size=1, max_size=6),
)
def test_damaged_bytes_give_a_picture_or_a_refusal(sample, damage):
    content = bytearray(sample)
    for share, patch in damage:
        start = int(share * len(content))
        content[start : start + len(patch)] = patch
    try:
        film = decode_film(io.BytesIO(content))
    except RefusedFilm as refusal:
        assert str(refusal).endswith(".")
    else:
        assert np.isfinite(working_picture(film).pixels).all()


def test_folders_give_each_film_once_and_skip_companions(tmp_path):
    for name in ("DICOMDIR", "AUTORUN.INF", ".hidden", "IMAGES/A/IM2", "IMAGES/A/IM1", "photo.heic"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "IMAGES/loop").symlink_to(tmp_path)
    for start in (tmp_path, tmp_path / "DICOMDIR"):
        assert [path.name for path in find_films([start])] == ["IM1", "IM2", "photo.heic"]


@pytest.mark.parametrize(
    ("header", "age"),
    [
        ({"PatientAge": "018M"}, 1.5),
        ({"PatientBirthDate": "20100602", "StudyDate": "20250601"}, 14),
        ({"PatientBirthDate": "20100601", "StudyDate": "20250601"}, 15),
        ({"PatientAge": "040Y", "PatientBirthDate": "20200101", "StudyDate": "20250601"}, 5),
        ({"PatientBirthDate": ""}, None),
    ],
)
def test_age(header, age, tmp_path):
    assert read_film(write_dicom(tmp_path / "x", SMALL, **header)).identity.age == age


@pytest.mark.parametrize(
    ("charset", "name"), [("ISO_IR 144", "Иванов"), ("ISO_IR 192", "王"), ("ISO_IR 100", "Müller")]
)
def test_names_in_other_character_sets(charset, name, tmp_path):
    path = write_dicom(tmp_path / "x", SMALL, SpecificCharacterSet=charset, PatientName=f"{name}^A")
    assert read_film(path).identity.name == f"{name}, A"
