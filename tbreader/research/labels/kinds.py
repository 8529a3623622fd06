"""Which labels make a finding's name right."""

from tbreader.common.arrays import Array, Points
from tbreader.common.geometry import contains, depth_inside
from tbreader.engine.findings.finding import Kind
from tbreader.research.labels.index import Case
from tbreader.research.labels.outlines import NODULES, LabelledLesion

THICKENINGS = {"apical_thickening", "pleural_thickening", "fissure_thickening"}
LABELS_OF_KIND = {
    Kind.NODULE: NODULES,
    Kind.SCAR: THICKENINGS | {"healed_tb", "linear_density", "calcification"},
    Kind.EFFUSION: {"effusion"},
}
NEAR = 4.0  # pixels of a 512 px film: half a cell of the maps


def can_judge(kind: Kind, case: Case, lesions: list[LabelledLesion]) -> bool:
    """Whether a film's labels would show such a lesion. TB boxes tell healed from active, and no more."""
    if not lesions:
        return case.abnormal is False and not case.is_mined
    if any(lesion.is_box for lesion in lesions):
        return bool(case.tb) and kind in (Kind.SCAR, Kind.OPACITY)
    return True


def is_rightly_named(kind: Kind, peak: Array, contour: Points, lesions: list[LabelledLesion]) -> bool:
    """Whether the finding's peak lies on a lesion of its kind, or such a lesion's middle lies in it."""
    of_kind = [
        lesion.outline for lesion in lesions if kind is Kind.OPACITY or lesion.label in LABELS_OF_KIND[kind]
    ]
    return any(
        depth_inside(outline, peak) > -NEAR or contains(contour, outline.mean(0)) for outline in of_kind
    )
