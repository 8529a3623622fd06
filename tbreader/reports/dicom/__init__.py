"""A report as DICOM objects in the film's own study: a secondary capture and a structured report."""
