"""The warnings above the workspace."""

from functools import partial

from PySide6.QtWidgets import QWidget

from tbreader.app.warnings import Warned, Warnings
from tbreader.common.language import tr
from tbreader.gui.widgets import button, column, label, panel, row


class WarningBar(QWidget):
    """A line a warning, with its remedy and a button to dismiss it. It is hidden while there is none."""

    def __init__(self, parent: QWidget, warnings: Warnings) -> None:
        super().__init__(parent)
        self._warnings = warnings
        self._lines: list[QWidget] = []
        self._layout = column(margin=3)
        self.setLayout(self._layout)
        warnings.changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        for line in self._lines:
            line.hide()
            line.deleteLater()
        self._lines = [self._line(topic, warned) for topic, warned in self._warnings.current.items()]
        for line in self._lines:
            self._layout.addWidget(line)
        self.setHidden(not self._lines)

    def _line(self, topic: str, warned: Warned) -> QWidget:
        text = label(warned.text, "banner")
        line = row(text, grow=text)
        if warned.remedy:
            line.addWidget(button(warned.remedy.title, warned.remedy.run))
        line.addWidget(button(tr("Dismiss"), partial(self._warnings.clear, topic)))
        return panel(line)
