"""The slip that a patient takes to the lab.

Many people see it, so it gives the next step and never the reason: with a film that shows nothing, the
reason for a test could be HIV.
"""

from tbreader.common.language import tr
from tbreader.register.verdicts import step_words
from tbreader.reports import words
from tbreader.reports.pages import SMALL, Pages, Style
from tbreader.reports.report import Report

CLINIC = Style(20, bold=True)
CAPTION = Style(12, colour=SMALL.colour, space_above=14)
VALUE = Style(22, bold=True, space_above=0)
WARNING = Style(15, bold=True, space_above=14)
TO_FILL_IN = "_" * 30


def slip_pages(report: Report, clinic_name: str) -> Pages:
    """The slip, at the top of one sheet. A name or ID that is not known gets a line to write on."""
    pages = Pages(tr("TB screening slip"))
    pages.write(clinic_name, CLINIC)
    pages.write(pages.title, Style(15))
    fields = {
        tr("Name"): report.details.name or TO_FILL_IN,
        tr("Patient ID"): report.details.patient_id or TO_FILL_IN,
        tr("Date"): words.date_words(report.day),
        tr("Next step"): step_words(report.answer.step),
    }
    for caption, value in fields.items():
        pages.write(caption, CAPTION)
        pages.write(value, VALUE)
    if report.warnings:  # their own words name whoever is in the header
        pages.write(tr("The name or ID differs from the film's. Check whose film this is."), WARNING)
    pages.write(words.small_print(), Style(SMALL.size, colour=SMALL.colour, space_above=20))
    return pages
