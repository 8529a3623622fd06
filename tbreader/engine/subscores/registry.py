"""The subsystems, in the order they run. Those that wait for the networks come last."""

from tbreader.engine.subscores import cavity, focal, network, shape, texture
from tbreader.engine.subscores.subsystem import Subsystem

SUBSYSTEMS: tuple[Subsystem, ...] = (texture, shape, network, focal, cavity)

MEANINGS = {name: words for subsystem in SUBSYSTEMS for name, words in subsystem.MEANINGS.items()}
HOGEWEG_NAMES = (*shape.MEANINGS, *focal.MEANINGS, *texture.MEANINGS)  # the paper's 14
