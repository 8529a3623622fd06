"""`tbreader profile`."""

from argparse import Namespace

from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import activate, active_name, profile_names


def run(options: Namespace) -> int:
    if options.name:
        activate(default_models(), options.name)
    for name in profile_names():
        print("*" if name == active_name() else " ", name)
    return 0
