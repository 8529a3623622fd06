"""The film viewer, on a case of a set."""

from tbreader.app.teach.case_set import Case
from tbreader.app.viewing.drawing import Drawing
from tbreader.gui.film.viewer import FilmViewer


class CaseViewer(FilmViewer):
    """The zoom and the greys stay while the case's picture does."""

    def __init__(self) -> None:
        super().__init__(tools=False)
        self._png: bytes | None = None

    def show_case(self, case: Case | None, otherwise: str = "") -> None:
        """Without a case, it shows the sentence."""
        if case is None:
            self._png = None
            self.show_film(None, message=otherwise)
            self.draw(Drawing())
        elif case.png is not self._png:
            self._png = case.png
            self.show_film(case.film())
