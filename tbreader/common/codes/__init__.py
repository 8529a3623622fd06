"""Every refusal, doubt and notice, as a code with its English sentence."""

from tbreader.common.codes.desk import DeskCode
from tbreader.common.codes.film import FilmCode
from tbreader.common.codes.picture import RETAKE, PictureCode
from tbreader.common.codes.profile import ProfileCode
from tbreader.common.codes.programme import DriftCode, LabCode
from tbreader.common.codes.register import ReasonCode, RegisterCode
from tbreader.common.codes.transfer import TransferCode

__all__ = [
    "RETAKE",
    "DeskCode",
    "DriftCode",
    "FilmCode",
    "LabCode",
    "PictureCode",
    "ProfileCode",
    "ReasonCode",
    "RegisterCode",
    "TransferCode",
]
