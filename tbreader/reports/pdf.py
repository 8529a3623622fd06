"""The report as pages, for a PDF or a printer."""

from datetime import datetime

from tbreader.common.language import tr, with_translation_notice
from tbreader.engine.analysis import Evidence
from tbreader.films.film import Film
from tbreader.register.reads import Read
from tbreader.reports import lines, words
from tbreader.reports.lines import Part
from tbreader.reports.marked import key_image, legend
from tbreader.reports.pages import BODY, GREY, HEADING, SMALL, STRONG, TITLE, Pages, Style
from tbreader.reports.report import Report

ANSWER = Style(28, bold=True, space_above=12)
NEXT_STEP = Style(17)
LEAST_PICTURE, LARGEST_PICTURE = 320, 720  # heights; with less room, the picture gets a page of its own
BELOW_PICTURE = 50  # for the space around it, and its legend
LONGEST_NAME = 80  # characters of it in the footer, which tells whose a loose page is
STRONG_PARTS = (Part.IMPRESSION, Part.SIGNATURE)


def report_pages(report: Report, film: Film | None, evidence: Evidence | None) -> Pages:
    """One page, unless the readers have written more. A file that could not be opened has no film."""
    printed = tr("Printed {time}.").format(time=words.time_words(datetime.now()))
    caveat = tr("Its figures come from public retrospective films. Its score is not a diagnosis.")
    patient = words.joined(report.details.name[:LONGEST_NAME], report.details.patient_id[:LONGEST_NAME])
    made = words.joined(patient, f"{words.origin_words(report.assessment)} {printed}".strip())
    footer = with_translation_notice(f"{made}\n{words.disclaimer()} {caveat}")
    pages = Pages(tr("Chest X-ray screening for TB"), footer)
    _write_patient(pages, report)
    _write_answer(pages, report)
    for read in report.reads:
        _write_read(pages, read, report)
    pages.write(lines.settlement_words(report.settlement), HEADING)
    _write_model(pages, report)
    if report.care:
        pages.write(tr("Tests and treatment"), HEADING)
        pages.write("\n".join(lines.care_lines(report)))
    if film and (evidence or not report.identity_hidden):
        room = pages.room - BELOW_PICTURE
        fits = room >= LEAST_PICTURE
        height = min(room, LARGEST_PICTURE) if fits else LARGEST_PICTURE
        pages.picture(key_image(report, film, evidence), height, new_page=not fits)
        pages.write(legend(report), SMALL)
    return pages


def _write_patient(pages: Pages, report: Report) -> None:
    pages.write(pages.title, Style(13, colour=GREY))
    pages.write(words.name_words(report), TITLE)
    pages.write(words.particulars(report))
    if report.file_name:
        pages.write(tr("File: {name}").format(name=report.file_name), SMALL)
    for warning in report.warnings:
        pages.write(warning.words(), STRONG)


def _write_answer(pages: Pages, report: Report) -> None:
    pages.write(report.answer.headline(), ANSWER)
    pages.write(report.answer.sentence(), NEXT_STEP)
    for note in report.notes:
        if note not in report.warnings:
            pages.write(note.words(), STRONG)
    pages.write(words.limits(report.answer))
    pages.write(words.correction_words(report.assessment))


def _write_read(pages: Pages, read: Read, report: Report) -> None:
    pages.write(lines.read_heading(read), HEADING)
    for line in lines.read_lines(read, report):
        pages.write(line.text, STRONG if line.part in STRONG_PARTS else BODY)


def _write_model(pages: Pages, report: Report) -> None:
    assessment = report.assessment
    if assessment is None or assessment.score is None:
        return
    pages.write(tr("The model's result"), HEADING)
    pages.write(words.score_words(assessment))
    pages.write("\n".join(lines.model_lines(report)))
