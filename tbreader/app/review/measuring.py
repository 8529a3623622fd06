"""A film's measurements between the viewer, which knows no register, and where they are kept."""

from pathlib import Path

import msgspec
import numpy as np

from tbreader.app.review.open_film import OpenFilm
from tbreader.app.tasks import explain_failure
from tbreader.app.viewing.measurements import POINTS_NEEDED, Measure, MeasureKind
from tbreader.app.warnings import Warnings
from tbreader.common.language import tr
from tbreader.common.storage import private_folder, write_whole
from tbreader.engine.findings.finding import Outline
from tbreader.register.ids import derived_id
from tbreader.register.reads import Measurement, Tool

TOOLS: dict[MeasureKind, Tool] = {"ruler": Tool.RULER, "ctr": Tool.CARDIOTHORACIC}
KINDS = {tool: kind for kind, tool in TOOLS.items()}
TOPIC = "measurements"
UNNAMED = ""  # a reader who has not given their name yet


class Drawn(msgspec.Struct, frozen=True):
    """A measurement as its film's file in `measurements/` has it."""

    tool: Tool
    points: Outline

    def __post_init__(self) -> None:
        if len(self.points) != POINTS_NEEDED[KINDS[self.tool]]:
            raise ValueError(f"A {self.tool} cannot have {len(self.points)} points.")


ByReader = dict[str, list[Drawn]]


class Measuring:
    """Measuring alone is no read, and must not change a signed one.

    So whatever a reader's read does not hold is kept beside the register, on this computer.
    """

    def __init__(self, warnings: Warnings) -> None:
        self._warnings = warnings
        self._made: dict[tuple[str, str], list[Drawn]] = {}  # in this window, by digest and reader

    def keep(self, film: OpenFilm, measures: list[Measure]) -> None:
        """Takes all of the film's measurements, after one was made, moved or deleted."""
        self._keep(film, [Drawn(TOOLS[measure.kind], _outline(measure)) for measure in measures])

    def of(self, film: OpenFilm) -> list[Measure]:
        """This reader's. Those made before anyone gave a name go to the first who does."""
        return [Measure(KINDS[drawn.tool], np.array(drawn.points)) for drawn in self._drawn_on(film)]

    def stored(self, film: OpenFilm) -> tuple[Measurement, ...] | None:
        """As a read keeps them. None while there is no scale, and so no millimetres."""
        pose = film.pose
        if pose is None:
            return None
        stored = []
        for measure in self.of(film):
            points = _outline(measure)
            identifier = derived_id("measurement", film.entry.digest, repr(points))
            value = measure.value(pose)
            stored.append(Measurement(identifier, TOOLS[measure.kind], points, value, pose.estimated))
        return tuple(stored)

    def _drawn_on(self, film: OpenFilm) -> list[Drawn]:
        if (made := self._made.get((film.entry.digest, film.reader))) is not None:
            return made
        beside = self._load(film)
        drawn = list(dict.fromkeys(_in_read(film) + beside.get(film.reader, []) + beside.get(UNNAMED, [])))
        if film.reader and UNNAMED in beside:
            self._keep(film, drawn)
        return drawn

    def _keep(self, film: OpenFilm, drawn: list[Drawn]) -> None:
        self._made[film.entry.digest, film.reader] = drawn
        beside = self._load(film)
        beside.pop(UNNAMED, None)
        beside[film.reader] = [one for one in drawn if one not in _in_read(film)]
        try:
            private_folder(_file(film).parent)
            write_whole(_file(film), msgspec.json.encode(beside))
        except OSError as error:
            self._warnings.show(tr("Not saved. {cause}").format(cause=explain_failure(error)), TOPIC)

    def _load(self, film: OpenFilm) -> ByReader:
        if not film.entry.film_id:
            return {}
        try:
            return msgspec.json.decode(_file(film).read_bytes(), type=ByReader)
        except FileNotFoundError:
            return {}
        except (OSError, ValueError):
            problem = tr("The measurements in {path} cannot be read. Measure again.")
            self._warnings.show(problem.format(path=_file(film)), TOPIC)
            return {}


def _file(film: OpenFilm) -> Path:
    return film.entry.register.store.measurement_folder / film.entry.film_id


def _in_read(film: OpenFilm) -> list[Drawn]:
    return [Drawn(kept.tool, kept.points) for kept in film.read.measurements]


def _outline(measure: Measure) -> Outline:
    return tuple((x, y) for x, y in measure.points.tolist())
