"""Shape analysis (Hogeweg II.C.1): how far lung-PC's outlines are from normal ones."""

import numpy as np

from tbreader.common.arrays import SIDES, Array
from tbreader.common.geometry import centroid, directions, ray_lengths
from tbreader.engine.anatomy.chest import Anatomy
from tbreader.engine.networks import Models
from tbreader.engine.subscores.classic.lung_pc import lung_pc
from tbreader.engine.subscores.subsystem import Subscore

RAYS = 80


def shape_vector(anatomy: Anatomy, models: Models) -> tuple[Array, Array]:
    """Both lungs' rays over the lungs' height, and their two centres on the working picture."""
    picture, rays, centres = anatomy.picture, [], []
    for side, outline in lung_pc(anatomy, models).items():
        points = picture.from_file(outline)
        centres.append(centroid(points if len(points) else picture.from_file(anatomy.lungs[side])))
        rays.append(ray_lengths(points, centres[-1], RAYS) if len(points) else np.zeros(RAYS))
    return np.concatenate(rays) / anatomy.lung_box(picture).height, np.array(centres)


def standard_scores(vector: Array, model: dict[str, Array]) -> Array:
    """Along each mode of normal shapes. Their length is the Mahalanobis distance."""
    return np.asarray((vector - model["mean"]) @ model["modes"].T / model["deviations"])


def shape_subscore(anatomy: Anatomy, models: Models) -> Subscore:
    picture, model = anatomy.picture, models.fitted("shape")
    vector, centres = shape_vector(anatomy, models)
    scores = standard_scores(vector, model)
    distance = float(np.linalg.norm(scores))
    shrunk = scores * min(1, float(model["usual_distance"]) / max(distance, 1e-9))
    nearest = model["mean"] + (shrunk * model["deviations"]) @ model["modes"]
    height = anatomy.lung_box(picture).height
    measured, normal = (
        list(
            picture.to_file(centres[:, None] + rays.reshape(len(SIDES), RAYS, 1) * height * directions(RAYS))
        )
        for rays in (vector, nearest)
    )
    return Subscore(distance, outlines=measured, expected=normal)
