"""Grafts part of one film into another, so that real lesions appear on another hospital's films."""

import cv2
import numpy as np

from tbreader.common.arrays import Array, Image, Mask
from tbreader.common.geometry import Box, blur, disc, resize

COARSENESS = 4  # the seam is soft, so it is worked out at a quarter of the size
REACH, SURROUND = 3, 9  # coarse pixels beyond the part: what is grafted, and where greys are matched
SEAM = 1.5


def box_to_box(source: Box, target: Box, mirrored: bool) -> Array:
    """The (2, 3) matrix that carries one film's lungs onto another's."""
    x_scale = target.width / source.width * (-1 if mirrored else 1)
    y_scale = target.height / source.height
    x_start = target.right if mirrored else target.left
    return np.array(
        [[x_scale, 0, x_start - x_scale * source.left], [0, y_scale, target.top - y_scale * source.top]]
    )


def grafted(host: Image, donor: Image, part: Mask) -> Image:
    """The host with the donor's `part`, in the host's greys. All three are on one grid."""
    rows, columns = host.shape
    small = (columns // COARSENESS, rows // COARSENESS)
    core = (resize(part.astype(np.float32), *small) > 0).view(np.uint8)
    taken = cv2.dilate(core, disc(REACH))
    around = cv2.dilate(core, disc(SURROUND)) > core
    if not around.any():
        return host
    host_greys = resize(host, *small)[around]
    donor_greys = resize(donor, *small)[around]
    gain = float(np.clip(host_greys.std() / (donor_greys.std() + 1e-3), 0.6, 1.3))
    matched = (donor - donor_greys.mean()) * gain + host_greys.mean()
    share = resize(blur(taken, SEAM), columns, rows)
    return np.clip(host + share * (matched - host), 0, 1)
