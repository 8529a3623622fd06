"""`tbreader report`."""

import sys
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from tbreader.app.preferences import load_preferences
from tbreader.common.errors import InputError, RefusedFilm
from tbreader.common.language import use_language
from tbreader.engine.analysis import Evidence, analyse
from tbreader.engine.assessing import assess, refused
from tbreader.engine.assessment import Assessment
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import Profile, load_profile
from tbreader.films.film import Film
from tbreader.films.reading import describe_film, film_bytes
from tbreader.register.database import RegisterError
from tbreader.register.register import Register
from tbreader.register.replay import is_provisional
from tbreader.reports.display import film_to_show
from tbreader.reports.given import check_age, given, with_given
from tbreader.reports.report import Report, report_of_case, report_of_film


class Opened(NamedTuple):
    """As much of a file as could be read and analysed."""

    content: bytes
    film: Film | None
    evidence: Evidence | None
    assessment: Assessment


def run(options: Namespace) -> int:
    """A film that cannot be read still gets its PDF, which says so."""
    _check_options(options)
    preferences, problem = load_preferences()
    _warn(problem)
    use_language(options.language or preferences.language)
    opened = _open_while_importing(options, load_profile(default_models(), options.profile))
    report = _report(opened, options)
    if report.warnings:
        _warn("The name or ID that was typed is not the one in the film's header. Check whose film this is.")
    if options.pdf:
        from tbreader.reports.pdf import report_pages

        shown = report.without_identity() if options.hide_identity else report
        report_pages(shown, opened.film, opened.evidence).save(options.pdf)
    if options.slip:
        from tbreader.reports.slip import slip_pages

        slip_pages(report, preferences.clinic_name).save(options.slip)
    refusal = opened.assessment.refusal
    if refusal and not (opened.film and report.reads):
        raise RefusedFilm(refusal)
    if options.dicom and opened.film:
        from tbreader.reports.dicom.results import dicom_results, write_results

        results = dicom_results(report, opened.content, opened.film, opened.evidence, preferences.clinic_name)
        print(*write_results(results, options.dicom), sep="\n")
    return 0


def _check_options(options: Namespace) -> None:
    if not (options.pdf or options.dicom or options.slip):
        raise InputError("Give --pdf OUT, --dicom FOLDER, --slip OUT, or several of them.")
    if options.hide_identity and (options.dicom or options.slip):
        raise InputError("DICOM results and slips belong to the patient, so they cannot hide the identity.")
    if any(path and path.suffix.lower() != ".pdf" for path in (options.pdf, options.slip)):
        raise InputError("The name given with --pdf or --slip must end in .pdf.")
    check_age(options.age)


def _open_while_importing(options: Namespace, profile: Profile) -> Opened:
    """Importing the forms takes as long as the analysis, which mostly runs without Python's lock."""
    import_module("tbreader.films.dicom")  # or both threads would be importing at once
    with ThreadPoolExecutor(1) as pool:
        opening = pool.submit(_open, options.film, profile)
        import_module("babel.dates")
        if options.dicom:
            import_module("tbreader.reports.dicom.content")
        import_module("tbreader.reports.pages")  # last, since PySide reads the source of every later import
    return opening.result()


def _open(path: Path, profile: Profile) -> Opened:
    content, film = b"", None
    try:
        content = film_bytes(path)
        film = film_to_show(content)
        evidence = analyse(film, default_models())
    except RefusedFilm as refusal:
        return Opened(content, film, None, refused(refusal.message, profile))
    return Opened(content, film, evidence, assess(evidence, profile))


def _report(opened: Opened, options: Namespace) -> Report:
    """With all that the register holds on the film. What it once said stands, unless a profile is named."""
    header = opened.film.identity if opened.film else describe_film(opened.content).identity
    typed = given(header, options.age, options.name)
    register = Register()
    try:
        case = register.films.find(opened.content) if opened.content and register.exists() else None
    except RegisterError as error:
        _warn(str(error))
        return report_of_film(header, opened.assessment, options.film.name, typed, doubts=(error.message,))
    if case is None:
        return report_of_film(header, opened.assessment, options.film.name, typed)
    stored = case.film.assessment
    stands = stored is not None and not options.profile and (stored.flagged or not is_provisional(stored))
    return report_of_case(with_given(case, typed), stored if stands else opened.assessment)


def _warn(text: str) -> None:
    if text:
        print(f"tbreader: {text}", file=sys.stderr)
