"""`tbreader evaluate`."""

from argparse import Namespace

from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import load_profile
from tbreader.research.evaluation.report import evaluate


def run(options: Namespace) -> int:
    profile = load_profile(default_models(), options.profile)
    if options.plots:
        options.plots.mkdir(parents=True, exist_ok=True)
    for section in evaluate(
        options.index, profile, options.reference, options.plots, options.out_of_fold, options.stress
    ):
        print(section, end="", flush=True)
    return 0
