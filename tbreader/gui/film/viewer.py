"""A film with its tools, its layer controls and its legend."""

from functools import partial

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from tbreader.engine.subscores.registry import MEANINGS
from tbreader.engine.subscores.texture import CLASSIFIERS
from tbreader.gui.film.lab import Lab
from tbreader.gui.film.layers import Layers, drawing_of
from tbreader.gui.film.legend import Legend
from tbreader.gui.film.styles import Drawing, Style
from tbreader.gui.film.view import FilmView, Tool
from tbreader.gui.session import Session
from tbreader.gui.widgets import action, choice, column, label, panel, row, say, slider, tool
from tbreader.gui.wording import from_engine
from tbreader.records.opening import Opened

LAYER_KEYS = {
    Style.LUNG: "L",
    Style.CLAVICLE: "C",
    Style.REGION: "G",
    Style.UNREVIEWED: "V",
    Style.CANDIDATE: "",
    Style.CIRCLE: "",
    Style.NODULE: "",
    Style.ZONE: "Z",
    Style.MEASURED: "",
}


class Viewer(QWidget):
    """With `simple`, only the lungs and the suspicious regions are drawn, and nothing can be chosen."""

    def __init__(self, session: Session, keeps_settings: bool = False, simple: bool = False) -> None:
        super().__init__()
        self._session = session
        self.lab = Lab(self, session, keeps_settings)
        self.layers = Layers({Style.LUNG, Style.REGION}, heatmap="") if simple else Layers()
        self.extra = Drawing()  # what the workspace adds
        self.view, self.legend, self._caption = FilmView(), Legend(), label(role="banner")
        self.films = row(self.view)
        self.hide_all = action(self, self.tr("Hide marks"), self.redraw, "H", checked=False)
        self.tools = {
            Tool.RULER: action(self, self.tr("Ruler"), partial(self.toggle, Tool.RULER), "M", checked=False)
        }
        habits = [
            action(self, self.tr("Fit"), self.view.fit, "F"),
            action(self, self.tr("Invert"), self.view.invert, "I"),
            action(self, self.tr("Reset"), self.view.reset, "R"),
        ]
        action(self, self.tr("Zoom in"), partial(self.view.zoom, 1.25), "+ =")
        action(self, self.tr("Zoom out"), partial(self.view.zoom, 0.8), "-")
        self.bar = row(*map(tool, (*habits, self.tools[Tool.RULER], self.hide_all)), None)
        if not simple:
            self.bar.addWidget(self._layer_controls())
        self.setLayout(column(self.bar, self._caption, self.films, self.legend, margin=5, grow=self.films))
        self.lab.changed.connect(self.redraw)
        self.view.tool_changed.connect(self._update_tools)

    def _layer_controls(self) -> QWidget:
        menu = QMenu(self)
        names = {
            Style.UNREVIEWED: self.tr("Cavities"),
            Style.MEASURED: self.tr("Shape against the nearest normal"),
        }
        for style, key in LAYER_KEYS.items():
            text = names.get(style) or QCoreApplication.translate("Style", style.text)
            menu.addAction(
                action(self, text, partial(self._toggle_layer, style), key, style in self.layers.shown)
            )
        layers = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        layers.setText(self.tr("Layers") + " ▾")
        layers.setMenu(menu)
        heatmaps = [(from_engine(MEANINGS[name]), name) for name in ("network", *CLASSIFIERS)]
        self.heatmap = choice(
            [*heatmaps, (self.tr("No heatmap"), "")], lambda: self.choose_heatmap(self.heatmap.currentData())
        )
        self.opacity = slider(0, 100)
        self.opacity.setValue(40)
        self.opacity.setToolTip(self.tr("Heatmap opacity"))
        self.opacity.setFixedWidth(64)
        self.opacity.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.opacity.valueChanged.connect(lambda percent: self.view.heat.setOpacity(percent / 100))
        self.view.heat.setOpacity(self.opacity.value() / 100)
        return panel(row(layers, self.heatmap, self.opacity))

    def refresh(self, concealed: bool = False) -> None:
        """With `concealed`, the film is shown without anything that the analysis found."""
        entry, hide = self._session.current, self._session.preferences.hide_identity
        opened = self._session.opened(entry)
        if opened.film is not self.view.opened.film:
            self.view.use(Tool.LEVELS)
        self.view.message = (
            self._message(opened, hide)
            if entry
            else self.tr("Drop a chest X-ray here,\nor choose File > Open.")
        )
        self.view.show_film(opened, chest_only=hide)
        say(self._caption, from_engine(entry.caption) if entry else "")
        self.lab.follow(Opened() if concealed else opened)

    def _message(self, opened: Opened, hide: bool) -> str:
        if opened.film and hide and not opened.evidence:
            return self.tr("Identity is hidden, so the picture is shown only where a chest is found.")
        return (
            ""
            if opened.film
            else self.tr("There is no picture to show.")
            if opened.reason
            else self.tr("Opening…")
        )

    def redraw(self) -> None:
        drawing = Drawing()
        if not self.hide_all.isChecked():
            drawing = drawing_of(self.lab, self.layers)
            for style, outlines in self.extra.outlines.items():
                drawing.add(style, outlines)
        self.view.draw(drawing)
        self.legend.describe(drawing)

    def toggle(self, chosen: Tool) -> None:
        self.view.use(Tool.LEVELS if self.view.tool is chosen else chosen)

    def _update_tools(self) -> None:
        for kind, switch in self.tools.items():
            switch.setChecked(self.view.tool is kind)

    def _toggle_layer(self, style: Style) -> None:
        self.layers.shown ^= {style}
        self.redraw()

    def choose_heatmap(self, name: str) -> None:
        self.heatmap.setCurrentIndex(self.heatmap.findData(name))
        self.layers.heatmap, self.layers.evidence_of = name, ""
        self.lab.changed.emit()
