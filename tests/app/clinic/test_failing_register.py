import pytest

from tbreader.app.clinic import entering, packing
from tbreader.register.backups import list_backups, restore
from tbreader.register.packs import export_pack
from tbreader.register.records import Source
from tbreader.register.register import Register
from tbreader.register.verdicts import Step


def damage(data_folder):
    path = data_folder / "register.sqlite"
    path.write_bytes(b"\xff" * path.stat().st_size)


def test_a_locked_register_clears_nobody_and_loses_nothing(start, patient, locked, flags_nothing):
    clinic = start()
    clinic.open(patient(born=""))
    with locked():
        clinic.do(entering.type_age, "4")
        assert clinic.step is not Step.NONE and "locked" in clinic.warnings
        assert not clinic.desk.edits.flush()
    clinic.tasks.tick()
    assert clinic.case.details.age == 4 and clinic.warnings == ""


def test_a_film_that_cannot_be_registered_is_not_cleared_until_it_is(start, patient, locked, flags_nothing):
    clinic = start()
    with locked():
        clinic.open(patient())
        assert clinic.desk.report().assessment.score is not None
        assert clinic.step is not Step.NONE and "locked" in clinic.notes
    clinic.tasks.tick()
    assert clinic.case.film.waiting and clinic.step is Step.NONE and clinic.warnings == ""


def test_a_damaged_register_clears_nobody_and_offers_the_backup(start, patient, data_folder, flags_nothing):
    clinic = start()
    clinic.open(patient("Testperson^Ada", "001"))
    clinic.tasks.tick()
    assert clinic.step is Step.NONE
    damage(data_folder)
    clinic.tasks.tick()
    assert clinic.step is not Step.NONE and "damaged" in clinic.notes
    assert clinic.lists.page.rows == []
    assert any(warned.remedy for warned in start().state.warnings.current.values())

    restore(clinic.register, list_backups(clinic.register)[0])
    clinic.tasks.tick()
    assert clinic.step is Step.NONE and clinic.warnings == ""


def test_a_pack_needs_its_passphrase(start, patient, tmp_path, monkeypatch):
    clinic, pack = start(), tmp_path / "out.tbpack"
    clinic.open(patient("Testperson^Ada", "001"))
    packing.export_pack(clinic.state, pack, "made-up phrase", packing.Scope.EVERYONE)
    clinic.tasks.finish()
    assert b"Testperson" not in pack.read_bytes()

    monkeypatch.setenv("TBREADER_DATA", str(tmp_path / "other laptop"))
    other = start()
    for passphrase, films in ((None, 0), ("wrong", 0), ("made-up phrase", 1)):
        packing.PackImport(other.state, pack, lambda passphrase=passphrase: passphrase, pytest.fail).start()
        other.tasks.finish()
        assert len(Register().lists.recent()) == films


@pytest.mark.parametrize(("agreed", "films_left"), [(False, 1), (True, 0)])
def test_a_pack_deletes_nobody_unasked(start, patient, tmp_path, agreed, films_left):
    clinic, film, pack = start(), patient("Testperson^Ada", "001"), tmp_path / "in.tbpack"
    clinic.open(film)
    elsewhere = Register(tmp_path / "other laptop")
    elsewhere.people.delete(elsewhere.films.add(film, Source.TRIAGE).person.id)
    export_pack(elsewhere, pack)
    packing.PackImport(clinic.state, pack, pytest.fail, lambda question: agreed).start()
    clinic.tasks.finish()
    assert len(clinic.register.lists.recent()) == films_left
