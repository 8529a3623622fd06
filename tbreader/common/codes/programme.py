"""Why a row of a lab's sheet was left out, and how an X-ray unit has drifted."""

from tbreader.common.language import mark
from tbreader.common.messages import Code


class LabCode(Code):
    NOBODY = mark("Nobody in the register has this ID.")
    SEVERAL = mark("Several people ({count}) match this ID. Enter the result for the right one in Triage.")
    OTHER_NAME = mark("The sheet names {on_sheet}, but in the register this ID belongs to {registered}.")
    RESULT_UNCLEAR = mark(
        "The result '{text}' is not understood. Write positive, negative, trace or invalid."
    )
    RESISTANCE_UNCLEAR = mark("The rifampicin result '{text}' is not understood, or does not fit '{result}'.")
    DATE_UNCLEAR = mark("The date '{text}' is not understood. Write it year first, as in 2024-05-31.")
    DATE_IN_FUTURE = mark("The date '{text}' is in the future. Check it, and this computer's clock.")
    DATE_TOO_OLD = mark("The date '{text}' is years before this person's first film. Check it.")
    DATE_NEEDED = mark("This person was screened more than once, so the result needs a date.")


class DriftCode(Code):
    SCORES_HIGHER = mark(
        "{unit}: its last {films} films score higher than before (middle score {now}, was {before}). "
        "Check the unit's settings, and whether other kinds of people are being screened."
    )
    SCORES_LOWER = mark(
        "{unit}: its last {films} films score lower than before (middle score {now}, was {before}), so TB "
        "may be missed. Check the unit's settings, and have a clinician read some unflagged films."
    )
    POOR_PICTURES = mark(
        "{unit}: {now}% of its last {films} films were refused or too poor to clear, against {before}% "
        "before. Check the unit, and how people are positioned."
    )
