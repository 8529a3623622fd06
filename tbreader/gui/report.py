"""The one-page report, for a PDF or a printer."""

from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QObject, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
)

from tbreader.common.errors import InputError
from tbreader.common.storage import write_whole
from tbreader.engine.scoring.profiles import Profile
from tbreader.gui import theme
from tbreader.gui.wording import WORDS, from_engine
from tbreader.records.opening import Opened
from tbreader.records.worklist import Entry
from tbreader.reports.marked import display_picture, marked_film

WIDTH, HEIGHT = 720, 1020  # the page's own units
FOOTER = 50
LONGEST_NAME = 120
WRAPPED = Qt.TextFlag.TextWordWrap.value


class Report(QObject):
    def __init__(self, entry: Entry, opened: Opened, profile: Profile, hide_identity: bool) -> None:
        super().__init__()
        self._entry, self._opened, self._profile, self._hide = entry, opened, profile, hide_identity
        self._decision = opened.decision(profile, entry.identity.age)

    def save(self, path: Path) -> None:
        buffer = QBuffer()
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF(15, 15, 15, 15), QPageLayout.Unit.Millimeter)
        writer.setResolution(300)
        writer.setTitle(self.tr("Chest X-ray screening for TB"))
        self.paint(writer)
        write_whole(path, bytes(buffer.data().data()))

    def paint(self, page: QPagedPaintDevice) -> None:
        painter = QPainter()
        if not painter.begin(page):
            raise InputError(self.tr("The printer did not take the page."))
        painter.scale(*[min(page.width() / WIDTH, page.height() / HEIGHT)] * 2)
        self._film(painter, self._words(painter) + 6)
        made = self.tr("Model {0} · profile {1} · threshold {2} · printed {3}").format(
            self._profile.model,
            self._profile.name,
            self._profile.threshold,
            f"{datetime.now():%Y-%m-%d %H:%M}",
        )
        caveat = self.tr("Its figures come from public retrospective films. This is not a diagnosis.")
        _write(painter, HEIGHT - FOOTER + 8, f"{made}\n{WORDS.disclaimer()} {caveat}", 10, colour="#555")
        painter.end()

    def _words(self, painter: QPainter) -> float:
        entry, evidence, decision, verdict = (
            self._entry,
            self._opened.evidence,
            self._decision,
            self._entry.verdict,
        )
        assert verdict
        y = _write(painter, 0, self.tr("Chest X-ray screening for TB"), 13, colour="#555")
        y = _write(painter, y, entry.title(self._hide)[:LONGEST_NAME], 22, bold=True)
        y = _write(painter, y, WORDS.particulars(entry, self._hide), 13)
        y = _write(
            painter, y, "" if self._hide else self.tr("File: {0}").format(entry.path.name), 10, colour="#555"
        )
        y = _write(painter, y, from_engine(entry.caption), 13, bold=True)
        y = _write(
            painter, y + 10, WORDS.answer(verdict), 30, bold=True, colour=theme.VERDICT_COLOURS[verdict]
        )
        y = _write(painter, y, WORDS.advice(verdict, self._opened.reason), 16)
        if evidence and decision:
            score = self.tr("TB score {0} out of 100. Films are flagged from {1}.").format(
                decision.score, decision.threshold
            )
            y = _write(painter, y + 4, f"{score} {WORDS.where(evidence, decision)}", 13)
            y = _write(painter, y, WORDS.notices(evidence, decision), 13, bold=True)
        return y

    def _film(self, painter: QPainter, top: float) -> None:
        if film := self._opened.film:
            evidence = self._opened.evidence
            pixels = marked_film(
                display_picture(film, evidence), evidence, self._decision, chest_only=self._hide
            )
            rows, columns = pixels.shape[:2]
            scale = min(WIDTH / columns, (HEIGHT - FOOTER - top) / rows)
            image = QImage(pixels.data, columns, rows, 3 * columns, QImage.Format.Format_RGB888).copy()
            painter.drawImage(
                QRectF((WIDTH - columns * scale) / 2, top, columns * scale, rows * scale), image
            )


def _write(
    painter: QPainter, top: float, text: str, size: int, bold: bool = False, colour: str = "black"
) -> float:
    """Returns where the next line starts."""
    if not text:
        return top
    font = QFont()
    font.setPixelSize(size)
    font.setBold(bold)
    font.setFeature(QFont.Tag("liga"), 0)  # a ligature would keep a search from finding the word
    painter.setFont(font)
    painter.setPen(QColor(colour))
    room = QRectF(0, top, WIDTH, HEIGHT - top)
    painter.drawText(room, WRAPPED, text)
    return painter.boundingRect(room, WRAPPED, text).bottom() + 4
