"""What can go wrong as films arrive and results leave."""

from tbreader.common.language import mark
from tbreader.common.messages import Code


class TransferCode(Code):
    """Trouble with the watched folder, senders that were turned away, and results that were not taken."""

    FOLDER_UNREACHABLE = mark("The watched folder cannot be reached. New films are not being picked up.")
    FILE_UNREADABLE = mark(
        '"{name}" in the watched folder cannot be opened, and has not been picked up. Check your access.'
    )

    UNKNOWN_SENDER = mark(
        "{title} at {address} was turned away, because it is not an allowed sender. "
        "If it is yours, add it in the DICOM network settings."
    )
    WRONG_TITLE = mark(
        "{title} at {address} was turned away, because it called {called}, and this computer is {own}. "
        "Correct the AE title on the sender."
    )
    TOO_BUSY = mark(
        "{title} at {address} was turned away, because too many connections are open. Send again."
    )
    UNKNOWN_COMPRESSION = mark(
        "{title} at {address} sent nothing, because its compression ({syntax}) cannot be read here. "
        "Set it to send uncompressed or lossless films."
    )
    NOT_A_FILM = mark(
        "{title} at {address} sent nothing. Only X-ray films (CR, DX or Secondary Capture) are taken."
    )
    TOO_LARGE = mark(
        "{title} at {address} was cut off, because its film is over the limit of {megabytes} MB."
    )
    NOT_SAVED = mark(
        "A film from {title} at {address} could not be saved. Check for a full disk, and send it again."
    )

    REPORT_NOT_TAKEN = mark("{title} did not take the structured report.")
    PICTURE_NOT_TAKEN = mark("{title} did not take the marked picture.")
