import time

import numpy as np
import pytest
from xray_unit import send_film

from tbreader.app.clinic import entering
from tbreader.register.records import Source
from tbreader.register.verdicts import Step

PATIENCE_SECONDS = 20


def wait_until(clinic, condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)
        clinic.tasks.tick()


def waiting(clinic):
    return [row.patient_id for row in clinic.lists.waiting]


def store(clinic, path, title="UNIT"):
    return send_film(path, clinic.reception.port, title)


@pytest.fixture
def watched(start, tmp_path):
    folder = tmp_path / "unit"
    folder.mkdir()
    clinic = start()
    clinic.state.set_preferences(watched_folder=str(folder))
    clinic.tasks.tick()
    return clinic, folder


@pytest.fixture
def receiving(start):
    clinic = start()
    assert clinic.reception.port is None
    clinic.state.set_preferences(receiving=True, listen_port=0, senders="UNIT 127.0.0.1")
    clinic.tasks.finish()
    return clinic


def test_a_unit_that_saves_every_film_under_one_name_loses_none(watched, patient, chest):
    clinic, folder = watched
    noise = np.random.default_rng(0).integers(0, 4096, chest.shape, np.uint16)
    for count, (name, pixels) in enumerate((("A", chest), ("B", noise), ("C", chest)), 1):
        patient(f"Madeup^{name}", name, f"19{70 + count}0101", folder / "IMG.dcm", pixels)
        wait_until(clinic, lambda count=count: len(waiting(clinic)) == count)
    assert [(row.patient_id, row.flagged) for row in clinic.lists.waiting] == [
        ("A", True),
        ("B", False),
        ("C", True),
    ]
    assert clinic.case.details.patient_id == "A"  # those who came later did not take the desk


def test_films_that_came_while_it_was_closed_or_were_left_unscored_are_picked_up(watched, start, patient):
    killed, folder = watched
    killed.register.films.add(patient("Madeup^A", "A"), Source.WATCHED)
    patient("Testperson^B", "B", "19700101", folder / "IMG.dcm")
    clinic = start()
    wait_until(clinic, lambda: waiting(clinic) == ["A", "B"])
    assert [row.step for row in clinic.lists.waiting] == [Step.TEST] * 2


def test_a_deleted_person_does_not_come_back_from_the_watched_folder(watched, start, patient):
    clinic, folder = watched
    patient("Madeup^A", "A", path=folder / "a.dcm")
    wait_until(clinic, lambda: clinic.desk.visit)
    clinic.do(entering.delete_person, clinic.case)
    assert clinic.desk.is_free and not clinic.register.store.film_files()
    (folder / "a.dcm").touch()
    patient("Madeup^B", "B", path=folder / "b.dcm")
    again = start()
    wait_until(again, lambda: waiting(again))
    assert waiting(again) == ["B"]


def test_the_warning_of_a_lost_folder_goes_when_it_returns(watched):
    clinic, folder = watched
    folder.rmdir()
    clinic.tasks.tick()
    assert "cannot be reached" in clinic.warnings
    folder.mkdir()
    clinic.tasks.tick()
    assert clinic.warnings == ""


def test_the_register_is_never_watched_itself(start, data_folder):
    clinic = start()
    clinic.state.set_preferences(watched_folder=str(data_folder.parent))
    clinic.tasks.tick()
    assert "own data" in clinic.warnings


def test_received_films_keep_their_order_and_those_handled_stay_handled(receiving, start, patient):
    films = [patient(f"Madeup^{name}", name, f"19{70 + n}0101") for n, name in enumerate("CAB")]
    assert [store(receiving, film) for film in films] == [0, 0, 0]
    assert len(receiving.register.films.unscored()) == 3  # registered before the sender was answered
    receiving.tasks.finish()
    receiving.desk.finish()
    receiving.tasks.finish()
    again = start()
    assert store(again, films[0]) == 0
    again.tasks.finish()
    assert waiting(again) == ["A", "B"]


def test_a_film_received_again_keeps_its_typed_age(receiving, patient, flags_nothing):
    receiving.state.use_profile("lenient")
    film = patient(born="")
    receiving.open(film)
    receiving.do(entering.type_age, "4")
    store(receiving, film)
    receiving.tasks.finish()
    assert [row.step for row in receiving.lists.page.today] == [Step.CLINICIAN]


def test_staff_see_who_was_turned_away(receiving, patient):
    assert store(receiving, patient(), title="STRANGER") is None
    wait_until(receiving, lambda: "STRANGER" in receiving.warnings)


def test_a_film_that_cannot_be_stored_is_not_acknowledged(receiving, patient, locked):
    with locked():
        assert store(receiving, patient()) != 0
    receiving.tasks.finish()
    assert "locked" in receiving.warnings
