"""`tbreader report`."""

import os
from argparse import Namespace

from tbreader.common.errors import InputError, RefusedFilm
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import load_profile
from tbreader.records.opening import open_entry
from tbreader.records.reads import Typed
from tbreader.records.worklist import Entry


def run(options: Namespace) -> int:
    """A film that cannot be read still gets its PDF, which says so."""
    if not options.pdf and not options.dicom:
        raise InputError("Give --pdf OUT, --dicom FOLDER or both.")
    if options.dicom and options.hide_identity:
        raise InputError("DICOM results join the patient's study, so they cannot hide the identity.")
    if options.pdf and options.pdf.suffix.lower() != ".pdf":
        raise InputError("The name given with --pdf must end in .pdf.")
    profile = load_profile(default_models(), options.profile)
    entry = Entry(options.film, 1, typed=Typed(options.name, options.age))
    opened = open_entry(entry, spare_core=True)
    entry.summary = opened.summary(profile)
    if options.pdf:
        os.environ["QT_QPA_PLATFORM"] = "windows" if os.name == "nt" else "offscreen"
        from tbreader.gui.application import application
        from tbreader.gui.report import Report

        application()
        Report(entry, opened, profile, options.hide_identity).save(options.pdf)
    if opened.reason:
        raise RefusedFilm(opened.reason)
    if options.dicom:
        from tbreader.exchange.dicom_results import dicom_results, write_results

        results = dicom_results(options.film, opened, opened.decision(profile, entry.identity.age), profile)
        print(*write_results(results, options.dicom), sep="\n")
    return 0
