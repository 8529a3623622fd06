"""What can be wrong with a picture."""

from tbreader.common.language import mark
from tbreader.common.messages import Code


class PictureCode(Code):
    ANALYSIS_FAILED = mark("The analysis failed ({error}). A clinician must read this film.")
    LOOKS_LIKE_CHILD = mark(
        "This looks like a child's chest. Give the age, or ask a clinician."
    )
    OBJECT_OVER_LUNG = mark("A button, chain or other object covers the lung. Remove it and retake.")


# The doubts and refusals that a new exposure can mend.
RETAKE = (PictureCode.OBJECT_OVER_LUNG,)
