"""The reasons for an answer, and what can be wrong with the register."""

from tbreader.common.language import mark
from tbreader.common.messages import Code


class ReasonCode(Code):
    """None of these names HIV, because a slip shows them."""

    CHILD = mark("The patient is under 15, and the models are for adults. A clinician must read this film.")
    AGE_UNREADABLE = mark("The age could not be understood. Give it in years.")
    NOT_SCORED = mark("The film has not been scored yet.")
    SYMPTOMS_OR_RISK = mark("The patient's answers call for a TB test, whatever the film shows.")
    READ_TB = mark("A reader saw signs of TB.")
    READ_OTHER = mark("A reader saw another abnormality.")
    READ_NORMAL = mark("A reader found the film normal.")
    READERS_DISAGREE = mark("The readers disagree. TB is not ruled out until they settle it.")
    INADEQUATE = mark("A reader found the picture too poor to report. Retake it.")
    OTHER_FILM = mark("Another recent film of this person is abnormal.")
    TEST_POSITIVE = mark("A TB test was positive.")
    RIFAMPICIN_RESISTANT = mark("The TB is resistant to rifampicin. Refer for drug-resistant treatment.")
    TEST_NEGATIVE = mark("A TB test was negative.")
    TEST_INVALID = mark("The TB test gave no result. Send another sample.")
    IDENTITY_CONFLICT = mark(
        "What was typed ({typed}) differs from the film's own details ({header}). Check whose film this is."
    )
    POSSIBLE_MATCH = mark(
        "Someone with the same name or ID has records that would change this answer. "
        "Say whether they are the same person."
    )


class RegisterCode(Code):
    LOCKED = mark("The register is locked by another program. Close that program and try again.")
    DAMAGED = mark("The register is damaged. Restore a backup.")
    NEWER = mark("The register was written by a newer tbreader. Upgrade this one.")
    DISK_FULL = mark("The disk is full, so the register cannot be used. Free some space and try again.")
    UNREACHABLE = mark("The register cannot be used ({cause}). Check the disk and your access to it.")
    OLD_RESULT = mark("This result is from tbreader 0.2 or earlier, which kept no findings or threshold.")
    OLD_DOUBT = mark("Part of a lung was not seen. A clinician must read this film.")
    OLD_REFUSAL = mark("The film was refused: {reason}")
