"""The screening summary on paper, and the chart that it shares with the window."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from tbreader.common.language import tr
from tbreader.register.cascade import Cascade
from tbreader.reports.pages import HEADING, INK, SMALL, STRONG, TITLE, WIDTH, Pages
from tbreader.reports.summary import (
    Grouping,
    Summary,
    definitions,
    group_table,
    grouping_words,
    key_figures,
    period_words,
    stages,
)
from tbreader.reports.words import small_print

BAR_COLOURS = ("#4f8fcc", "#d9a441", "#4fa596", "#d96a45", "#7aa65a")
BAR_SHARE = 0.72  # of a row's height
GAP = 10
CHART_HEIGHT = 170
CHART_TEXT_SIZE = 14
SHARPNESS = 3  # image pixels to a unit of the page


def paint_cascade(painter: QPainter, area: QRectF, cascade: Cascade, ink: str) -> None:
    """A bar for each step, with its count and its share of the screened, in the painter's font."""
    steps = stages(cascade)
    counts = [f"{people}  ({people / cascade.screened:.1%})" if people else "0" for _, people in steps]
    counts[0] = str(cascade.screened)
    width_of = painter.fontMetrics().horizontalAdvance
    title_width = max(width_of(title) for title, _ in steps) + GAP
    longest_bar = area.width() - title_width - max(map(width_of, counts)) - 2 * GAP
    row_height = area.height() / len(steps)
    painter.setPen(QColor(ink))
    for row, ((title, people), count) in enumerate(zip(steps, counts, strict=True)):
        line = QRectF(area.left(), area.top() + row * row_height, area.width(), BAR_SHARE * row_height)
        length = max(longest_bar * people / cascade.screened, 1) if people else 0
        bar = QRectF(line.left() + title_width, line.top(), length, line.height())
        painter.fillRect(bar, QColor(BAR_COLOURS[row]))
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, title)
        painter.drawText(
            line.adjusted(title_width + length + GAP, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, count
        )


def summary_pages(summary: Summary, clinic_name: str = "") -> Pages:
    """To save as a PDF, or to print."""
    pages = Pages(tr("TB screening summary"), footer=small_print())
    pages.write(pages.title, TITLE)
    pages.write(clinic_name, STRONG)
    pages.write(period_words(summary.period))
    pages.picture(_chart(summary.total), CHART_HEIGHT)
    for title, value in key_figures(summary.total):
        pages.write(tr("{title}: {value}").format(title=title, value=value))
    for warning in summary.warnings:
        pages.write(warning.words(), STRONG)
    for grouping in (Grouping.SEX, Grouping.AGE):
        header, *rows = group_table(summary, grouping)
        pages.write(grouping_words(grouping), HEADING)
        pages.table(list(map(str, header)), rows)
    pages.write(definitions(), SMALL)
    return pages


def _chart(cascade: Cascade) -> QImage:
    image = QImage(WIDTH * SHARPNESS, CHART_HEIGHT * SHARPNESS, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.scale(SHARPNESS, SHARPNESS)
        font = painter.font()
        font.setPixelSize(CHART_TEXT_SIZE)
        painter.setFont(font)
        paint_cascade(painter, QRectF(0, 0, WIDTH, CHART_HEIGHT), cascade, INK)
    return image
