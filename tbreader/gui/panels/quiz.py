"""Mark the film, then reveal."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tbreader.common.arrays import Array, Points
from tbreader.common.geometry import contains, directions
from tbreader.gui.film.styles import Drawing, Style
from tbreader.gui.film.viewer import Viewer
from tbreader.gui.session import Session
from tbreader.gui.widgets import button, label, row
from tbreader.gui.wording import WORDS
from tbreader.records.worklist import Entry

MARK_RADIUS = 0.012  # of the film's width


class Quiz(QWidget):
    changed = Signal()

    def __init__(self, session: Session, viewer: Viewer) -> None:
        super().__init__()
        self._session, self._viewer = session, viewer
        self._entry: Entry | None = None
        self._marks: list[Array] = []
        self._revealed = False
        self.switch, self.reveal = (
            button(self.tr("Quiz"), self._restart),
            button(self.tr("Reveal"), self._reveal),
        )
        self.switch.setCheckable(True)
        self.text = label()
        self.setLayout(row(self.switch, self.reveal, self.text, grow=self.text))
        viewer.view.clicked.connect(self._click)

    @property
    def is_asking(self) -> bool:
        return self.switch.isChecked() and not self._revealed

    def _restart(self) -> None:
        self._marks, self._revealed = [], False
        self.changed.emit()

    def _reveal(self) -> None:
        self._revealed = True
        self.changed.emit()

    def _click(self, point: Array) -> None:
        if self.is_asking:
            self._marks.append(point)
            self.changed.emit()
        else:
            self._viewer.lab.select_at(point, self._viewer.layers.contour_styles)

    def _answers(self) -> tuple[list[Points], Style, str]:
        session = self._session
        opened, decision = session.opened(self._entry), session.decision()
        if opened.true_cavities:
            return (
                opened.true_cavities,
                Style.REFERENCE,
                self.tr("You marked {0} of {1} simulated cavities, and {2} other places."),
            )
        if self._entry and self._entry.path in session.findings:
            outlines = [
                finding.outline for finding in session.findings[self._entry.path] if finding.is_lesion
            ]
            return (
                outlines,
                Style.REFERENCE,
                self.tr("You marked {0} of {1} labelled lesions, and {2} other places."),
            )
        regions = [region.contour for region in decision.regions] if decision else []
        return (
            regions,
            Style.REGION,
            self.tr(
                "You marked {0} of the model's {1} regions, and {2} other places. The model can be wrong."
            ),
        )

    def refresh(self) -> None:
        if self._session.current is not self._entry:
            self._entry, self._marks, self._revealed = self._session.current, [], False
        opened, decision = self._session.opened(self._entry), self._session.decision()
        drawing = self._viewer.extra = Drawing()
        radius = MARK_RADIUS * opened.film.pixels.shape[1] if opened.film else 0
        drawing.add(Style.MARK, [mark + radius * directions(20) for mark in self._marks])
        self.reveal.setEnabled(self.is_asking and decision is not None)
        if self.is_asking:
            self.text.setText(self.tr("Click each lesion that you see."))
        elif self._revealed:
            outlines, style, sentence = self._answers()
            drawing.add(style, outlines)
            found = sum(any(contains(outline, mark) for mark in self._marks) for outline in outlines)
            stray = sum(not any(contains(outline, mark) for outline in outlines) for mark in self._marks)
            self.text.setText(sentence.format(found, len(outlines), stray))
        elif decision:
            self.text.setText(
                self.tr("{0}. TB score {1}, flagged from {2}.").format(
                    WORDS.answer(decision.verdict), decision.score, decision.threshold
                )
            )
        else:
            self.text.setText(opened.reason)
