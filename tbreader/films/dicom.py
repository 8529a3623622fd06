"""DICOM files."""

from pydicom import Dataset

from tbreader.common.codes import FilmCode
from tbreader.common.errors import RefusedFilm
from tbreader.common.messages import Message
from tbreader.films.dicom_file import split_file
from tbreader.films.dicom_greys import tone_of
from tbreader.films.dicom_header import geometry, is_ap_view, is_mirrored, is_unprocessed, text, unit_name
from tbreader.films.dicom_masks import hidden_part
from tbreader.films.dicom_overlays import has_damaged_overlay, overlay_mask
from tbreader.films.dicom_patient import identity
from tbreader.films.dicom_pixels import Frame
from tbreader.films.film import Film, FilmHeader, Reduction
from tbreader.films.labels import marginal_labels
from tbreader.films.picture import is_mostly_border

MANUFACTURER = "tbreader"  # marks our own outputs
OTHER_MODALITIES = (
    "CT",
    "MR",
    "NM",
    "PT",
    "US",
    "XC",
)  # a CT scout or a camera's picture can pass for a film


def read_dataset(content: bytes) -> Dataset:
    """The file's header, without its pixels. Elements stay raw until they are asked for."""
    return split_file(content).header


def describe_dicom(content: bytes) -> FilmHeader:
    """Whose film it is and where it was made, without decoding it."""
    header = read_dataset(content)
    return FilmHeader(identity(header), unit_name(header), text(header, "SOPInstanceUID"))


def read_dicom(content: bytes, for_analysis: bool) -> Film:
    """The greys are always fitted to the reduced picture, so both variants are analysed alike."""
    file = split_file(content)
    header = file.header
    if text(header, "Manufacturer") == MANUFACTURER:
        raise RefusedFilm(FilmCode.OWN_RESULT())
    frame = Frame(file)
    stored = frame.reduced()
    hidden = hidden_part(header, stored)
    tone = tone_of(header, stored.values, hidden)
    pixels = reduced = tone.applied_to(stored.values, hidden)

    reduction = None
    if stored.step > 1:
        is_enough = not is_mostly_border(reduced)
        if not (for_analysis and is_enough):
            pixels = tone.applied_to(frame.full.values, hidden_part(header, frame.full))
        if is_enough:
            reduction = Reduction(pixels, reduced, stored.step, (frame.shape[1], frame.shape[0]))

    spacing, aspect = geometry(header)
    mirrored = is_mirrored(header)
    return Film(
        pixels,
        spacing=spacing,
        aspect=aspect,
        window=tone.window,
        identity=identity(header),
        tinted=stored.tinted,
        mirrored=mirrored,
        overlay=None if for_analysis else overlay_mask(header, frame),
        labels=marginal_labels(stored.values, tone.levels[0], tone.levels[-1], hidden),
        unit=unit_name(header),
        doubts=_doubts(header),
        notices=_notices(header),
        corrections=(FilmCode.MIRRORED(),) if mirrored else (),
        reduction=reduction,
    )


def _doubts(header: Dataset) -> tuple[Message, ...]:
    doubts = []
    if is_unprocessed(header):
        doubts.append(FilmCode.UNPROCESSED())
    modality = text(header, "Modality").upper()
    if modality in OTHER_MODALITIES:
        doubts.append(FilmCode.OTHER_MODALITY(modality=modality))
    return tuple(doubts)


def _notices(header: Dataset) -> tuple[Message, ...]:
    notices = []
    if is_ap_view(header):
        notices.append(FilmCode.AP_VIEW())
    if has_damaged_overlay(header):
        notices.append(FilmCode.OVERLAY_DAMAGED())
    return tuple(notices)
