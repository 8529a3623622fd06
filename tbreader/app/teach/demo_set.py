"""The built-in case set: the demo film, with signs of TB painted into some of its copies."""

from tbreader.app.demo import demo_path
from tbreader.app.teach.case_set import Call, CaseSet, anonymous_case
from tbreader.app.teach.painting import Patch, Ring, Sign, painted
from tbreader.common.language import mark, tr
from tbreader.engine.analysis import analyse
from tbreader.engine.networks import default_models
from tbreader.films.reading import read_film
from tbreader.reports.display import chest_outline, display_picture

ABOUT = mark(
    "Every case is the same real film. Its round masses are not TB, and marking them is no error. "
    "Signs of TB were painted into some of the cases."
)
# Each case's signs, and a gamma, so that a painted case cannot be told by flicking between two.
CASES: tuple[tuple[tuple[Sign, ...], float], ...] = (
    ((Ring((0.72, 0.265), 17, 5),), 0.9),
    ((Ring((0.33, 0.14), 13, 4),), 1.1),
    ((Patch((0.65, 0.135), 30),), 1.0),
    ((Ring((0.32, 0.28), 15, 3), Ring((0.73, 0.25), 12, 7)), 1.2),
    ((Patch((0.33, 0.14), 30), Ring((0.71, 0.5), 13, 4)), 0.95),
    ((), 0.85),
    ((), 1.05),
    ((), 1.15),
)


def demo_set() -> CaseSet:
    """Paints the cases afresh, which takes a second or two."""
    demo = read_film(demo_path())
    evidence = analyse(demo, default_models())
    chest = chest_outline(evidence.anatomy)
    cases = []
    for signs, gamma in CASES:
        film, truth = painted(demo, signs)
        picture = display_picture(film, evidence)
        answer = Call.TB if signs else Call.OTHER
        cases.append(anonymous_case(picture.showing(picture.pixels**gamma), chest, answer, truth))
    return CaseSet(tr("Built-in cases (simulated)"), tuple(cases))
