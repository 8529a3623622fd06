"""The cavity panel's sentences. Plain words come first, and the paper's terms after them."""

import numpy as np

from tbreader.app.explain.cavities import CIRCLES_STAGE, CavityLab, ChartKey, Outcome
from tbreader.common.language import mark, tr
from tbreader.engine.cavities.judgement import Failure, Judgement
from tbreader.engine.cavities.phases import SMALLEST_MM
from tbreader.engine.cavities.settings import Rule

RULE_TITLES: dict[Rule, str] = {
    "hybrid": mark("Clear edge and round (hybrid)"),
    "gicov": mark("Clear edge alone (GICOV)"),
    "circularity": mark("Round alone (circularity)"),
}
PARAMETER_TITLES = {
    "r_v": mark("Least rim on an edge (r_v): {value:.0%}"),
    "p_v": mark("Chance of an edge (p_v): {value:.0%}"),
    "r_m": mark("Most rim off the circle (r_m): {value:.0%}"),
    "p_m": mark("Chance of being off it (p_m): {value:.0%}"),
    "c_m": mark("Trust in the longest radius (c_m): {value:.0%}"),
}
STAGE_TITLES = {
    "": mark("The film"),
    "enhanced": mark("1. Contrast raised (enhanced)"),
    "clustered": mark("2. Like greys merged (mean shift)"),
    "thresholded": mark("3. Dark patches (thresholded)"),
    CIRCLES_STAGE: mark("4. Circles that shrink to edges (snakes)"),
}
CHART_TITLES: dict[ChartKey, str] = {
    ("right", "gicov"): mark("Right lung: clear edge (GICOV) over {threshold}"),
    ("left", "gicov"): mark("Left lung: clear edge (GICOV) over {threshold}"),
    ("right", "circularity"): mark("Right lung: out of round (circularity) under {threshold}"),
    ("left", "circularity"): mark("Left lung: out of round (circularity) under {threshold}"),
    ("right", "clavicular_gicov"): mark("Right clavicle: clear edge (GICOV) over {threshold}"),
    ("left", "clavicular_gicov"): mark("Left clavicle: clear edge (GICOV) over {threshold}"),
}
FAILURES = {
    Failure.SIZE: mark("It is not over {smallest:.0f} mm wide."),
    Failure.GICOV: mark("Its edge is not clear enough."),
    Failure.CIRCULARITY: mark("It is not round enough."),
    Failure.DUPLICATE: mark("Another contour already marks this place."),
    Failure.PHASE_NOT_RUN: mark("A cavity was already found by this clavicle."),
}


def figure(value: float) -> str:
    """To three digits at any size, since thresholds differ a thousandfold between lungs."""
    return np.format_float_positional(value, 3, fractional=False, trim="-")


def tally_words(lab: CavityLab) -> str:
    """How many rings are accepted and, where the truth is known, how many rightly. Or why there are none."""
    if lab.problem or lab.evidence is None:
        return lab.problem
    if lab.search is None:
        return tr("Searching as published…")
    accepted = lab.count(Outcome.ACCEPTED, Outcome.TRUE, Outcome.FALSE)
    if lab.contours:
        sentences = [
            tr("Rings accepted: {accepted} of {all}.").format(accepted=accepted, all=len(lab.contours))
        ]
    elif lab.published:
        sentences = [tr("The published search found no dark patch in the upper zones, so no ring to test.")]
    else:
        sentences = [tr("The network proposes no ring on this film, so there is none to test.")]
    if lab.known.has_content:
        sentences.append(truth_words(lab))
    if lab.searching:
        sentences.append(tr("Searching as published…"))
    return " ".join(sentences)


def truth_words(lab: CavityLab) -> str:
    """The accepted rings against the true cavities."""
    return tr("True (TP) {true}, false (FP) {false}, missed {missed}.").format(
        true=lab.count(Outcome.TRUE), false=lab.count(Outcome.FALSE), missed=len(lab.missed)
    )


def selection_words(lab: CavityLab) -> str:
    """Why the selected ring was accepted or rejected; without one, how to read the charts."""
    if lab.selected is None:
        hint = tr(
            "Orange: cavities. Blue: other rings. Each tick is a ring, accepted (with a head) when it lies "
            "on the lit side of both its charts. Drag a line, or click a tick. The TB score stays as it is."
        )
        greyed = tr("Grey ticks are too small, or repeat another.")
        return f"{hint} {greyed}" if any(contour.is_set_aside for contour in lab.contours) else hint
    judged = lab.contours[lab.selected].judgement
    reasons = [tr(FAILURES[failure]).format(smallest=SMALLEST_MM) for failure in judged.failures]
    outcome = tr("Accepted as a cavity.") if judged.accepted else tr("Rejected.")
    return " ".join([outcome, *reasons, _measure_words(judged, lab.published)])


def _measure_words(judged: Judgement, published: bool) -> str:
    ring = judged.candidate
    measures = tr(
        "Width {width:.0f} mm, wall {wall:.0f} mm, GICOV {gicov:.1f}, circularity {circularity:.2f}."
    )
    text = measures.format(
        width=ring.diameter_mm, wall=ring.wall_mm, gicov=ring.gicov, circularity=ring.circularity
    )
    if published:
        return text
    prior = tr("The network's own belief in it (prior), {prior:.0%}, moves its ticks.")
    return f"{text} {prior.format(prior=ring.prior)}"
