"""The contours that may be cavities, from either method, before any is accepted."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tbreader.common.arrays import Array, Image, Points, Side
from tbreader.common.geometry import centroid, directions
from tbreader.engine.anatomy.chest import Anatomy, Scale
from tbreader.engine.cavities import measures
from tbreader.engine.cavities.bayes import EdgeModel
from tbreader.engine.cavities.likelihoods import MeasureModel
from tbreader.engine.cavities.settings import Limit
from tbreader.films.picture import Picture

CIRCLE_POINTS = 24


@dataclass(frozen=True)
class Seed:
    """The circle that a snake starts from, on the grid where it runs."""

    side: Side
    centre: Array
    radius: float
    reach: float  # how far from the centre it may go


@dataclass(frozen=True)
class Candidate:
    """Points are in the file's pixels."""

    side: Side
    circle: Points  # where its snake started
    contour: Points
    centre: Array
    gicov: float
    circularity: float
    diameter_mm: float
    wall_mm: float
    # Our method:
    logits: tuple[float, ...] = ()  # the networks' outputs at this place
    prior: float = 0.5  # from those alone
    # As published:
    in_phase_two: bool = True
    in_phase_three: bool = False
    clavicular: bool = False  # its centre lies in the clavicular region


@dataclass(frozen=True, eq=False)
class CavitySearch:
    """Ours comes with `measure_models`; Shen's with `edges` and `stages`."""

    candidates: list[Candidate]
    measure_models: Mapping[Limit, MeasureModel] = field(default_factory=dict)
    edges: Mapping[tuple[Side, Limit], EdgeModel] = field(default_factory=dict)
    stages: Mapping[str, Picture] = field(default_factory=dict)  # greys from 0 to 255

    @property
    def published(self) -> bool:
        return bool(self.edges)


def measured(
    seed: Seed, contour: Points, grid: Picture, gradient: tuple[Image, Image], anatomy: Anatomy, scale: Scale
) -> Candidate:
    """A snake's contour on `grid`, with all that is measured on it."""
    in_file = grid.to_file(contour)
    upright = anatomy.picture.from_file(in_file)
    return Candidate(
        side=seed.side,
        circle=grid.to_file(seed.centre + seed.radius * directions(CIRCLE_POINTS)),
        contour=in_file,
        centre=centroid(in_file),
        gicov=measures.gicov(gradient, contour),
        circularity=measures.circularity(contour),
        diameter_mm=scale.diameter_mm(upright),
        wall_mm=measures.wall_thickness(anatomy.picture.pixels, upright) * scale.mm_per_pixel,
    )
