"""What can be wrong with a picture, and what is done to put it right."""

from tbreader.common.language import mark
from tbreader.common.messages import Code


class PictureCode(Code):
    # Refusals: the film is not scored.
    ANALYSIS_FAILED = mark("The analysis failed ({error}). A clinician must read this film.")
    TOO_SMALL = mark(
        "The picture is too small ({width} x {height} pixels; each side must be at least {least}). "
        "Open the full-size film."
    )
    MOSTLY_BORDER = mark("Inside its borders the picture is too small. Open the full-size film.")
    BLANK = mark("The picture is blank, or has almost no shades of grey. Export the film again.")
    SIDE_VIEW = mark(
        "This looks like a side view, not a frontal chest X-ray. Open the front (PA or AP) view."
    )
    LUNGS_MISSING = mark(
        "Much of the lungs is missing from the picture. Retake it with both lungs whole in the picture."
    )
    NOT_A_CHEST = mark("This does not look like a frontal chest X-ray. Open a front (PA or AP) chest film.")
    WAY_UP_UNCLEAR = mark(
        "It is not clear which way up this picture is. Open the original film from the X-ray unit."
    )

    # Doubts: the film is scored and may be flagged, but it is not cleared.
    TOP_HIDDEN = mark(
        "The top of the lungs is hidden or cut off. Open the collimator upwards, move any shield, "
        "and retake with the shoulders in the picture."
    )
    BASE_HIDDEN = mark(
        "The bottom of the lungs is hidden or cut off. Open the collimator downwards, lower any shield, "
        "and retake with the lowest ribs in the picture."
    )
    RIGHT_HIDDEN = mark(
        "The outer part of the patient's right lung is hidden or cut off. Centre the patient, "
        "open the collimator wider, move any shield, and retake."
    )
    LEFT_HIDDEN = mark(
        "The outer part of the patient's left lung is hidden or cut off. Centre the patient, "
        "open the collimator wider, move any shield, and retake."
    )
    LUNG_COVERED = mark("A shield or label hides part of a lung. Move it away from the chest and retake.")
    OBJECT_OVER_LUNG = mark(
        "A button, chain or other object covers the lung. Remove it and retake. "
        "If it cannot be removed, have a clinician read the film."
    )
    OVEREXPOSED = mark("The lungs are too dark to show their detail. Lower the exposure (mAs) and retake.")
    UNDEREXPOSED = mark(
        "The picture is too pale or grainy to show the lungs' detail. Raise the exposure (mAs) and retake."
    )
    BLURRED = mark("The picture is blurred. Ask the patient to keep still and hold their breath, and retake.")
    PHOTOGRAPH = mark(
        "This looks like a photograph of a film, which can hide faint disease. "
        "Use the X-ray unit's own file, or have a clinician read the film."
    )
    LOOKS_LIKE_CHILD = mark("This looks like a child's chest. Give the age, or ask a clinician.")
    LUNG_UNSEEN = mark(
        "A lung could not be made out: it may be airless or destroyed. Its outline is a guess."
    )

    # Notices.
    HEART_ON_RIGHT = mark(
        "The heart seems to be on the right. The picture may be mirrored, so the sides may be swapped."
    )

    # Corrections, worded for a list.
    INVERTED = mark("inverted")
    TURNED_ANTICLOCKWISE = mark("rotated 90 degrees anticlockwise")
    TURNED_OVER = mark("rotated 180 degrees")
    TURNED_CLOCKWISE = mark("rotated 90 degrees clockwise")
    CROPPED_TO_FILM = mark("cropped to the film")


# The doubts and refusals that a new exposure can mend.
RETAKE = (
    PictureCode.LUNGS_MISSING,
    PictureCode.TOP_HIDDEN,
    PictureCode.BASE_HIDDEN,
    PictureCode.RIGHT_HIDDEN,
    PictureCode.LEFT_HIDDEN,
    PictureCode.LUNG_COVERED,
    PictureCode.OBJECT_OVER_LUNG,
    PictureCode.OVEREXPOSED,
    PictureCode.UNDEREXPOSED,
    PictureCode.BLURRED,
)
