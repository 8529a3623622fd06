"""`tbreader calibrate`."""

import shlex
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from tbreader.cli.columns import print_table
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profile_files import Aim, dated_name
from tbreader.engine.scoring.profiles import DEFAULT, ForOtherModels, activate, load_profile
from tbreader.register.register import Register
from tbreader.research.site_films import Counter
from tbreader.research.site_profiles import Offer, adapt, origin_of


def run(options: Namespace) -> int:
    """Makes a profile from a table, or without one from the register."""
    try:
        present = load_profile(default_models(), options.profile)
    except ForOtherModels:
        print("The present profile was made for other models, so this compares with the default.")
        present = load_profile(default_models(), DEFAULT)
    name = options.name or (options.labels.stem if options.labels else dated_name())
    origin = origin_of(options.labels, Aim(options.sensitivity, options.reference, options.rule))
    with progress_bar() as counter:
        offer = adapt(name, origin, present, Register(), counter)
    show_and_save(offer, options.activate)
    return 0


@contextmanager
def progress_bar() -> Iterator[Counter]:
    """Counts films on standard error, if that is a terminal."""
    with tqdm(unit="film", disable=None, delay=1) as bar:

        def count(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield count


def show_and_save(offer: Offer, make_active: bool) -> None:
    """Prints the figures, and stores the profile."""
    calibration, name = offer.calibration, offer.calibration.profile.name
    print(calibration.films_in_words())
    for table in (calibration.comparison_table(), calibration.threshold_table()):
        print_table(table)
        print()
    print(*calibration.notes, sep="\n")
    print(f"Saved the profile '{name}' as {offer.save()}.")
    if make_active:
        activate(default_models(), name)
    print("It is now active." if make_active else f"To use it: tbreader profile {shlex.quote(name)}")
