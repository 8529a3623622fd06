"""`tbreader profile`."""

import shlex
from argparse import Namespace

from tbreader.common.errors import InputError
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import Listed, activate, active_name, list_profiles, load_profile


def run(options: Namespace) -> int:
    """Lists the profiles, after renewing or activating one if asked."""
    models = default_models()
    if options.labels and not options.renew:
        raise InputError("--labels goes with --renew. For a new profile, use `tbreader calibrate`.")
    if options.renew:
        _renew(options)
    elif options.name:
        activate(models, options.name)
    active = _active_or_none()
    listed = list_profiles(models)
    width = max(len(profile.name) for profile in listed)
    for profile in listed:
        print("*" if profile.name == active else " ", profile.name.ljust(width), "", _described(profile))
    if active not in [profile.name for profile in listed]:
        load_profile(models)  # raises, with the cause and the remedy
    return 0


def _active_or_none() -> str | None:
    try:
        return active_name()
    except InputError:
        return None


def _renew(options: Namespace) -> None:
    from tbreader.cli.calibrate import progress_bar, show_and_save  # scikit-learn is slow to import
    from tbreader.register.register import Register
    from tbreader.research.site_profiles import renew

    name = options.name or active_name()
    with progress_bar() as counter:
        offer = renew(name, options.labels, Register(), counter)
    show_and_save(offer, make_active=name == _active_or_none())


def _described(profile: Listed) -> str:
    stored = profile.stored
    if stored is None:
        return profile.problem
    facts = f"threshold {stored.threshold:g}, rule {stored.rule}, model {stored.model}"
    if not profile.needs_renewal:
        return facts
    command = f"tbreader profile {shlex.quote(profile.name)} --renew"
    if stored.origin:
        return f"{facts}. Made for other models; renew it from its films with `{command}`."
    return f"{facts}. Made for other models; renew it with `{command}`, from the register or --labels TABLE."
