"""The structured report: drafted from the findings, edited, then signed."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from tbreader.app.review import drafting, wording
from tbreader.app.review.open_film import OpenFilm
from tbreader.app.review.reading import TextField
from tbreader.app.review.session import ReviewSession
from tbreader.common.language import mark, tr, trn
from tbreader.gui.review.text_boxes import TextBox
from tbreader.gui.widgets import action, button, column, label, panel, row, say, tool
from tbreader.register.reads import Impression, Quality, Read
from tbreader.reports import words

TEXTS: dict[TextField, tuple[str, int]] = {  # the title, and the fewest lines shown
    "findings_text": (mark("Findings"), 2),
    "recommendation": (mark("Recommendation"), 2),
    "free_text": (mark("Free text"), 1),
}
SHORTEST_CHOICE = 6  # letters


class ReportForm(QWidget):
    """`footer` belongs under it, outside any scrolling. `owner` holds its keys."""

    def __init__(self, session: ReviewSession, owner: QWidget, amend: Callable[[], object]) -> None:
        super().__init__()
        self._session, self._amend = session, amend
        self.quality = Chooser([words.quality_words(one) for one in Quality], self._choose_quality)
        self.impression = Chooser(
            [words.impression_words(one) for one in Impression], self._choose_impression
        )
        self.impression.setPlaceholderText(tr("Choose"))
        self._impression_title = label(role="muted")
        choices = QGridLayout()
        choices.setHorizontalSpacing(5)
        choices.addWidget(label(tr("Picture quality"), "muted"), 0, 0)
        choices.addWidget(self._impression_title, 0, 1)
        choices.addWidget(self.quality, 1, 0)
        choices.addWidget(self.impression, 1, 1)
        fields = column(choices)
        fields.setSpacing(2)
        self.texts: dict[TextField, TextBox] = {}
        for field, (title, lines) in TEXTS.items():
            self.texts[field] = TextBox(lines, partial(self._type, field))
            fields.addWidget(label(tr(title), "muted"))
            fields.addWidget(self.texts[field], int(field == "findings_text"))
        self._fields = panel(fields)
        self.signed = label()
        self.signed.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(self._fields, self.signed))
        self.sign = button("", self._sign, "primary")
        self.sign.setStyleSheet("font-size: 13px; padding: 5px")
        self.sign.setToolTip("Ctrl+Return")
        action(owner, tr("Sign"), self._sign, "Ctrl+Return Ctrl+Enter").setAutoRepeat(False)
        self.redraft = action(self, tr("Draft again"), self._redraft)
        self.redraft.setToolTip(
            tr("Replace your wording of the findings and recommendation with a fresh draft")
        )
        self.effect = label(role="muted")
        self.footer = panel(column(self.effect, row(self.sign, tool(self.redraft), grow=self.sign)))
        session.changed.connect(self._update)
        self._update()

    def _type(self, field: TextField, text: str) -> None:
        if film := self._session.current:
            self._session.reading.type(film, field, text)
            self._update_footer(film, self._session.reading.read_of(film))

    def _choose_quality(self) -> None:
        self._edit(quality=list(Quality)[self.quality.currentIndex()])

    def _choose_impression(self) -> None:
        if film := self._session.current:
            self._session.reading.choose_impression(film, list(Impression)[self.impression.currentIndex()])
        self._update()

    def _redraft(self) -> None:
        for box in self.texts.values():
            box.clearFocus()
        self._edit(findings_text="", recommendation="")

    def _edit(self, **changes: object) -> None:
        if film := self._session.current:
            self._session.reading.edit(film, lambda read: replace(read, **changes))
        self._update()

    def _sign(self) -> None:
        film = self._session.current
        if film and film.read.signed:
            self._amend()
        elif film:
            self._session.reading.sign(film)

    def _update(self) -> None:
        film = self._session.current
        self.setVisible(film is not None)
        self.footer.setVisible(film is not None)
        if film is None:
            return
        read = self._session.reading.read_of(film)
        self._fields.setVisible(not read.signed)
        say(self.signed, _signed_text(film) if read.signed else "")
        self._update_footer(film, read)
        draft = drafting.drafted(film, film.shown(read))
        self.quality.setCurrentIndex(list(Quality).index(draft.quality) if draft.quality else -1)
        self.impression.setCurrentIndex(list(Impression).index(draft.impression) if draft.impression else -1)
        is_draft = draft.impression is not None and read.label is None
        self._impression_title.setText(tr("Impression (draft)") if is_draft else tr("Impression"))
        for field, box in self.texts.items():
            box.show_text(getattr(draft, field))
            box.setEnabled(not film.hide_identity)

    def _update_footer(self, film: OpenFilm, read: Read) -> None:
        self.sign.setText(tr("Add an addendum…") if read.signed else tr("Sign"))
        self.redraft.setEnabled(not read.signed and bool(read.findings_text or read.recommendation))
        confirmed, rejected = ([], []) if read.signed else drafting.decided_by_signing(film, read)
        if rejected:
            effect = trn(
                "Signing rejects {count} finding.", "Signing rejects {count} findings.", len(rejected)
            )
        else:
            effect = trn(
                "Signing confirms {count} finding.", "Signing confirms {count} findings.", len(confirmed)
            )
        count = len(rejected or confirmed)
        say(self.effect, effect.format(count=count) if count else "")


class Chooser(QComboBox):
    """The wheel scrolls the report past it, and never changes what it says."""

    def __init__(self, texts: list[str], chosen: Callable[[], object]) -> None:
        super().__init__()
        self.addItems(texts)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(SHORTEST_CHOICE)
        self.activated.connect(lambda: chosen())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def _signed_text(film: OpenFilm) -> str:
    assert film.report is not None  # a signed read has a label, so its film is not hidden
    return wording.report_text(film.shown(film.read), film.report)
