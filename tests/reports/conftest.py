"""Made-up reports, so that the forms are tested without the networks."""

from datetime import UTC, datetime

import pytest

from tbreader.common.codes import FilmCode, PictureCode
from tbreader.engine.assessment import Assessment
from tbreader.engine.findings.finding import Finding, Kind
from tbreader.films.film import Identity
from tbreader.register.case import Case, Person
from tbreader.register.reads import Action, Addendum, Impression, Label, Opinion, Quality, Read
from tbreader.register.records import FilmRecord, Source
from tbreader.reports.report import report_of_case

NOON = datetime(2024, 5, 7, 12, tzinfo=UTC)


def square(x, y):
    return ((x, y), (x + 40.0, y), (x + 40.0, y + 40.0), (x, y + 40.0))


CAVITY = Finding(Kind.CAVITY, "right", "upper", 0.9, square(150.0, 120.0), 24.2, 4.1)
NODULE = Finding(Kind.NODULE, "left", "lower", 0.5, square(400.0, 400.0), 11.0)
OPACITY = Finding(Kind.OPACITY, "left", "upper", 0.4, square(400.0, 120.0), 31.0)
EFFUSION = Finding(Kind.EFFUSION, "right", "lower", 1.0, square(100.0, 450.0), 52.0)


@pytest.fixture(autouse=True)
def fonts(qapp):
    """Painting text needs the application that the window's tests use too."""


@pytest.fixture
def clear():
    return Assessment("0123abcd", "default", 40.0, 5.5)


@pytest.fixture
def troubled():
    """Not flagged, with three findings and one message of each kind."""
    return Assessment(
        "0123abcd",
        "default",
        40.0,
        31.5,
        doubts=(PictureCode.BLURRED(),),
        notices=(FilmCode.AP_VIEW(),),
        corrections=(PictureCode.INVERTED(),),
        findings=(CAVITY, NODULE, OPACITY),
    )


@pytest.fixture
def signed_read():
    """It confirms the cavity, rejects the nodule, passes over the opacity and adds an effusion."""
    opinions = (
        Opinion("a", Action.CONFIRMED, CAVITY, CAVITY),
        Opinion("b", Action.REJECTED, NODULE, NODULE),
        Opinion("c", Action.ADDED, EFFUSION),
    )
    return Read(
        "Dr Sample",
        Label.TB,
        note="Compare with last year",
        quality=Quality.LIMITED,
        impression=Impression.ACTIVE_TB,
        recommendation="Sputum today",
        opinions=opinions,
        signed=NOON,
        addenda=(Addendum(NOON, "Seen once more"),),
    )


@pytest.fixture
def make_report():
    def make(assessment, header=None, **fields):
        header = header or Identity("Example, Ada", "003", "F", taken=NOON.date(), age=34)
        film = FilmRecord(
            "f", "p", "d", Source.TRIAGE, NOON, header, "ada.dcm", assessment=assessment, **fields
        )
        return report_of_case(Case(film, Person("p", (film,))))

    return make
