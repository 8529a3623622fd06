"""One report on a film, and its PDF, DICOM, JSON and table forms."""
