"""Every reason in the picture why a low score cannot clear it.

The network finds what needs a knowledge of chests: a hidden part, a child. Plain measurements find
what can be counted, and hold for faults that the network never saw. Either is enough for a doubt.
"""

from tbreader.common.codes import PictureCode
from tbreader.common.messages import Message
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.engine.quality.check import CheckedPicture
from tbreader.engine.quality.look import EDGES, Kind, Look
from tbreader.engine.quality.measures import lung_detail, outline_at_edges

# The network's log odds above which each fault is a doubt, in the order in which they are told.
LIMITS = {
    PictureCode.TOP_HIDDEN: -2.0,
    PictureCode.BASE_HIDDEN: -2.0,
    PictureCode.RIGHT_HIDDEN: -2.0,
    PictureCode.LEFT_HIDDEN: -2.0,
    PictureCode.LUNG_COVERED: -2.5,
    PictureCode.OVEREXPOSED: -2.0,
    PictureCode.UNDEREXPOSED: -2.0,
    PictureCode.BLURRED: -3.0,
    PictureCode.LOOKS_LIKE_CHILD: 0.0,
}
PARTLY_CUT_OFF_ABOVE = 0.3  # a likelihood that is too low for a refusal
MOST_OUTLINE_AT_EDGE = 0.1
MOST_BLACK = 0.25
MOST_WHITE = 0.15
MOST_CLIPPED = 0.25
MOST_GRAIN = 0.4
PALEST_LUNG = 0.72
PALEST_FILE = 0.66  # its darkest grey
DARKEST_FILE = 0.3  # its brightest grey
LEAST_SHARPNESS = 0.18
SMALL_FILM_SIDE = 400  # pixels; a smaller film is softer for its size alone
LEAST_SHARPNESS_IF_SMALL = 0.16
# In a photograph these may be the camera's doing, which a new exposure would not mend.
CAMERA_FAULTS = {PictureCode.OVEREXPOSED, PictureCode.UNDEREXPOSED, PictureCode.BLURRED}


def _seen_faults(look: Look) -> set[PictureCode]:
    faults = {fault for fault, limit in LIMITS.items() if look.faults[fault] > limit}
    if look.kinds[Kind.CUT_OFF] > PARTLY_CUT_OFF_ABOVE:
        faults.add(max(EDGES, key=lambda edge: look.faults[edge]))
    return faults


def _measured_faults(anatomy: Anatomy) -> set[PictureCode]:
    shares = zip(EDGES, outline_at_edges(anatomy), strict=True)
    faults = {edge for edge, share in shares if share > MOST_OUTLINE_AT_EDGE}
    detail = lung_detail(anatomy)
    if detail.black_share > MOST_BLACK:
        faults.add(PictureCode.OVEREXPOSED)
    is_white = detail.white_share > MOST_WHITE or detail.clipped_share > MOST_CLIPPED
    if is_white or detail.dark_grey > PALEST_LUNG or detail.grain > MOST_GRAIN:
        faults.add(PictureCode.UNDEREXPOSED)
    extent = anatomy.picture.file_box
    is_small = min(extent.width, extent.height) < SMALL_FILM_SIDE
    if detail.sharpness < (LEAST_SHARPNESS_IF_SMALL if is_small else LEAST_SHARPNESS):
        faults.add(PictureCode.BLURRED)
    return faults


def _file_faults(greys: tuple[float, float] | None) -> set[PictureCode]:
    """Stretching hides a file that is all pale or all dark, but cannot bring its lost greys back."""
    if greys is None:
        return set()
    darkest, brightest = greys
    if darkest > PALEST_FILE:
        return {PictureCode.UNDEREXPOSED}
    return {PictureCode.OVEREXPOSED} if brightest < DARKEST_FILE else set()


def picture_doubts(checked: CheckedPicture, anatomy: Anatomy) -> tuple[Message, ...]:
    """All the picture's doubts. `anatomy` is what was found on the checked picture."""
    faults = _seen_faults(checked.look) | _measured_faults(anatomy) | _file_faults(checked.file_greys)
    doubts = []
    if checked.is_photograph:
        doubts.append(PictureCode.PHOTOGRAPH())
        faults -= CAMERA_FAULTS
    doubts.extend(fault() for fault in LIMITS if fault in faults)
    if anatomy.unseen:
        doubts.append(PictureCode.LUNG_UNSEEN())
    return tuple(doubts)
