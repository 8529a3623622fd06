"""The quiz's sheet of results as a PDF, with a picture of each missed case."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from PySide6.QtGui import QImage, QPainter

from tbreader.app.teach.case_set import Case, as_points, call_words
from tbreader.app.teach.sheet import mistakes, sheet_tables
from tbreader.app.teach.sitting import Sitting
from tbreader.app.viewing.drawing import Style
from tbreader.common.language import tr, with_translation_notice
from tbreader.gui.film.painting import as_qimage, pen_of, polygon
from tbreader.reports.pages import HEADING, STRONG, TITLE, Pages
from tbreader.reports.words import date_words

MOST_PICTURES = 60
PICTURE_HEIGHT = 300


def save_pdf(path: Path, title: str, sittings: Sequence[Sitting]) -> None:
    """`title` is the case set's. It may run on a worker's thread."""
    caveat = tr("A teaching exercise. It does not qualify anyone to read films.")
    pages = Pages(tr("Quiz results"), with_translation_notice(caveat))
    pages.write(pages.title, TITLE)
    pages.write(f"{title} · {date_words(date.today())}")
    for heading, (header, *rows) in sheet_tables(sittings).items():
        pages.write(heading, HEADING)
        if rows:
            pages.table([str(text) for text in header], rows)
        else:
            pages.write(tr("No case was missed."))
    missed = {attempt.number: attempt.case for _, attempt in mistakes(sittings)}
    for number in sorted(missed)[:MOST_PICTURES]:
        case = missed[number]
        pages.picture(_outlined(case), PICTURE_HEIGHT)
        caption = tr("Case {number}, above: {answer}").format(number=number, answer=call_words(case.answer))
        pages.write(caption, STRONG)
    pages.save(path)


def _outlined(case: Case) -> QImage:
    image = as_qimage(case.film().pixels).convertToFormat(QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen_of(Style.TRUE))
        for lesion in as_points(case.lesions):
            painter.drawPolygon(polygon(lesion))
    return image
