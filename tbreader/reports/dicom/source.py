"""What a result inherits from its film's header.

The patient's name and ID are copied byte for byte, with their character set, because a PACS files by
them. Any other value is copied only where it is valid.
"""

import re
from contextlib import suppress
from datetime import date

from pydicom import DataElement, Dataset, config, uid
from pydicom.charset import convert_encodings, decode_bytes, default_encoding, python_encoding
from pydicom.datadict import dictionary_VR
from pydicom.valuerep import TEXT_VR_DELIMS, validate_value

from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.films import syntaxes
from tbreader.films.dicom import read_dataset
from tbreader.films.dicom_patient import SEXES
from tbreader.films.reading import is_dicom
from tbreader.reports.dicom.values import UNICODE, fitted

FILED_BY = ("PatientName", "PatientID", "IssuerOfPatientID")
STUDY_TEXTS = ("AccessionNumber", "StudyID", "ReferringPhysicianName")
REFERENCES = ("StudyInstanceUID", "SeriesInstanceUID", "SOPClassUID", "SOPInstanceUID")
MOST_NAME_PARTS = 5
# The other lossy syntaxes can hold a lossless stream too, so there the header's own word decides.
ALWAYS_LOSSY = (uid.JPEGBaseline8Bit, uid.JPEGExtended12Bit, syntaxes.JPEG_XL_RECOMPRESSED)
LOSSY, NEVER_LOSSY = "01", "00"


class Source:
    """A DICOM film, as far as its results need it."""

    def __init__(self, content: bytes) -> None:
        """Raises InputError for a film that has no study to join."""
        self._header = read_dataset(content) if is_dicom(content) else Dataset()
        self.study_uid, self.series_uid, self.class_uid, self.instance_uid = map(self._code, REFERENCES)
        if not (self.study_uid and self.series_uid and self.class_uid and self.instance_uid):
            raise InputError(
                tr(
                    "DICOM results join the film's own study, so they need a DICOM film with its UIDs. "
                    "Save a PDF instead."
                )
            )
        self._character_set = [term.strip() for term in self._code("SpecificCharacterSet").split("\\")]
        self._texts = {keyword: self._bytes(keyword) for keyword in FILED_BY}
        self._texts |= {keyword: self._valid_text(keyword) for keyword in STUDY_TEXTS}

    def shared(self, text: str) -> Dataset:
        """The patient and study of a new object, in a character set that suits this text if any can."""
        made = Dataset()
        character_set = self._character_set_for(text)
        if any(character_set):
            _put(made, "SpecificCharacterSet", "\\".join(character_set))
        for keyword, value in self._texts.items():
            if value or keyword != "IssuerOfPatientID":  # the others must be there, if only empty
                _put(made, keyword, value)
        _put(made, "StudyInstanceUID", self.study_uid)
        made.PatientSex = SEXES.get(self._code("PatientSex").upper(), "")
        made.PatientBirthDate = self._date("PatientBirthDate")
        made.StudyDate = self._date("StudyDate")
        time = self._code("StudyTime").replace(":", "")
        made.StudyTime = "" if "-" in time else _valid_or_empty("TM", time)  # only a query may hold a range
        return made

    def lossy_history(self) -> Dataset:
        """The attributes that say that a picture has at some time lost detail; empty if it has not."""
        history = Dataset()
        if self._was_lossy():
            history.LossyImageCompression = LOSSY
            for keyword in ("LossyImageCompressionRatio", "LossyImageCompressionMethod"):
                values = self._code(keyword).split("\\")
                if all(_valid_or_empty(dictionary_VR(keyword), value) for value in values):
                    setattr(history, keyword, values)
        return history

    def _was_lossy(self) -> bool:
        stated = self._code("LossyImageCompression")
        syntax = self._header.file_meta.TransferSyntaxUID
        if stated == NEVER_LOSSY:
            return syntax in ALWAYS_LOSSY
        return bool(stated) or syntax in syntaxes.LOSSY

    def _bytes(self, keyword: str) -> bytes:
        """The value as the file has it, without its padding."""
        element = self._header.get_item(keyword, keep_deferred=True)
        value = b"" if element is None else element.value
        if isinstance(value, str):  # pydicom has decoded the character set itself
            return value.encode(default_encoding)
        if not isinstance(value, bytes):
            return "\\".join(map(str, value or ())).encode(default_encoding, "replace")
        return value.rstrip(b"\0 ")

    def _code(self, keyword: str) -> str:
        return self._bytes(keyword).decode(default_encoding).strip()

    def _date(self, keyword: str) -> str:
        with suppress(ValueError):
            day = date.fromisoformat(re.sub("[./]", "", self._code(keyword)))
            return _valid_or_empty("DA", day.isoformat().replace("-", ""))
        return ""

    def _valid_text(self, keyword: str) -> bytes:
        """Empty if it is not valid. A mended accession number could be another order's."""
        written = self._bytes(keyword)
        text = decode_bytes(written, convert_encodings(self._character_set), TEXT_VR_DELIMS)
        is_valid = (
            text.isprintable()
            and "\\" not in text
            and fitted(text, self._character_set) == text
            and all(group.count("^") < MOST_NAME_PARTS for group in text.split("="))
            and _valid_or_empty(dictionary_VR(keyword), written.decode(default_encoding))
        )
        return written if is_valid else b""

    def _character_set_for(self, text: str) -> list[str]:
        """The film's own, unless Unicode gives every inherited byte the same meaning and is needed."""
        is_plain = all(value.isascii() and b"\x1b" not in value for value in self._texts.values())
        is_known = all(term in python_encoding for term in self._character_set)
        if is_plain and not (is_known and fitted(text, self._character_set) == fitted(text, [UNICODE])):
            return [UNICODE]
        return self._character_set


def _valid_or_empty(representation: str, value: str) -> str:
    try:
        validate_value(representation, value, config.RAISE)
    except ValueError:
        return ""
    return value


def _put(dataset: Dataset, keyword: str, value: str | bytes) -> None:
    """Unchecked. pydicom writes bytes as they are, whatever the character set."""
    dataset.add(DataElement(keyword, dictionary_VR(keyword), value, validation_mode=config.IGNORE))
