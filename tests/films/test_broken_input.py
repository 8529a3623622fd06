import io
import os
import tracemalloc
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pydicom import dcmwrite, uid
from pydicom.encaps import encapsulate, generate_fragments
from writing import ENCODERS, dataset, dicom_bytes, file_of, write_dicom

from tbreader.common.codes import FilmCode
from tbreader.common.errors import RefusedFilm
from tbreader.films.picture import working_picture
from tbreader.films.reading import decode_film, describe_film, find_films, read_film

SMALL = np.random.default_rng(0).integers(0, 200, (48, 40), np.uint8)


def encoded(kind):
    if isinstance(kind, uid.UID):
        pixels = SMALL if kind == uid.JPEGBaseline8Bit else SMALL.astype(np.uint16)
        header = {"PatientAge": "030Y", "PixelSpacing": [1, 1], "WindowCenter": 90, "WindowWidth": 200}
        return dicom_bytes(pixels, kind, **header)
    content = io.BytesIO()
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
    assert decode_film(sample).pixels.shape == SMALL.shape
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
        film = decode_film(bytes(content))
    except RefusedFilm as refusal:
        assert str(refusal).endswith(".")
    else:
        assert np.isfinite(working_picture(film).pixels).all()
        assert describe_film(bytes(content)).identity == film.identity


def test_folders_give_each_film_once_and_skip_companions(tmp_path):
    for name in ("DICOMDIR", "AUTORUN.INF", ".hidden", "IMAGES/A/IM2", "IMAGES/A/IM1", "photo.heic"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "IMAGES/loop").symlink_to(tmp_path)
    for start in (tmp_path, tmp_path / "DICOMDIR"):
        assert [path.name for path in find_films([start])] == ["IM1", "IM2", "photo.heic"]


def refusal_of(content):
    with pytest.raises(RefusedFilm) as refusal:
        decode_film(content)
    return refusal.value.message


@pytest.mark.parametrize("frames", [None, 1, 0])
def test_an_undeclared_native_frame_is_refused(frames):
    made = dataset(SMALL, NumberOfFrames=frames)
    made.PixelData *= 2
    assert refusal_of(file_of(made)) == FilmCode.SEVERAL_FRAMES(frames=2)


@pytest.mark.parametrize("syntax", [*ENCODERS, uid.RLELossless])
@pytest.mark.parametrize("offset_table", [True, False])
def test_an_undeclared_compressed_frame_is_refused(syntax, offset_table):
    made = dataset(SMALL if syntax == uid.JPEGBaseline8Bit else SMALL.astype(np.uint16), syntax)
    *_, frame = generate_fragments(made.PixelData)
    made.PixelData = encapsulate([frame, frame], has_bot=offset_table)
    assert refusal_of(file_of(made)) == FilmCode.SEVERAL_FRAMES(frames=2)


def test_two_pictures_in_one_fragment_are_refused():
    stream = bytes(ENCODERS[uid.JPEGBaseline8Bit](SMALL))
    content = dicom_bytes(SMALL, uid.JPEGBaseline8Bit, streams=[stream + bytes(3) + stream])
    assert refusal_of(content).matches(FilmCode.SEVERAL_FRAMES)


@pytest.mark.parametrize("syntax", ENCODERS)
def test_one_frame_in_several_fragments_is_read(syntax):
    made = dataset(SMALL if syntax == uid.JPEGBaseline8Bit else SMALL.astype(np.uint16), syntax)
    *_, frame = generate_fragments(made.PixelData)
    made.PixelData = encapsulate([frame], fragments_per_frame=5)
    assert np.corrcoef(decode_film(file_of(made)).pixels.ravel(), SMALL.ravel())[0, 1] > 0.99


@pytest.mark.parametrize("syntax", ENCODERS)
def test_a_stream_larger_than_its_header_is_refused(syntax):
    pixels = SMALL if syntax == uid.JPEGBaseline8Bit else SMALL.astype(np.uint16)
    assert refusal_of(dicom_bytes(pixels, syntax, Rows=8, Columns=8)).matches(FilmCode.DAMAGED)


def test_a_cut_jpeg_is_not_passed_for_its_thumbnails_end():
    encode = ENCODERS[uid.JPEGBaseline8Bit]
    thumbnail, stream = bytes(encode(SMALL[:8, :8].copy())), bytes(encode(SMALL))
    segment = b"\xff\xe5" + (len(thumbnail) + 2).to_bytes(2, "big") + thumbnail
    whole = stream[:2] + segment + stream[2:]
    assert decode_film(dicom_bytes(SMALL, uid.JPEGBaseline8Bit, streams=[whole])).size == (40, 48)
    assert refusal_of(dicom_bytes(SMALL, uid.JPEGBaseline8Bit, streams=[whole[:-300]])).matches(
        FilmCode.DAMAGED
    )


def deflated_zeros(megabytes):
    """A file's meta group, and then zeros."""
    sample = dicom_bytes(SMALL, uid.DeflatedExplicitVRLittleEndian)
    meta_end = 144 + int.from_bytes(sample[140:144], "little")
    packer = zlib.compressobj(wbits=-15)
    block = packer.compress(bytes(10**6)) + packer.flush(zlib.Z_FULL_FLUSH)
    return sample[:meta_end] + block * megabytes + packer.flush()


def test_a_file_that_inflates_to_gigabytes_is_refused_in_bounded_memory():
    content = deflated_zeros(2000)
    tracemalloc.start()
    try:
        assert refusal_of(content).matches(FilmCode.INFLATES_TOO_FAR)
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_a_header_of_millions_of_elements_is_refused():
    assert refusal_of(deflated_zeros(20)).matches(FilmCode.DAMAGED)


def test_a_video_syntax_is_named_as_unsupported():
    assert refusal_of(dicom_bytes(SMALL, uid.MPEG2MPML, streams=[bytes(64)])).matches(
        FilmCode.UNKNOWN_COMPRESSION
    )
