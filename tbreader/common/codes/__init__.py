"""Every refusal, doubt and notice, as a code with its English sentence."""

from tbreader.common.codes.film import FilmCode
from tbreader.common.codes.picture import RETAKE, PictureCode
from tbreader.common.codes.profile import ProfileCode
from tbreader.common.codes.register import ReasonCode, RegisterCode

__all__ = ["RETAKE", "FilmCode", "PictureCode", "ProfileCode", "ReasonCode", "RegisterCode"]
