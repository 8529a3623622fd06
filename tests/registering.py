"""Tiny films and made-up assessments, for tests of the register that need no model."""

import io
import itertools

import numpy as np
from msgspec.structs import replace
from pydicom import dcmwrite, uid
from writing import dataset

from tbreader.engine.assessment import Assessment
from tbreader.register.records import Source

CLEAR = Assessment("model", "default", 30.0, score=5.0)
FLAGGED = replace(CLEAR, score=80.0)
_serial = itertools.count()


def dicom(
    name="", patient_id="", born="", taken="20260301", syntax=uid.ExplicitVRLittleEndian, serial=None, **more
):
    """The bytes of a film whose pixels are its own, unless `serial` is repeated."""
    seed = next(_serial) if serial is None else serial
    pixels = np.random.default_rng(seed).integers(4096, size=(8, 8), dtype=np.uint16)
    who = {"PatientName": name, "PatientID": patient_id, "PatientBirthDate": born, "StudyDate": taken}
    stream = io.BytesIO()
    made = dataset(pixels, syntax, SpecificCharacterSet="ISO_IR 192", **who, **more)
    made.SOPInstanceUID = more.get("SOPInstanceUID", made.SOPInstanceUID)
    dcmwrite(stream, made, enforce_file_format=True)
    return stream.getvalue()


def arrive(register, *who, assessment=CLEAR, retake_of=None, **more):
    """Registers and scores a new film, and returns its case."""
    case = register.films.add_bytes(dicom(*who, **more), Source.TRIAGE, "IMG.dcm", retake_of)
    return register.films.record_assessment(case.film.id, assessment) if assessment else case


def read(register, case, reader, concealed=False, **fields):
    before = register.film(case.film.id).film.read_by(reader)
    return register.reads.save(case.film.id, before, replace(before, **fields), concealed)


def holds(folder, content):
    """The files under a folder that have these bytes in them."""
    return [path for path in folder.rglob("*") if path.is_file() and content in path.read_bytes()]
