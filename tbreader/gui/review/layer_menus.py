"""The toolbar's two menus that choose what is drawn over the film."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget, QWidgetAction

from tbreader.app.review.marks import Layer
from tbreader.app.review.overlay import Overlay
from tbreader.common.language import tr
from tbreader.engine.subscores.names import HEATMAPS
from tbreader.gui.film.canvas import HEAT_OPACITY
from tbreader.gui.review.film_panes import FilmPanes
from tbreader.gui.widgets import action, label, panel, row, slider

LAYER_KEYS = {
    Layer.LUNGS: "L",
    Layer.CLAVICLES: "C",
    Layer.CAVITIES: "V",
    Layer.FINDINGS: "G",
    Layer.ZONES: "Z",
}
OPACITY_RANGE = (5, 100)  # percent


def layers_menu(owner: QWidget, overlay: Overlay) -> QMenu:
    """A tick for each layer."""
    menu = QMenu(owner)
    for layer in Layer:
        is_on = layer in overlay.layers.shown
        menu.addAction(
            action(owner, tr(layer.value), partial(overlay.toggle, layer), LAYER_KEYS.get(layer, ""), is_on)
        )
    return menu


class HeatmapMenu(QMenu):
    """One heatmap or none, and how strongly it shows. The legend names the one on screen."""

    def __init__(self, owner: QWidget, overlay: Overlay, panes: FilmPanes) -> None:
        super().__init__(owner)
        self._overlay, self._panes = overlay, panes
        titles = {"": tr("No heatmap")} | {name: tr(title) for name, title in HEATMAPS.items()}
        self.choices = {
            name: action(self, title, partial(overlay.choose_heatmap, name), checked=False)
            for name, title in titles.items()
        }
        self.addSeparator()
        self.addAction(action(owner, tr("Heatmap on or off"), self._toggle, "P"))
        self.opacity = slider(*OPACITY_RANGE)
        self.opacity.setValue(round(100 * HEAT_OPACITY))
        self.opacity.valueChanged.connect(self._set_opacity)
        strength = QWidgetAction(self)
        strength.setDefaultWidget(panel(row(label(tr("Strength"), wrap=False), self.opacity, margin=8)))
        self.addAction(strength)
        self._last_chosen = next(iter(HEATMAPS))
        overlay.changed.connect(self._update_ticks)
        self._update_ticks()

    def _toggle(self) -> None:
        self._overlay.choose_heatmap("" if self._overlay.layers.heatmap else self._last_chosen)

    def _set_opacity(self, percent: int) -> None:
        for pane in (self._panes.main, self._panes.beside):
            pane.viewer.view.heat_opacity = percent / 100
            pane.viewer.view.update()

    def _update_ticks(self) -> None:
        """None is ticked while a subscore's evidence takes the heatmap's place."""
        chosen = self._overlay.layers.heatmap
        self._last_chosen = chosen or self._last_chosen
        is_replaced = self._overlay.breakdown.shown is not None
        for name, item in self.choices.items():
            item.setChecked(name == chosen and not is_replaced)
