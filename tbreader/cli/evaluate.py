"""`tbreader evaluate`."""

from argparse import Namespace

from tbreader.evaluation.report import evaluate
from tbreader.models import default_models
from tbreader.scoring.profiles import load_profile


def run(options: Namespace) -> int:
    profile = load_profile(default_models(), options.profile)
    if options.plots:
        options.plots.mkdir(parents=True, exist_ok=True)
    for section in evaluate(
        options.index, profile, options.reference, options.plots, options.out_of_fold, options.stress
    ):
        print(section, end="", flush=True)
    return 0
