"""The secondary capture's picture: the key image, with the report under it."""

import numpy as np
from PySide6.QtGui import QImage, QPainter

from tbreader.common.arrays import Array
from tbreader.engine.analysis import Evidence
from tbreader.films.film import Film
from tbreader.reports import lines, words
from tbreader.reports.marked import key_image, legend
from tbreader.reports.pages import Flow, Style
from tbreader.reports.report import Report

LEAST_WIDTH = 800  # pixels, so that a narrow film leaves room for the words
MARGIN = 16
LONGEST_PARAGRAPH = 1500  # characters; the structured report has every text whole
ANSWER = Style(28, bold=True, colour="#ffffff", space_above=8)
HEADING = Style(19, bold=True, colour="#ffffff", space_above=10)
NOTE = Style(19, colour="#ffe08a")
BODY = Style(19, colour="#ffffff")
SMALL = Style(16, colour="#b8b8b8", space_above=8)


def caption(report: Report) -> list[tuple[str, Style]]:
    """The paragraphs under the picture."""
    paragraphs = [
        (words.joined(report.details.name, words.particulars(report)), BODY),
        (f"{report.answer.headline()}. {report.answer.sentence()}", ANSWER),
        *((note.words(), NOTE) for note in report.notes),
        (words.correction_words(report.assessment), NOTE),
    ]
    for read in report.reads:
        paragraphs.append((lines.read_heading(read), HEADING))
        paragraphs += [(line.text, BODY) for line in lines.read_lines(read, report)]
    paragraphs += [
        (lines.settlement_words(report.settlement), HEADING),
        (words.score_words(report.assessment), HEADING),
        *((text, BODY) for text in lines.model_lines(report)),
        (legend(report), SMALL),
        (words.limits(report.answer), SMALL),
        (f"{words.origin_words(report.assessment)} {words.small_print()}".strip(), SMALL),
    ]
    return [(text, style) for text, style in paragraphs if text]


def captioned_picture(report: Report, film: Film, evidence: Evidence | None) -> Array:
    """(rows, columns, 3) uint8 RGB."""
    picture = key_image(report, film, evidence)
    width = max(picture.width(), LEAST_WIDTH)
    flow = Flow(width - 2 * MARGIN)
    for text, style in caption(report):
        flow.write(_shortened(text), style)
    height = picture.height() + round(flow.height) + 2 * MARGIN
    sheet = QImage(width, height, QImage.Format.Format_RGBA8888)
    sheet.fill("black")
    painter = QPainter(sheet)
    painter.drawImage((width - picture.width()) // 2, 0, picture)
    painter.translate(MARGIN, picture.height() + MARGIN)
    flow.document.drawContents(painter)
    painter.end()
    colours = sheet.convertToFormat(QImage.Format.Format_RGB888)
    rows = np.frombuffer(colours.constBits(), np.uint8).reshape(height, -1)  # each is padded to four bytes
    return rows[:, : 3 * width].reshape(height, width, 3).copy()


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_PARAGRAPH else f"{text[:LONGEST_PARAGRAPH]}\N{HORIZONTAL ELLIPSIS}"
