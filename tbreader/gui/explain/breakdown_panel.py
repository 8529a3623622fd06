"""The subscores of one film: those that make its score, those that describe it, and the classic ones."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from tbreader.app.explain.breakdown import Breakdown
from tbreader.common.language import tr
from tbreader.gui.explain.subscore_rows import SubscoreRows
from tbreader.gui.widgets import column, label, panel, row, say, scrolling, tick


class BreakdownPanel(QWidget):
    """It draws a Breakdown. Whoever embeds it draws the selected row's evidence on the film."""

    def __init__(self, breakdown: Breakdown) -> None:
        super().__init__()
        self._breakdown = breakdown
        self.scoring, self.describing, self.classic = SubscoreRows(), SubscoreRows(), SubscoreRows()
        for rows in (self.scoring, self.describing, self.classic):
            rows.chosen.connect(breakdown.select)
        self.published = tick(tr("As published (Hogeweg)"), breakdown.use_published)
        self.evidence_note, self._classic_note = label(role="caution"), label(role="muted")
        makes_score = label(tr("What makes the score"), "heading")
        self._describes = label(tr("Describes the film, and gives no points"), "heading")
        hint = tr(
            "Click a row to see its evidence. The dot is this film, among most normal films (blue) "
            "and most TB films (orange)."
        )
        self._content = panel(
            column(
                row(makes_score, label(tr("Points"), "muted", wrap=False), grow=makes_score),
                self.scoring,
                label(hint, "muted"),
                self._describes,
                self.describing,
                self.published,
                self._classic_note,
                self.classic,
                None,
                margin=5,
            )
        )
        area = scrolling(self._content)
        self.setLayout(column(area, self.evidence_note, grow=area))
        breakdown.changed.connect(self._update)

    def showEvent(self, event: QShowEvent) -> None:
        self._update()

    def _update(self) -> None:
        if not self.isVisible():
            return
        breakdown = self._breakdown
        self._content.setVisible(breakdown.evidence is not None)
        self.scoring.show_rows(breakdown.scoring_rows, breakdown.selected)
        self.describing.show_rows(breakdown.describing_rows, breakdown.selected)
        self.classic.show_rows(breakdown.published_rows, breakdown.selected)
        self._describes.setVisible(bool(self.describing.rows))
        self.published.setChecked(breakdown.published)
        say(self._classic_note, self._classic_words())
        shown = breakdown.shown
        is_blank = shown is not None and shown.is_blank
        say(self.evidence_note, tr("This subscore found nothing on this film.") if is_blank else "")

    def _classic_words(self) -> str:
        if self._breakdown.measuring:
            return tr("Measuring…")
        if self.classic.rows:
            return tr("The paper's classic systems, for comparison. They give no points.")
        return self._breakdown.problem
