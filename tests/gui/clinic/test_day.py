"""A clinic's whole day through the real window, with a kill at midday.

The only real film here is abnormal. So the morning has the default profile, which flags everyone, and the
afternoon a lenient one, which flags nobody.
"""

import os
import subprocess
import sys
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import msgspec
from nurse import Nurse, choosing, press, typing, wait_until
from writing import write_dicom
from xray_unit import send_film

from tbreader.app.preferences import save_preferences
from tbreader.engine.scoring.profiles import save_profile
from tbreader.register.packs import export_pack, import_pack
from tbreader.register.reads import Label
from tbreader.register.register import Register

TEST, NO_TEST = "Send sputum for a TB test.", "No TB test is needed now."
CLINICIAN, RETAKE = "Ask a clinician to read this film.", "Take the X-ray again."
PASSPHRASE = "made-up passphrase"
TODAY = date.today()


@dataclass(frozen=True)
class Person:
    number: int
    name: str = ""
    born: str = ""
    cough: bool = False
    read: Label | None = None
    lab: str = ""
    treated: bool = False

    @property
    def id(self):
        return f"{self.number:03}"

    @property
    def header(self):
        return {
            "PatientID": self.id,
            "PatientName": self.name or f"Madeup{chr(ord('A') + self.number % 26) * self.number}^Test",
            "PatientBirthDate": self.born or f"{1950 + self.number}0101",
            "PatientSex": "FM"[self.number % 2],
            "StudyDate": f"{TODAY:%Y%m%d}",
        }


CHILD, RETAKEN = Person(13, born=f"{TODAY.year - 6}0101", read=Label.NORMAL), Person(14)
SPECIAL = [
    Person(1, lab="MTB detected", treated=True),
    Person(2, lab="MTB detected"),
    Person(3, lab="MTB not detected"),
    Person(4, lab="invalid"),
    Person(10, lab="MTB not detected"),
    CHILD,
    RETAKEN,
    Person(15, "Namesake^Sam", cough=True, lab="trace", treated=True),
    Person(16, "Namesake^Sam"),
    Person(17, read=Label.TB),
    Person(18, cough=True),
]
PEOPLE = [
    next((each for each in SPECIAL if each.number == number), Person(number)) for number in range(1, 31)
]
SEEN_IN_THE_MORNING, AT_THE_KILL, WHILE_CLOSED, AFTERNOON = PEOPLE[:8], PEOPLE[8:11], PEOPLE[11], PEOPLE[12:]


class Unit:
    """It saves every other film as IMG.dcm, and sends the rest."""

    def __init__(self, folder, chest):
        self.watched, self._outbox, self.chest = folder / "unit", folder / "outbox.dcm", chest
        self.watched.mkdir()
        self.port = None

    def take(self, person, pixels=None):
        pixels = self.chest if pixels is None else pixels
        if person.number % 2:
            assert send_film(write_dicom(self._outbox, pixels, **person.header), self.port) == 0
        else:
            write_dicom(self.watched / "IMG.dcm", pixels, **person.header)


def morning(unit):
    script, tests = Path(__file__).with_name("morning.py"), Path(__file__).parents[2]
    command = [sys.executable, script, *(person.id for person in SEEN_IN_THE_MORNING)]
    environment = os.environ | {"PYTHONPATH": str(tests)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as window:
        try:
            unit.port = int(window.stdout.readline())
            for person in SEEN_IN_THE_MORNING:
                unit.take(person)
                assert window.stdout.readline().strip() == TEST
            for person in AT_THE_KILL:
                unit.take(person)
        finally:
            window.kill()
    write_dicom(unit.watched / "other.dcm", unit.chest, **WHILE_CLOSED.header)


def see_those_left_waiting(nurse):
    lists, left = nurse.triage.lists, {person.id for person in (*AT_THE_KILL, WHILE_CLOSED)}
    wait_until(lambda: {row.patient_id for row in lists.waiting if row.score is not None} == left)
    for patient_id in [row.patient_id for row in lists.waiting]:
        nurse.wait_for_answer(patient_id)
        assert nurse.sentence == TEST
        nurse.press("Ctrl+Return")


def afternoon(nurse, unit, chest):
    covered = chest.copy()
    covered[: len(chest) * 27 // 100] = 0
    for person in AFTERNOON:
        if person is RETAKEN:
            unit.take(person, covered)
            nurse.wait_for_answer(person.id)
            assert nurse.sentence == RETAKE
            nurse.press("Ctrl+Return")
        unit.take(person)
        nurse.wait_for_answer(person.id)
        if not nurse.triage.question.isHidden():
            assert person.name == "Namesake^Sam"
            nurse.press("Alt+9")
        if person.cough:
            nurse.press("Alt+1")
        assert nurse.sentence == (TEST if person.cough else CLINICIAN if person is CHILD else NO_TEST)
        nurse.press("Ctrl+Return")


def warning(nurse):
    return " ".join(warned.text for warned in nurse.window.state.warnings.current.values())


def consult_the_radiologist(nurse, folder):
    sent, returned, laptop = (
        folder / "sent.tbpack",
        folder / "returned.tbpack",
        Register(folder / "radiologist"),
    )
    nurse.menu("Export a pack…", typing(PASSPHRASE, PASSPHRASE), choosing(sent))
    wait_until(lambda: "is written" in warning(nurse))
    import_pack(laptop, sent, PASSPHRASE)
    for person in PEOPLE:
        if person.read:
            film = laptop.people.with_patient_id(person.id)[0].latest
            empty = film.read_by("Dr Example")
            laptop.reads.save(film.id, empty, msgspec.structs.replace(empty, label=person.read))
    export_pack(laptop, returned, PASSPHRASE)
    nurse.menu("Import a pack…", choosing(returned), typing(PASSPHRASE))
    wait_until(lambda: "is imported" in warning(nurse))


def take_in_the_labs_sheet(nurse, sheet):
    rows = [f"{person.id};{person.lab};{TODAY}" for person in PEOPLE if person.lab]
    sheet.write_text("\n".join(["Patient ID;Result;Date", *rows, f"999;MTB detected;{TODAY}"]))

    def add(dialog):
        dialog.sheet.open(sheet)
        wait_until(dialog.add.isEnabled)
        dialog.add.click()
        wait_until(lambda: dialog.sheet.added)
        dialog.reject()

    nurse.menu("Add the lab's results…", add)
    for person in PEOPLE:
        if person.treated:
            nurse.find(person.id)
            assert nurse.sentence == "Start TB treatment."
            nurse.with_dialogs(lambda: press("F7"), typing("first line"))


def test_the_months_figures_after_a_day_with_a_kill(open_window, chest, profile, tmp_path):
    unit = Unit(tmp_path, chest)
    save_preferences(
        watched_folder=str(unit.watched), receiving=True, listen_port=0, senders="UNIT 127.0.0.1"
    )
    save_profile(replace(profile, name="lenient", threshold=100.0))
    morning(unit)

    window = open_window()
    nurse = Nurse(window)
    window.start_intake()
    see_those_left_waiting(nurse)
    unit.port = window.reception.port
    window.state.use_profile("lenient")
    afternoon(nurse, unit, chest)
    consult_the_radiologist(nurse, tmp_path)
    take_in_the_labs_sheet(nurse, tmp_path / "lab.csv")
    nurse.find("017")
    assert nurse.sentence == TEST and "Dr Example" in nurse.triage.answer.records.text()

    nurse.press("Ctrl+4")
    month = window.workspace.month.summary.total
    assert (month.screened, month.flagged, month.tested, month.confirmed, month.treated) == (
        len(PEOPLE),
        sum(person not in AFTERNOON or person.cough or person.read is Label.TB for person in PEOPLE),
        sum(person.lab not in ("", "invalid") for person in PEOPLE),
        sum(person.lab in ("MTB detected", "trace") for person in PEOPLE),
        sum(person.treated for person in PEOPLE),
    )
