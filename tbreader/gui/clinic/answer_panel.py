"""The Triage form of a `Report`. It puts the report into words and decides nothing."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QWidget

from tbreader.common.language import tr
from tbreader.engine.assessment import Assessment
from tbreader.gui import theme
from tbreader.gui.widgets import column, label, say
from tbreader.register.verdicts import Step
from tbreader.reports import lines, words
from tbreader.reports.report import Report

TOP_SCORE = 100
FLAGGED_COLOUR = "#8a4a33"
GAUGE_HEIGHT, BAR_HEIGHT, DOT_RADIUS = 16, 6, 6
SHOWN_PARTS = (lines.Part.IMPRESSION, lines.Part.RECOMMENDATION, lines.Part.COMMENT, lines.Part.ADDENDUM)


class Gauge(QWidget):
    """The score as a dot on a bar that changes colour at the threshold."""

    def __init__(self) -> None:
        super().__init__()
        self._score = self._threshold = 0.0
        self.setFixedHeight(GAUGE_HEIGHT)

    def show_score(self, assessment: Assessment | None) -> None:
        """It is hidden where there is no score."""
        self.setHidden(assessment is None or assessment.score is None)
        if assessment and assessment.score is not None:
            self._score, self._threshold = assessment.score, assessment.threshold
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        bar = QRectF(DOT_RADIUS, (GAUGE_HEIGHT - BAR_HEIGHT) / 2, self.width() - 2 * DOT_RADIUS, BAR_HEIGHT)
        cut = bar.left() + bar.width() * self._threshold / TOP_SCORE
        painter.fillRect(bar, QColor(theme.LINE))
        painter.fillRect(QRectF(QPointF(cut, bar.top()), bar.bottomRight()), QColor(FLAGGED_COLOUR))
        painter.setPen(QPen(QColor(theme.MUTED), 2))
        painter.drawLine(QPointF(cut, 0), QPointF(cut, GAUGE_HEIGHT))
        painter.setBrush(QColor("white"))
        dot = QPointF(bar.left() + bar.width() * self._score / TOP_SCORE, bar.center().y())
        painter.drawEllipse(dot, DOT_RADIUS - 1, DOT_RADIUS - 1)


def _read_lines(report: Report) -> list[str]:
    found = []
    for read in report.reads:
        said = (line.text for line in lines.read_lines(read, report) if line.part in SHOWN_PARTS)
        found.append(" ".join([f"{lines.read_heading(read)}.", *said]))
    if report.settlement:
        found.append(lines.settlement_words(report.settlement))
    return found


class AnswerPanel(QWidget):
    """The next step in one large sentence, then why."""

    def __init__(self) -> None:
        super().__init__()
        self.name, self.particulars = label(role="name"), label(role="muted")
        self.step, self.verdict = label(role="step"), label(role="verdict")
        self.reasons = label(role="reason")
        self.records, self.where = label(role="note"), label(role="note")
        self.score, self.small_print = label(), label(role="muted")
        self._gauge = Gauge()
        self._banner = QFrame()
        self._banner.setObjectName("banner")
        self._banner.setLayout(column(self.step, self.verdict, margin=14))
        who = column(self.name, self.particulars)
        who.setSpacing(1)
        details = (self.reasons, self.records, self.where, self.score, self._gauge, self.small_print)
        layout = column(who, self._banner, *details, None)
        layout.setSpacing(9)
        self.setLayout(layout)

    def show_nothing(self, heading: str, hint: str = "") -> None:
        """In place of a report."""
        self._show_banner(heading, hint, theme.RAISED)
        for text in (self.name, self.particulars, self.reasons, self.records, self.where):
            say(text, "")
        say(self.score, "")
        say(self.small_print, "")
        self._gauge.show_score(None)

    def show_report(self, report: Report) -> None:
        """Give it a report without identity to hide that."""
        answer, assessment = report.answer, report.assessment
        if answer.step is Step.WAIT:
            self.show_nothing(tr("Analysing…"))
        else:
            self._show_banner(answer.sentence(), answer.headline(), theme.VERDICT_COLOURS[answer.verdict])
            say(self.reasons, "\n".join(note.words() for note in report.notes))
            say(self.records, "\n".join([*_read_lines(report), *lines.care_lines(report)]))
            say(self.where, words.where_words(assessment))
            say(self.score, words.score_words(assessment))
            self._gauge.show_score(assessment)
            small_print = (words.limits(answer), words.correction_words(assessment))
            say(self.small_print, "\n".join(filter(None, small_print)))
        say(self.name, words.name_words(report))
        say(self.particulars, words.particulars(report))

    def _show_banner(self, sentence: str, verdict: str, colour: str) -> None:
        self.step.setText(sentence)
        say(self.verdict, verdict)
        style = f"#banner {{ background: {colour}; border-radius: 6px; }}"
        if style != self._banner.styleSheet():
            self._banner.setStyleSheet(style)
