"""A stand-in for an X-ray unit that sends its films by C-STORE, on loopback."""

import pydicom
from pynetdicom import AE


def send_film(path, port, title="UNIT"):
    """The receiver's status, or None if it refused the connection."""
    film, unit = pydicom.dcmread(path), AE(title)
    unit.add_requested_context(film.SOPClassUID, film.file_meta.TransferSyntaxUID)
    association = unit.associate("127.0.0.1", port, ae_title="TBREADER")
    if not association.is_established:
        return None
    status = association.send_c_store(film).Status
    association.release()
    return status
