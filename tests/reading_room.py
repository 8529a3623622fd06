"""Films with known findings, and Review without a window."""

from dataclasses import dataclass

import numpy as np
from inline import inline_state
from msgspec.structs import replace
from writing import write_dicom

from tbreader.app.review.correcting import Correcting
from tbreader.app.review.overlay import Overlay
from tbreader.app.review.session import ReviewSession
from tbreader.common.geometry import directions
from tbreader.engine.assessment import Assessment
from tbreader.engine.findings.describing import describe
from tbreader.engine.findings.finding import Kind
from tbreader.register.records import Source
from tbreader.register.register import Register

SPACING = 0.6
RIGHT_UPPER, LEFT_LOWER, LEFT_MIDDLE = (190, 130), (480, 420), (450, 270)  # on the `chest` fixture


def ring(centre, radius):
    return np.array(centre) + directions(32) * radius


def write_film(path, pixels, name="Madeup^Sam", patient_id="77", taken="20260101", born="19800101"):
    return write_dicom(
        path,
        pixels,
        PatientName=name,
        PatientID=patient_id,
        PatientBirthDate=born,
        StudyDate=taken,
        PixelSpacing=[SPACING, SPACING],
    )


def register_film(path, score, findings=()):
    """With an assessment of our own making, so that no test hangs on what the networks say."""
    register = Register()
    film = register.films.add(path, Source.COMMAND).film
    assessment = Assessment(
        "made-up", "default", 30.0, score, findings=tuple(findings), sizes_estimated=False
    )
    return register.films.record_assessment(film.id, assessment).film


def two_findings(evidence):
    outlines = {Kind.CAVITY: ring(RIGHT_UPPER, 20), Kind.OPACITY: ring(LEFT_LOWER, 35)}
    cavity, opacity = (describe(*named, evidence.anatomy, evidence.scale, 0.9) for named in outlines.items())
    return [replace(cavity, size_mm=24.0, wall_mm=4.0), replace(opacity, size_mm=42.0)]


@dataclass
class Desk:
    session: ReviewSession
    correcting: Correcting
    overlay: Overlay

    @property
    def state(self):
        return self.session.state

    @property
    def film(self):
        return self.session.current

    def settle(self):
        self.state.tasks.finish()
        self.state.tasks.tick()
        self.state.tasks.tick()

    def show(self, entry):
        self.session.select(entry)
        self.settle()

    def stored_read(self, reader=None):
        return Register().film(self.film.entry.film_id).film.read_by(reader or self.state.reader)


def open_desk(*paths, reader="Ann", blind=False, paused=False, ask_reader=lambda: False):
    state = inline_state()
    state.set_preferences(reader=reader, reader_confirmed=bool(reader), blind=blind)
    state.loader.pause(paused)
    session = ReviewSession(state, ask_reader)
    correcting = Correcting(session)
    desk = Desk(session, correcting, Overlay(session, correcting))
    session.enter()
    if paths:
        session.open(list(paths))
    desk.settle()
    return desk
