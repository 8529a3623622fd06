import sqlite3
from contextlib import closing, contextmanager

import pytest
from inline import inline_state
from writing import write_dicom

from tbreader.app.clinic.desk import Desk
from tbreader.app.clinic.intake import Reception, WatchedFolder
from tbreader.app.clinic.lists import Lists
from tbreader.app.clinic.opening import Opener
from tbreader.app.clinic.scoring import Scoring
from tbreader.app.clinic.upkeep import Upkeep
from tbreader.register import database


class Clinic:
    """Triage without its widgets. Dropping one and making another is a kill and a restart."""

    def __init__(self):
        self.state = inline_state()
        self.tasks, self.register = self.state.tasks, self.state.register
        self.lists = Lists(self.state)
        self.desk = Desk(self.state, self.lists)
        self.desk.set_on_screen(True)
        self.opener = Opener(self.state, self.desk)
        self.reception = Reception(self.state)
        for service in (Upkeep, Scoring, WatchedFolder):
            service(self.state).start()
        self.reception.start()
        self.tasks.finish()

    def open(self, *paths):
        self.opener.open(list(paths))
        self.tasks.finish()

    def do(self, enter, *values, **named):
        enter(self.desk, *values, **named)
        self.tasks.finish()

    @property
    def case(self):
        return self.desk.visit.case

    @property
    def step(self):
        return self.desk.report().answer.step

    @property
    def notes(self):
        return " ".join(note.words() for note in self.desk.report().notes)

    @property
    def warnings(self):
        return " ".join(warned.text for warned in self.state.warnings.current.values())


@pytest.fixture
def start():
    started = []

    def starter():
        started.append(Clinic())
        return started[-1]

    yield starter
    for clinic in started:
        clinic.reception.stop()


@pytest.fixture
def patient(chest, tmp_path):
    """Writes a film of the demo chest under a made-up name."""

    def write(name="", patient_id="", born="19800101", path=None, pixels=chest):
        path = path or tmp_path / f"{len(list(tmp_path.iterdir()))}.dcm"
        return write_dicom(path, pixels, PatientName=name, PatientID=patient_id, PatientBirthDate=born)

    return write


@pytest.fixture
def locked(data_folder, monkeypatch):
    """Holds the register's write lock, as another program might."""
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)

    @contextmanager
    def lock():
        with closing(sqlite3.connect(data_folder / "register.sqlite", isolation_level=None)) as other:
            other.execute("BEGIN EXCLUSIVE")
            yield

    return lock
