"""The subscores and heatmaps, each with its title in plain words."""

from tbreader.common.language import mark

# Every lesion is held by exactly one of these, and the shipped profile combines them.
HOLDERS = {
    "texture_upper": mark("Upper zones"),
    "texture_middle": mark("Middle zones"),
    "texture_lower": mark("Lower zones"),
    "texture_central": mark("Central zones"),
    "focal": mark("Small round shadows"),
    "cavity": mark("Cavities"),
    "shape": mark("Lung shape (fluid)"),
}
# These describe the same lesions again. A site's own combination may use them.
DESCRIBERS = {
    "network": mark("Strongest shadow"),
    "texture": mark("Extent of shadows"),
    "texture_large": mark("Large shadows"),
    "texture_small": mark("Small shadows"),
    "texture_consolidation": mark("Dense shadows"),
    "texture_upper_asymmetry": mark("Left vs right, upper"),
    "texture_middle_asymmetry": mark("Left vs right, middle"),
    "texture_lower_asymmetry": mark("Left vs right, lower"),
    "texture_central_asymmetry": mark("Left vs right, central"),
}
MEANINGS = HOLDERS | DESCRIBERS
HOGEWEG_NAMES = tuple(name for name in MEANINGS if name not in ("network", "cavity"))  # the paper's 14

HEATMAPS = {"network": mark("Any shadow"), "effusion": mark("Fluid (effusion)")}
