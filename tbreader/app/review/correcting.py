"""The finding that the reader has selected, and what they can do with it."""

from collections.abc import Callable

from tbreader.app.events import Event
from tbreader.app.review import findings
from tbreader.app.review.findings import Item, Key
from tbreader.app.review.session import ReviewSession
from tbreader.common.arrays import Points
from tbreader.engine.findings.describing import describe
from tbreader.engine.findings.finding import Finding, Kind
from tbreader.register.reads import Read


class Correcting:
    """Side, zone, size and wall are measured again whenever a finding's name or outline changes."""

    def __init__(self, session: ReviewSession) -> None:
        self.changed: Event[[]] = Event()
        self._session = session
        self._selected: tuple[str, Key] | None = None  # a film's digest, and a finding on it

    @property
    def selected(self) -> Item | None:
        """None on any film but the one that it was selected on."""
        film = self._session.current
        if film is None:
            return None
        return next((item for item in film.items if (film.entry.digest, item.key) == self._selected), None)

    @property
    def can_draw(self) -> bool:
        """A finding is placed by the lungs, so they must have been found."""
        film = self._session.current
        return film is not None and film.loaded.evidence is not None

    def select(self, item: Item | None) -> None:
        """Selects a finding of the film being read, or none."""
        film = self._session.current
        self._selected = (film.entry.digest, item.key) if film and item else None
        self.changed.emit()

    def select_next(self, step: int) -> None:
        """The next finding or, with -1, the one before. It goes round."""
        film, selected = self._session.current, self.selected
        if film and film.items:
            position = film.items.index(selected) + step if selected else min(step, 0)
            self.select(film.items[position % len(film.items)])

    def confirm(self) -> None:
        """The selected finding is true as it stands."""
        if item := self.selected:
            self._edit(lambda read: findings.accepted(read, item, item.finding))

    def reject(self) -> None:
        """The selected finding is false."""
        if item := self.selected:
            self._edit(lambda read: findings.rejected(read, item))

    def rename(self, kind: Kind) -> None:
        """The selected finding is true, but of another kind."""
        item = self.selected
        if (
            item
            and item.original
            and item.original.kind is kind
            and item.original.contour == item.finding.contour
        ):
            self._accept(item, item.original)
        elif item:
            self._accept(item, self._described(kind, item.contour))

    def redraw(self, contour: Points) -> None:
        """The selected finding is true, but has this outline."""
        if item := self.selected:
            self._accept(item, self._described(item.finding.kind, contour))

    def add(self, kind: Kind, contour: Points) -> None:
        """Adds a finding that the model missed, and selects it."""
        finding = self._described(kind, contour)
        if (
            finding
            and self._edit(lambda read: findings.added(read, finding))
            and (film := self._session.current)
        ):
            self.select(film.items[-1])

    def _accept(self, item: Item, finding: Finding | None) -> None:
        if finding:
            self._edit(lambda read: findings.accepted(read, item, finding))

    def _described(self, kind: Kind, contour: Points) -> Finding | None:
        film = self._session.current
        evidence = film.loaded.evidence if film else None
        return describe(kind, contour, evidence.anatomy, evidence.scale) if evidence else None

    def _edit(self, change: Callable[[Read], Read]) -> bool:
        film = self._session.current
        return film is not None and self._session.reading.edit_findings(film, change)
