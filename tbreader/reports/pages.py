"""Text, tables and pictures that flow over as many pages as they need, for a PDF or a printer.

Text is never read as markup. Qt shapes it, and finds each script's font among those installed.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
    QTextLength,
    QTextTableFormat,
)
from PySide6.QtWidgets import QApplication

from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.common.storage import write_whole

WIDTH, HEIGHT = 720, 1060  # of the printed area, in the units that every size here is given in
MARGIN_MM = 15
RESOLUTION = 300  # dots an inch
INK, GREY, RULE = "#000000", "#555555", "#bbbbbb"
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute  # also for a line that starts in Arabic


@dataclass(frozen=True)
class Style:
    """How a paragraph looks."""

    size: int
    bold: bool = False
    colour: str = INK
    space_above: int = 3


TITLE = Style(24, bold=True)
HEADING = Style(15, bold=True, space_above=12)
BODY = Style(13)
STRONG = Style(13, bold=True)
SMALL = Style(10, colour=GREY)


def start_qt() -> None:
    """Fonts need an application object. Outside the window, this makes one that needs no display."""
    if QApplication.instance() is None:
        QApplication(["tbreader", "-platform", "windows" if os.name == "nt" else "offscreen"])


def _searchable_font() -> QFont:
    font = QFont()
    font.setFeature(QFont.Tag("liga"), 0)  # a ligature would keep a search from finding the word
    return font


def _letters(style: Style) -> QTextCharFormat:
    font = _searchable_font()
    font.setPixelSize(style.size)
    font.setBold(style.bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    letters = QTextCharFormat()
    letters.setFont(font)
    letters.setForeground(QColor(style.colour))
    return letters


class Flow:
    """Content of one width, from top to bottom."""

    def __init__(self, width: int = WIDTH) -> None:
        start_qt()
        self._width = width
        self.document = QTextDocument()
        self.document.setDefaultFont(_searchable_font())
        self.document.setDocumentMargin(0)
        self.document.setUseDesignMetrics(True)
        self.document.setTextWidth(width)
        self._cursor = QTextCursor(self.document)

    @property
    def height(self) -> float:
        """Of all that has been added."""
        return self.document.size().height()

    def write(self, text: str, style: Style = BODY) -> None:
        """Adds a paragraph, unless the text is empty."""
        if text:
            self._start_paragraph(style.space_above, LEFT)
            self._cursor.insertText("\N{LINE SEPARATOR}".join(text.splitlines()), _letters(style))

    def picture(self, image: QImage, height: float, new_page: bool = False) -> None:
        """Adds a picture, centred, as large as fits the width and this height."""
        name = f"picture:{image.cacheKey()}"
        self.document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
        scale = min(self._width / image.width(), height / image.height())
        placed = QTextImageFormat()
        placed.setName(name)
        placed.setWidth(image.width() * scale)
        placed.setHeight(image.height() * scale)
        self._start_paragraph(HEADING.space_above, Qt.AlignmentFlag.AlignHCenter)
        if new_page:
            paragraph = self._cursor.blockFormat()
            paragraph.setPageBreakPolicy(QTextBlockFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            self._cursor.setBlockFormat(paragraph)
        self._cursor.insertImage(placed)

    def table(self, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        """Adds a table of the full width. Its header repeats on each page."""
        look = QTextTableFormat()
        look.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
        look.setBorder(1)
        look.setBorderBrush(QColor(RULE))
        look.setBorderCollapse(True)
        look.setCellPadding(4)
        look.setTopMargin(6)
        look.setHeaderRowCount(1)
        table = self._cursor.insertTable(1 + len(rows), len(header), look)
        for row, values in enumerate([header, *rows]):
            letters = _letters(BODY if row else STRONG)
            for column, value in enumerate(values):
                table.cellAt(row, column).firstCursorPosition().insertText(str(value), letters)
        self._cursor.movePosition(QTextCursor.MoveOperation.End)

    def _start_paragraph(self, space_above: int, alignment: Qt.AlignmentFlag) -> None:
        paragraph = QTextBlockFormat()
        paragraph.setTopMargin(space_above)
        paragraph.setAlignment(alignment)
        paragraph.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        if self._cursor.atBlockStart():
            self._cursor.setBlockFormat(paragraph)
        else:
            self._cursor.insertBlock(paragraph)


class Pages(Flow):
    """A document whose pages all end in the same footer. `title` names it, and is not printed."""

    def __init__(self, title: str, footer: str = "") -> None:
        super().__init__()
        self.title = title
        self._footer = footer
        self._page_height = int(HEIGHT - self._footer_of(1, 2).height - HEADING.space_above)
        self.document.setPageSize(QSizeF(WIDTH, self._page_height))

    @property
    def room(self) -> float:
        """The height that is left on the last page."""
        last = self.document.documentLayout().blockBoundingRect(self.document.lastBlock())
        return self._page_height - last.bottom() % self._page_height

    def save(self, path: Path) -> None:
        """Writes an A4 PDF, whole or not at all."""
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF(*[MARGIN_MM] * 4), QPageLayout.Unit.Millimeter)
        writer.setResolution(RESOLUTION)
        writer.setTitle(self.title)
        self.paint(writer)
        write_whole(path, bytes(buffer.data().data()))

    def paint(self, device: QPagedPaintDevice) -> None:
        """Prints on a QPrinter or a QPdfWriter, scaled to its paper."""
        painter = QPainter()
        if not painter.begin(device):
            raise InputError(tr("The printer did not take the page."))
        scale = min(device.width() / WIDTH, device.height() / HEIGHT)
        painter.scale(scale, scale)
        count = self.document.pageCount()
        for index in range(count):
            if index:
                device.newPage()
            top = index * self._page_height
            _draw(painter, self.document, -top, QRectF(0, top, WIDTH, self._page_height))
            footer = self._footer_of(index + 1, count)
            _draw(painter, footer.document, HEIGHT - footer.height, QRectF())
        painter.end()

    def _footer_of(self, number: int, count: int) -> Flow:
        footer = Flow()
        footer.write(self._footer, SMALL)
        if count > 1:
            footer.write(tr("Page {number} of {count}").format(number=number, count=count), SMALL)
        return footer


def _draw(painter: QPainter, document: QTextDocument, shift: float, part: QRectF) -> None:
    painter.save()
    painter.translate(0, shift)
    document.drawContents(painter, part)
    painter.restore()
