"""Every reason in the picture why a low score cannot clear it."""

import numpy as np

from tbreader.common.codes import PictureCode
from tbreader.common.messages import Message
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.engine.quality.check import CheckedPicture

AT_THE_EDGE = 3  # pixels of the working picture
CUT_SHARE = 0.1  # of a lung's outline at the picture's edge


def _cut_edges(anatomy: Anatomy) -> list[PictureCode]:
    picture = anatomy.picture
    x, y = picture.from_file(np.vstack(list(anatomy.lungs.values()))).T
    gaps = {
        PictureCode.TOP_HIDDEN: y,
        PictureCode.BASE_HIDDEN: picture.height - 1 - y,
        PictureCode.RIGHT_HIDDEN: x,
        PictureCode.LEFT_HIDDEN: picture.width - 1 - x,
    }
    return [code for code, gap in gaps.items() if 2 * np.mean(gap < AT_THE_EDGE) > CUT_SHARE]


def picture_doubts(checked: CheckedPicture, anatomy: Anatomy) -> tuple[Message, ...]:
    """All the picture's doubts: those of the first look, and those that need the lungs' outlines."""
    codes = _cut_edges(anatomy)
    if anatomy.unseen:
        codes.append(PictureCode.LUNG_UNSEEN)
    return checked.doubts + tuple(code() for code in codes)
