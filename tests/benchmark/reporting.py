"""The forms of a report, at the usual size and at ten times that."""

from datetime import UTC, datetime

from headless import median_ms
from inputs import LARGE
from msgspec.structs import replace

from tbreader.engine.analysis import analyse
from tbreader.engine.assessing import assess
from tbreader.engine.networks import default_models
from tbreader.engine.scoring.profiles import load_profile
from tbreader.films.reading import read_film
from tbreader.register.reads import Action, Label, Opinion, Read
from tbreader.reports.dicom.results import dicom_results, write_results
from tbreader.reports.pdf import report_pages
from tbreader.reports.report import report_of_film
from tbreader.reports.slip import slip_pages
from tbreader.research.evaluation.markdown import table

FINDINGS, NOTE_WORDS = 3, 100  # of the usual read


def _signed(report, times):
    found = report.assessment.findings[0]
    findings = [replace(found, size_mm=10.0 + number) for number in range(FINDINGS * times)]
    opinions = tuple(Opinion(str(finding.size_mm), Action.ADDED, finding) for finding in findings)
    note = "word " * NOTE_WORDS * times
    read = Read("Dr Sample", Label.TB, note, opinions=opinions, signed=datetime.now(UTC))
    return replace(report, reads=(read,))


def reporting(films):
    path, models = films[LARGE], default_models()
    film, content, out = read_film(path), path.read_bytes(), path.parent
    evidence = analyse(film, models)
    unread = report_of_film(film.identity, assess(evidence, load_profile(models)))

    def timings(report):
        return [
            median_ms(lambda: report_pages(report, film, evidence).save(out / "report.pdf")),
            median_ms(lambda: slip_pages(report, "Hill Clinic").save(out / "slip.pdf")),
            median_ms(lambda: write_results(dicom_results(report, content, film, evidence), out / "results")),
        ]

    rows = [[FINDINGS * times, NOTE_WORDS * times, *timings(_signed(unread, times))] for times in (1, 10)]
    return table("A signed report, ms", ("Findings", "Words of notes", "PDF", "Slip", "DICOM"), rows)
