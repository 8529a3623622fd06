"""Which labels make a finding's name right."""

from tbreader.common.arrays import Array, Points
from tbreader.common.geometry import contains, depth_inside
from tbreader.engine.findings.finding import Kind
from tbreader.research.labels.outlines import NODULES, LabelledLesion

THICKENINGS = {"apical_thickening", "pleural_thickening", "fissure_thickening"}
LABELS_OF_KIND = {
    Kind.NODULE: NODULES,
    Kind.SCAR: THICKENINGS | {"healed_tb", "linear_density", "calcification"},
    Kind.EFFUSION: {"effusion"},
}
NEAR = 4.0  # pixels of a 512 px film: half a cell of the maps


def is_rightly_named(kind: Kind, peak: Array, contour: Points, lesions: list[LabelledLesion]) -> bool:
    """Whether the finding's peak lies on a lesion of its kind, or such a lesion's middle lies in it."""
    of_kind = [lesion.outline for lesion in lesions if lesion.label in LABELS_OF_KIND[kind]]
    return any(
        depth_inside(outline, peak) > -NEAR or contains(contour, outline.mean(0)) for outline in of_kind
    )
