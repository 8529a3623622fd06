"""`tbreader calibrate`."""

import shlex
from argparse import Namespace

from tqdm import tqdm

from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import activate, load_profile, save_profile
from tbreader.research.site_films import calibrate_site


def run(options: Namespace) -> int:
    models, name = default_models(), options.name or options.labels.stem
    present = load_profile(models, options.profile)
    with tqdm(unit="film", disable=None, delay=1) as bar:

        def count(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        calibration = calibrate_site(
            options.labels, name, present, options.sensitivity, options.reference, options.rule, count
        )
    print(calibration.summary())
    print(f"Saved the profile '{name}' as {save_profile(calibration.profile)}.")
    if options.activate:
        activate(models, name)
    print("It is now active." if options.activate else f"To use it: tbreader profile {shlex.quote(name)}")
    return 0
