import os

import numpy as np
import pytest
from writing import dicom_bytes

from tbreader.common.codes import TransferCode
from tbreader.exchange.watch import FolderWatch

FILMS = [
    dicom_bytes(
        np.random.default_rng(seed).integers(1, 4096, (80, 80), np.uint16), SOPInstanceUID=f"1.{seed}"
    )
    for seed in range(20)
]


class Clinic:
    """A watched folder, on a clock that the test moves."""

    def __init__(self, root):
        self.folder = root / "unit"
        self.folder.mkdir()
        self.memory = root / "data" / "watched.json"
        self.now = 0
        self.got = []
        self.is_full = False
        self.start()

    def start(self, **options):
        self.watch = FolderWatch(self.folder, self.arrived, self.memory, clock=lambda: self.now, **options)

    def arrived(self, _name, content):
        if self.is_full:
            raise OSError("the disk is full")
        self.got.append(content)

    def save(self, name, content):
        (self.folder / name).write_bytes(content)

    def wait(self, seconds):
        """Polls twice a second, and gives the last poll's trouble."""
        for _ in range(int(2 * seconds)):
            self.now += 0.5
            trouble = self.watch.poll()
        return trouble


@pytest.fixture
def clinic(tmp_path):
    made = Clinic(tmp_path)
    made.wait(0.5)
    return made


@pytest.mark.parametrize("take_existing", [False, True])
def test_what_was_there_before_is_taken_only_if_asked_for(take_existing, tmp_path):
    clinic = Clinic(tmp_path)
    clinic.save("old.dcm", FILMS[0])
    clinic.start(take_existing=take_existing)
    clinic.wait(5)
    assert clinic.got == (FILMS[:1] if take_existing else [])


@pytest.mark.parametrize("seconds_apart", [0.5, 1, 5])
def test_each_film_saved_under_one_name_arrives_once(seconds_apart, clinic):
    for film in FILMS[:4]:
        clinic.save("IMG.dcm", film)
        os.utime(clinic.folder / "IMG.dcm", (1e9, 1e9))  # a copy that keeps its time
        clinic.wait(seconds_apart)
    clinic.wait(10)
    assert clinic.got == FILMS[:4]


def test_a_film_arrives_within_a_second_of_being_whole(clinic):
    clinic.save("a.dcm", FILMS[0][:5000])
    clinic.wait(10)
    assert not clinic.got
    clinic.save("a.dcm", FILMS[0])
    clinic.wait(1)
    assert clinic.got == FILMS[:1]


def test_a_file_given_its_size_first_is_waited_for(clinic):
    clinic.save("a.dcm", FILMS[0][:5000].ljust(len(FILMS[0]), b"\0"))
    clinic.wait(3)
    clinic.save("a.dcm", FILMS[0])
    clinic.wait(10)
    assert clinic.got == FILMS[:1]


def test_a_file_that_stays_broken_is_handed_over_to_be_refused(clinic):
    clinic.save("a.dcm", FILMS[0][:5000])
    clinic.wait(70)
    assert clinic.got == [FILMS[0][:5000]]


def test_films_that_came_while_closed_arrive_in_order_and_handled_ones_do_not(clinic):
    clinic.save("first.dcm", FILMS[0])
    clinic.wait(1)
    for number, film in enumerate(FILMS[1:], 1):
        clinic.save(f"{99 - number}.dcm", film)
        os.utime(clinic.folder / f"{99 - number}.dcm", (number, number))
    (clinic.folder / "first.dcm").touch()
    clinic.start()
    clinic.wait(10)
    assert clinic.got == FILMS
    assert b"first" not in clinic.memory.read_bytes()


def test_a_film_that_could_not_be_stored_is_offered_again_also_after_a_restart(clinic):
    clinic.is_full = True
    clinic.save("a.dcm", FILMS[0])
    with pytest.raises(OSError, match="full"):
        clinic.wait(1)
    clinic.is_full = False
    clinic.start()
    clinic.wait(5)
    assert clinic.got == FILMS[:1]


def test_a_damaged_memory_loses_no_film(clinic):
    clinic.save("a.dcm", FILMS[0])
    clinic.memory.write_bytes(b"\xff{")
    clinic.start()
    clinic.wait(1)
    assert clinic.got == FILMS[:1]


def test_the_trouble_ends_when_the_folder_returns(clinic):
    away = clinic.folder.rename(clinic.folder.with_name("away"))
    assert clinic.wait(1) == TransferCode.FOLDER_UNREACHABLE()
    (away / "a.dcm").write_bytes(FILMS[0])
    away.rename(clinic.folder)
    assert clinic.wait(1) is None
    assert clinic.got == FILMS[:1]


def test_a_file_that_cannot_be_opened_is_named_and_holds_up_no_other(clinic):
    os.mkfifo(clinic.folder / "pipe")
    clinic.save("a.dcm", FILMS[0])
    assert clinic.wait(12) == TransferCode.FILE_UNREADABLE(name="pipe")
    assert clinic.got == FILMS[:1]
