"""The verdict, and the score against the threshold."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from tbreader.engine.decision import Decision
from tbreader.gui import theme
from tbreader.gui.session import Session
from tbreader.gui.widgets import column, label, say
from tbreader.gui.wording import WORDS


class Gauge(QWidget):
    def __init__(self, text_size: int) -> None:
        super().__init__()
        self.decision: Decision | None = None
        self._text_size = text_size
        self.setFixedHeight(text_size + 26)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (decision := self.decision) is None:
            return
        painter, font = QPainter(self), self.font()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        bar = QRectF(7, self.height() - 13, self.width() - 14, 7)
        cut = bar.width() * decision.threshold / 100
        painter.fillRect(bar, QColor("#8a4a33"))
        painter.fillRect(QRectF(bar.left(), bar.top(), cut, bar.height()), QColor(theme.LINE))
        font.setPixelSize(self._text_size)
        painter.setFont(font)
        painter.setPen(QPen(QColor(theme.MUTED), 2))
        painter.drawLine(
            QPointF(bar.left() + cut, bar.top() - 3), QPointF(bar.left() + cut, bar.bottom() + 3)
        )
        painter.drawText(
            self.rect(), Qt.AlignmentFlag.AlignRight, self.tr("Flagged from {0}").format(decision.threshold)
        )
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(QColor(theme.TEXT))
        painter.drawText(
            self.rect(), Qt.AlignmentFlag.AlignLeft, self.tr("TB score {0} of 100").format(decision.score)
        )
        painter.setBrush(QColor("white"))
        painter.drawEllipse(
            QPointF(bar.left() + bar.width() * decision.score / 100, bar.center().y()), 5.5, 5.5
        )


class Answer(QWidget):
    """With `large`, it also says what to do and where the shadow is."""

    def __init__(self, session: Session, large: bool) -> None:
        super().__init__()
        self._session, self._large = session, large
        role = "large" if large else ""
        self.verdict, self.advice, self.where = label(), label(role=role), label(role=role)
        self.gauge, self.notices = Gauge(15 if large else 12), label(role="caution")
        if large:
            self.notices.setStyleSheet("font-size: 14px")
        layout = column(self.verdict, self.advice, self.gauge, self.where, self.notices)
        layout.setSpacing(12 if large else 4)
        self.setLayout(layout)

    def refresh(self, concealed: bool = False) -> None:
        session, entry = self._session, self._session.current
        opened = session.opened(entry)
        decision = None if concealed else session.decision()
        verdict = entry.verdict if entry and (decision or opened.reason) else None
        if verdict:
            text = WORDS.answer(verdict)
        elif entry is None:
            text = self.tr("No film is open")
        elif concealed and opened.finished:
            text = self.tr("Hidden until you answer")
        else:
            text = self.tr("Stopped: no result") if session.loader.paused else self.tr("Analysing…")
        size, padding = (30, 18) if self._large else (15, 6)
        colour = theme.VERDICT_COLOURS[verdict] if verdict else theme.RAISED
        style = (
            f"background: {colour}; color: white; font-size: {size}px; font-weight: 600; padding: "
            f"{padding}px; border-radius: 6px"
        )
        if style != self.verdict.styleSheet():
            self.verdict.setStyleSheet(style)
        self.verdict.setText(text)
        explained = self._large or not (decision and decision.flagged)
        say(self.advice, WORDS.advice(verdict, opened.reason) if verdict and explained else "")
        evidence = opened.evidence
        say(self.where, WORDS.where(evidence, decision) if self._large and evidence and decision else "")
        say(self.notices, WORDS.notices(evidence, decision) if evidence and decision else "")
        self.gauge.decision = decision
        self.gauge.update()
