import random
import tempfile
import zipfile
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from registering import CLEAR, FLAGGED, arrive, dicom, holds, read

from tbreader.common.errors import InputError
from tbreader.register import container
from tbreader.register.care import LabResult, Result
from tbreader.register.container import needs_passphrase, read_container, write_container
from tbreader.register.packs import export_pack, films_deleted_by, import_pack
from tbreader.register.reads import Label
from tbreader.register.records import Source, Tick
from tbreader.register.register import Register
from tbreader.register.verdicts import Verdict

ZOE = ("Exemple^Zoe", "A7", "19800102")
POSITIVE = LabResult(date(2026, 3, 2), Result.POSITIVE, "Xpert")


@pytest.fixture
def pack(tmp_path):
    return tmp_path / "stick.tbpack"


def carry(source, target):
    path = source.store.folder.parent / "carried.tbpack"
    export_pack(source, path)
    return import_pack(target, path)


def listed(register):
    return list(register.lists.films())


def test_to_a_radiologist_and_back(register, other):
    case = arrive(register, *ZOE)
    assert carry(register, other).films == 1
    assert other.films.path(case.film).read_bytes() == register.films.path(case.film).read_bytes()
    read(other, case, "anna", label=Label.TB, note="apex")
    register.people.set_details(case.film.id, phone="555")
    assert carry(other, register).films == 0
    back = register.film(case.film.id)
    assert (back.answer.verdict, back.film.reads[0].note, back.details.phone) == (
        Verdict.ABNORMAL,
        "apex",
        "555",
    )
    revision = register.revision()
    assert carry(other, register)[:3] == (0, 0, 0) and register.revision() == revision


def test_one_person_and_one_sheet_on_two_laptops(register, other):
    for laptop in (register, other):
        laptop.care.add(arrive(laptop, *ZOE).person.id, POSITIVE)
    carry(register, other)
    carry(other, register)
    assert listed(register) == listed(other)
    (films,) = register.lists.people()
    assert len(films) == 2 and register.person(films[0].person).care == (POSITIVE,)


def test_of_two_laptops_that_scored_one_film_the_flag_stands(register, other):
    content = dicom()
    for laptop, assessment in ((register, CLEAR), (other, FLAGGED)):
        laptop.films.record_assessment(laptop.films.add_bytes(content, Source.TRIAGE).film.id, assessment)
    carry(other, register)
    assert [film.verdict for film in listed(register)] == [Verdict.ABNORMAL]


def test_an_edit_that_missed_the_signature_becomes_an_addendum(register, other):
    case = read(register, arrive(register), "anna", label=Label.NORMAL)
    carry(register, other)
    register.reads.sign(case.film.id, "anna")
    read(other, case, "anna", label=Label.TB, note="apex")
    carry(other, register)
    (signed,) = register.film(case.film.id).film.reads
    assert (signed.label, signed.note, signed.addenda[0].text) == (Label.TB, "", "apex")


def test_a_deletion_travels_and_no_pack_undoes_it(register, other, pack):
    case = arrive(register, "Forgetme^Quux", "F1", "19800102")
    carry(register, other)
    arrive(other, "Forgetme^Quux", "F1", "19800102")
    register.people.delete(case.person.id)
    read(other, case, "anna", note="Forgetme, read after the deletion")
    carry(other, register)
    assert listed(register) == holds(register.store.folder, b"Forgetme") == []
    export_pack(register, pack)
    assert films_deleted_by(other, pack) == import_pack(other, pack).deleted == 2
    assert listed(other) == holds(other.store.folder, b"Forgetme") == []
    returned = arrive(register, "Forgetme^Quux", "F1", "19800102")
    carry(other, register)
    assert [film.id for film in listed(register)] == [returned.film.id]


def test_a_film_deleted_and_added_again_keeps_the_read_made_meanwhile(register, other):
    content = dicom()
    case = register.films.add_bytes(content, Source.TRIAGE)
    carry(register, other)
    register.people.delete(case.person.id)
    read(other, case, "anna", label=Label.TB)
    register.films.add_bytes(content, Source.TRIAGE)
    carry(register, other)
    assert other.film(case.film.id).answer.verdict is Verdict.ABNORMAL


def test_a_radiologist_who_clears_their_laptop_costs_the_clinic_nothing(register, other):
    arrive(register, *ZOE)
    carry(register, other)
    other.people.delete_all()
    carry(other, register)
    assert (len(listed(register)), holds(other.store.folder, b"Exemple")) == (1, [])


def test_a_pack_of_chosen_people_holds_nobody_else(register, other, pack):
    chosen = arrive(register, *ZOE)
    arrive(register, "Private^Pat")
    export_pack(register, pack, people=[chosen.person.id])
    assert b"Private" not in pack.read_bytes() and import_pack(other, pack).films == 1


FILMS = [dicom(*who) for who in (ZOE, ZOE, ZOE, ("Exemple^Zoe", "A7"), ("Sample^Ben", "B9", "19700101"), ())]
ACTIONS = ["add", "add", "add", "type", "tick", "read", "result", "merge", "split", "delete", "carry"]


def act(laptops, number, action, choice):
    laptop = laptops[number]
    films = listed(laptop)
    if action == "add" or not films:
        film = laptop.films.add_bytes(FILMS[choice], Source.TRIAGE).film
        laptop.films.record_assessment(film.id, FLAGGED if choice == number else CLEAR)
        return
    film = films[choice % len(films)]
    match action:
        case "type":
            laptop.people.set_details(
                film.id, name="Zoe Exemple", patient_id="A7", born=date(1980, 1, 2 + number)
            )
        case "tick":
            laptop.people.set_tick(film.id, Tick.COUGH, choice % 2 == 0)
        case "read":
            read(laptop, laptop.film(film.id), "anna", label=list(Label)[number])
        case "result":
            laptop.care.add(film.person, POSITIVE)
        case "merge":
            laptop.people.merge(film.person, films[0].person)
        case "split" if len(laptop.person(film.person).films) > 1:
            laptop.people.split([film.id])
        case "delete":
            laptop.people.delete(film.person)
        case "carry":
            carry(laptop, laptops[1 - number])


@settings(max_examples=max(25, settings.default.max_examples // 10))
@given(
    st.lists(
        st.tuples(st.integers(0, 1), st.sampled_from(ACTIONS), st.integers(0, 5)), min_size=6, max_size=14
    )
)
def test_laptops_that_have_exchanged_packs_agree_whatever_they_did(history):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        laptops = [Register(folder / letter) for letter in "ab"]
        for step in history:
            act(laptops, *step)
        for number, laptop in enumerate(laptops):
            export_pack(laptop, folder / f"{number}.tbpack")
        for number, laptop in enumerate(laptops):
            import_pack(laptop, folder / f"{1 - number}.tbpack")
        assert listed(laptops[0]) == listed(laptops[1])
        third = Register(folder / "c")
        for number in (1, 0, 1):
            import_pack(third, folder / f"{number}.tbpack")
        assert listed(third) == listed(laptops[0])


def test_a_passphrase_hides_everything_and_only_the_right_one_opens(register, other, pack):
    case = arrive(register, *ZOE)
    export_pack(register, pack, "cheval agrafé")
    assert needs_passphrase(pack)
    assert not any(secret in pack.read_bytes() for secret in (b"Exemple", b"DICM", case.film.id.encode()))
    for wrong, cause in ((None, "Give its passphrase"), ("cheval", "passphrase is wrong")):
        with pytest.raises(InputError, match=cause):
            import_pack(other, pack, wrong)
    assert import_pack(other, pack, "cheval agrafe\u0301").films == 1


@pytest.mark.parametrize("passphrase", [None, "secret"])
def test_a_damaged_pack_changes_nothing(register, other, pack, monkeypatch, passphrase):
    monkeypatch.setattr(container, "SCRYPT_COST", 2)
    for number in range(3):
        arrive(register, f"Test^Number{number}")
    export_pack(register, pack, passphrase)
    whole, chance = pack.read_bytes(), random.Random(1)
    arrive(other, *ZOE)
    before = listed(other), other.revision(), other.store.film_files()
    with zipfile.ZipFile(pack) as archive:
        starts = [
            (member.header_offset + 30 + len(member.filename), member.file_size)
            for member in archive.infolist()
        ]
    places = [start + chance.randrange(size) for start, size in starts for _ in range(5)]
    flipped = [whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :] for at in places]
    for damaged in [b"", b"not a pack", whole[: len(whole) // 2], whole[:-30], *flipped]:
        pack.write_bytes(damaged)
        with pytest.raises(InputError):
            import_pack(other, pack, passphrase)
        assert (listed(other), other.revision(), other.store.film_files()) == before


@pytest.mark.parametrize(
    "change",
    [
        lambda name, content: (name.replace("films/", "films/../../"), content),
        lambda name, content: (name, content.replace(b'"film":"', b'"film":"../')),
        lambda name, content: (name, content.replace(b'"digest":"', b'"digest":"' + b"0" * 64 + b'","x":"')),
        lambda name, content: (name, content.replace(b'"clock":', b'"clock":999')),
        lambda name, content: (name, content.replace(b'"doubts":[]', b'"doubts":[{"code":"No.SUCH"}]')),
    ],
)
def test_a_well_formed_pack_with_wrong_contents_changes_nothing(register, other, pack, tmp_path, change):
    arrive(register, *ZOE)
    export_pack(register, pack)
    with read_container(pack, "register") as good, write_container(tmp_path / "bad", "register") as bad:
        for name in good.names:
            bad.add(*change(name, good.read(name)))
    with pytest.raises(InputError):
        import_pack(other, tmp_path / "bad")
    assert listed(other) == other.store.film_files() == []


def test_compressed_newer_and_other_kinds_of_pack_are_refused(other, pack):
    for method, header, cause in [
        (zipfile.ZIP_DEFLATED, '{"format": 1, "kind": "register"}', "damaged"),
        (zipfile.ZIP_STORED, '{"format": 2, "kind": "register"}', "newer"),
        (zipfile.ZIP_STORED, '{"format": 1, "kind": "case set"}', "another kind"),
    ]:
        with zipfile.ZipFile(pack, "w", method) as archive:
            archive.writestr("header.json", header)
            archive.writestr("index", "{}")
        with pytest.raises(InputError, match=cause):
            import_pack(other, pack)
