"""What can be wrong with a file or its header."""

from tbreader.common.language import mark
from tbreader.common.messages import Code


class FilmCode(Code):
    """Refusals, doubts, notices and corrections that come from reading a file."""

    # Refusals
    NOT_FOUND = mark("The file was not found. It may have been moved or deleted.")
    NOT_A_FILE = mark("This is not an ordinary file. Choose a film.")
    CANNOT_OPEN = mark("The file cannot be opened ({cause}). Check the drive and your access.")
    EMPTY = mark("The file is empty. Copy or export it again.")
    DAMAGED = mark("The file is damaged or cut short. Copy or export it again.")
    UNKNOWN_FORMAT = mark(
        "The file is not a DICOM, PNG, JPEG, TIFF or BMP picture. Export it as one of those."
    )
    TOO_MANY_BYTES = mark("The file is over the limit of {gigabytes} GB. Export a single film.")
    INFLATES_TOO_FAR = mark(
        "The file unpacks to more than the limit of {megabytes} MB. Export a single film."
    )
    TOO_MANY_PIXELS = mark(
        "The picture is {width} x {height} pixels, over the limit of {megapixels} megapixels. "
        "Export it at a smaller size."
    )
    SEVERAL_PICTURES = mark("The file holds several pictures. Save the chest film on its own.")
    SEVERAL_FRAMES = mark("The file holds {frames} frames, not one film. Export a single frontal chest film.")
    NO_PIXELS = mark("The DICOM file holds no pixel data, or is cut short. Export the film itself again.")
    UNKNOWN_COMPRESSION = mark("The DICOM file's compression is not supported. Export it uncompressed.")
    OWN_RESULT = mark("This is a tbreader result, not a film. Open the original film.")
    OUT_OF_MEMORY = mark("There is not enough memory to open this film. Close other programs and try again.")

    # Doubts
    AGE_UNREADABLE = mark('The age "{text}" cannot be read. Give the age in years.')
    UNPROCESSED = mark(
        "This is the detector's unprocessed picture, which can hide disease from the analysis. "
        'Send the finished ("for presentation") film instead.'
    )
    OTHER_MODALITY = mark(
        "The header says that this is not an X-ray film (modality {modality}). Have a clinician read it."
    )

    # Notices
    AP_VIEW = mark(
        "This is an AP film. False alarms are more common on AP films; take a standing PA film if you can."
    )
    OVERLAY_DAMAGED = mark("The file's overlay is damaged, so a side marker may be missing.")

    # Corrections
    MIRRORED = mark("The header says that the picture is stored mirrored. Left and right are the patient's.")
