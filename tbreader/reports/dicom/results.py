"""The two objects, and their files."""

import warnings
from datetime import date, datetime
from functools import partial
from pathlib import Path

import msgspec
from pydicom import Dataset, FileMetaDataset, uid

from tbreader import __version__
from tbreader.common.arrays import Array
from tbreader.common.language import chosen_language, tr
from tbreader.common.storage import whole_file
from tbreader.engine.analysis import Evidence
from tbreader.films.dicom import MANUFACTURER
from tbreader.films.film import Film
from tbreader.register.reads import Read
from tbreader.reports.dicom.caption import caption, captioned_picture
from tbreader.reports.dicom.content import Content
from tbreader.reports.dicom.source import Source
from tbreader.reports.dicom.values import derived_uid, fitted, person_name, short_text
from tbreader.reports.report import Report

CAPTURE_SERIES, REPORT_SERIES = 9001, 9002

# highdicom's warnings quote people's names.
warnings.filterwarnings("ignore", module=r"highdicom\.")


def dicom_results(
    report: Report, content: bytes, film: Film, evidence: Evidence | None, organisation: str = ""
) -> list[Dataset]:
    """The capture and the structured report. `content` is the film's file; InputError if it is no DICOM.

    The same report always gets the same UIDs, so that a PACS that is sent it twice keeps it once.
    """
    source = Source(content)
    said = msgspec.structs.replace(report, file_name="", day=date.min)
    edition = derived_uid(source.instance_uid, source.study_uid, said, organisation, chosen_language())
    capture = _new_object(source.shared(""), uid.SecondaryCaptureImageStorage, edition)
    _fill_capture(capture, source, captioned_picture(report, film, evidence))
    _, *said_in_words = (text for text, _ in caption(report))  # the first is the patient, who is inherited
    every_text = "".join([organisation, *said_in_words])
    document = _new_object(source.shared(every_text), uid.ComprehensiveSRStorage, edition)
    _fill_document(document, source, report, film, organisation)
    return [capture, document]


def write_results(results: list[Dataset], folder: Path) -> list[Path]:
    """Each file is written whole, and named after its object."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{result.Modality}.{result.SOPInstanceUID}.dcm" for result in results]
    for result, path in zip(results, paths, strict=True):
        with whole_file(path) as stream:
            result.save_as(stream, enforce_file_format=True)
    return paths


def _new_object(made: Dataset, class_uid: str, edition: str) -> Dataset:
    """Makes the one object of a new series out of its patient and study."""
    made.file_meta = FileMetaDataset()
    made.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    made.SOPClassUID = class_uid
    made.SOPInstanceUID = derived_uid(edition, class_uid, __version__, "instance")
    made.SeriesInstanceUID = derived_uid(edition, class_uid, __version__, "series")
    made.InstanceNumber = 1
    made.SeriesDescription = "tbreader result"
    made.Manufacturer = MANUFACTURER
    made.SoftwareVersions = __version__
    now = datetime.now()
    made.ContentDate = made.SeriesDate = f"{now:%Y%m%d}"
    made.ContentTime = made.SeriesTime = f"{now:%H%M%S}"
    return made


def _fill_capture(capture: Dataset, source: Source, pixels: Array) -> None:
    capture.Modality = "OT"
    capture.SeriesNumber = CAPTURE_SERIES
    capture.BodyPartExamined = "CHEST"
    capture.ConversionType = "WSD"  # made on a workstation
    capture.ImageType = ["DERIVED", "SECONDARY"]
    capture.PatientOrientation = ""
    capture.BurnedInAnnotation = "YES"
    capture.SourceImageSequence = [_reference(source)]
    capture.update(source.lossy_history())
    capture.set_pixel_data(pixels, "RGB", 8, generate_instance_uid=False)


def _fill_document(document: Dataset, source: Source, report: Report, film: Film, organisation: str) -> None:
    fit = partial(fitted, character_set=document.get("SpecificCharacterSet"))
    document.Modality = "SR"
    document.SeriesNumber = REPORT_SERIES
    document.ReferencedPerformedProcedureStepSequence = []
    document.PerformedProcedureCodeSequence = []
    document.CurrentRequestedProcedureEvidenceSequence = [_evidence(source)]
    document.update(Content(report, source, film.size, fit).root())
    signed = [read for read in report.reads if read.signed]
    document.CompletionFlag = "COMPLETE"
    document.VerificationFlag = "VERIFIED" if signed else "UNVERIFIED"
    document.PreliminaryFlag = "FINAL" if signed else "PRELIMINARY"
    if signed:
        place = short_text(fit(organisation)) or short_text(fit(tr("Not given")))
        document.VerifyingObserverSequence = [_verifier(read, fit(read.reader), place) for read in signed]


def _verifier(read: Read, name: str, organisation: str) -> Dataset:
    assert read.signed is not None
    verifier = Dataset()
    verifier.VerifyingObserverName = person_name(name)
    verifier.VerifyingOrganization = organisation
    verifier.VerificationDateTime = f"{read.signed.astimezone():%Y%m%d%H%M%S%z}"
    verifier.VerifyingObserverIdentificationCodeSequence = []
    return verifier


def _reference(source: Source) -> Dataset:
    reference = Dataset()
    reference.ReferencedSOPClassUID = source.class_uid
    reference.ReferencedSOPInstanceUID = source.instance_uid
    return reference


def _evidence(source: Source) -> Dataset:
    series = Dataset()
    series.SeriesInstanceUID = source.series_uid
    series.ReferencedSOPSequence = [_reference(source)]
    study = Dataset()
    study.StudyInstanceUID = source.study_uid
    study.ReferencedSeriesSequence = [series]
    return study
