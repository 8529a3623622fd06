"""A result as DICOM objects in the film's own study: a secondary capture and a structured report."""

import io
import warnings
from pathlib import Path
from typing import Any

import highdicom as hd
import numpy as np
from pydicom import Dataset
from pydicom.sr.codedict import codes

from tbreader import __version__
from tbreader.common.errors import InputError, RefusedFilm
from tbreader.common.storage import write_whole
from tbreader.engine.analysis import Evidence
from tbreader.engine.decision import LIMITS, Decision, Verdict, places
from tbreader.engine.scoring.profiles import Profile
from tbreader.films.dicom import MANUFACTURER, read_dataset
from tbreader.films.film import Film
from tbreader.films.reading import is_dicom, open_film
from tbreader.records.opening import Opened, content_key
from tbreader.reports.marked import captioned, display_picture, marked_film

SCHEME = "99TBREADER"
UNCERTIFIED = "Not a certified medical device."
REFERENCES = ("StudyInstanceUID", "SeriesInstanceUID", "SOPInstanceUID", "SOPClassUID")
STUDY_FIELDS = [
    "PatientID",
    "PatientName",
    "PatientBirthDate",
    "PatientSex",
    "AccessionNumber",
    "StudyID",
    "StudyDate",
    "StudyTime",
    "ReferringPhysicianName",
]
CAPTURE_SERIES, REPORT_SERIES = 9001, 9002

# highdicom's warnings quote the patient's name.
warnings.filterwarnings("ignore", module=r"highdicom\.")


def _source(path: Path, key: str) -> Dataset:
    """The few attributes that tie a new object to the film's patient and study."""
    with open_film(path) as stream:
        if content_key(stream.read()) != key:
            raise InputError("The file has changed since it was analysed. Open it again.")
        stream.seek(0)
        header = read_dataset(stream, header_only=True) if is_dicom(stream.read(132)) else Dataset()
    if not all(header.get(keyword) for keyword in REFERENCES):
        raise InputError(
            "DICOM results join the film's own study, so they need a DICOM film with its UIDs. Save "
            "a PDF instead."
        )
    source = Dataset()
    for keyword in (*REFERENCES, *STUDY_FIELDS):
        setattr(source, keyword, str(header.get(keyword) or ""))
    if issuer := header.get("IssuerOfPatientID"):
        source.IssuerOfPatientID = issuer
    return source


def _new_object(series: int) -> dict[str, Any]:
    return {
        "series_instance_uid": hd.UID(),
        "series_number": series,
        "sop_instance_uid": hd.UID(),
        "instance_number": 1,
        "manufacturer": MANUFACTURER,
        "software_versions": __version__,
        "series_description": "tbreader result",
        "specific_character_set": "ISO_IR 192",
    }


def _capture(
    source: Dataset, film: Film, evidence: Evidence, decision: Decision, profile: Profile
) -> Dataset:
    lines = [
        f"{decision.verdict.value}: TB score {decision.score} (threshold {decision.threshold})",
        f"tbreader model {profile.model}. {UNCERTIFIED}",
    ]
    image = captioned(marked_film(display_picture(film, evidence), evidence, decision), lines)
    capture = hd.sc.SCImage(
        image,
        "RGB",
        8,
        "PATIENT",
        source.StudyInstanceUID,
        patient_orientation=("L", "F"),
        **_new_object(CAPTURE_SERIES),
    )
    for keyword in source.dir():
        if keyword not in REFERENCES:
            capture[keyword] = source[keyword]
    capture.BodyPartExamined, capture.BurnedInAnnotation = "CHEST", "YES"
    return capture


def _findings(
    source: Dataset, evidence: Evidence, decision: Decision, profile: Profile
) -> hd.sr.ContainerContentItem:
    contains = hd.sr.RelationshipTypeValues.CONTAINS

    def own(meaning: str) -> hd.sr.CodedConcept:
        return hd.sr.CodedConcept(meaning.upper().replace(" ", "_"), SCHEME, meaning)

    def number(meaning: str, value: float) -> hd.sr.ContentItem:
        return hd.sr.NumContentItem(own(meaning), value, codes.UCUM.NoUnits, relationship_type=contains)

    def text(name: Any, value: str) -> hd.sr.ContentItem:
        return hd.sr.TextContentItem(name, value, contains)

    items = [
        hd.sr.ImageContentItem(
            codes.DCM.SourceOfMeasurement,
            source.SOPClassUID,
            source.SOPInstanceUID,
            relationship_type=contains,
        ),
        text(codes.DCM.AlgorithmName, MANUFACTURER),
        text(codes.DCM.AlgorithmVersion, profile.model),
        text(own("Profile"), profile.name),
        number("TB score", decision.score),
        number("Threshold", decision.threshold),
        text(own("Verdict"), decision.verdict.value),
    ]
    for region in decision.regions:
        ((side, third),) = places(evidence.anatomy, [region])
        x, y = np.round(region.peak).astype(int)
        finding = (
            f"Opacity in the {side} {third} zone, at column {x}, row {y}; likelihood {region.likelihood:.2f}."
        )
        items.append(text(codes.DCM.Finding, finding))
    comments = [*decision.notices, *[LIMITS] * (decision.verdict != Verdict.ABNORMAL), UNCERTIFIED]
    root = hd.sr.ContainerContentItem(own("TB screening"), is_content_continuous=False)
    root.ContentSequence = hd.sr.ContentSequence(
        [*items, *(text(codes.DCM.Comment, comment) for comment in comments)]
    )
    return root


def dicom_results(path: Path, opened: Opened, decision: Decision | None, profile: Profile) -> list[Dataset]:
    film, evidence = opened.film, opened.evidence
    if not (film and evidence and decision):
        raise RefusedFilm(opened.reason)
    source = _source(path, opened.key)
    content = _findings(source, evidence, decision, profile)
    report = hd.sr.ComprehensiveSR([source], content, is_complete=True, **_new_object(REPORT_SERIES))
    return [_capture(source, film, evidence, decision, profile), report]


def write_results(results: list[Dataset], folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{result.Modality}.{result.SOPInstanceUID}.dcm" for result in results]
    for result, path in zip(results, paths, strict=True):
        content = io.BytesIO()
        result.save_as(content, enforce_file_format=True)
        write_whole(path, content.getvalue())
    return paths
