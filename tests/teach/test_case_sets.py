import json

import cv2
import msgspec
import numpy as np
import pytest
from writing import write_dicom

from tbreader.app.teach import set_builder
from tbreader.app.teach.case_set import (
    INDEX,
    KIND,
    Call,
    as_outline,
    as_points,
    read_case_set,
    write_case_set,
)
from tbreader.app.teach.set_builder import SetBuilder
from tbreader.common.errors import InputError
from tbreader.common.geometry import directions
from tbreader.engine.findings.finding import Finding, Kind
from tbreader.register.container import write_container
from tbreader.register.ids import new_id
from tbreader.register.reads import Action, Label, Opinion
from tbreader.register.records import Source

SPOT = np.array([430, 170])  # in the left lung of the `chest` film
AROUND_SPOT = SPOT + 12 * directions(12)


@pytest.fixture
def builder(state):
    builder = SetBuilder(state)
    builder.set_title("A made-up set")
    return builder


def with_spot(pixels):
    return cv2.circle(pixels.copy(), SPOT.tolist(), 6, 0, -1)


def grey_at_lesion(case):
    x, y = as_points(case.lesions)[0].mean(axis=0).round().astype(int)
    return case.film().pixels[y, x]


def test_a_pack_holds_the_reads_answer_and_outline_and_nothing_of_the_person(state, builder, chest, tmp_path):
    path = tmp_path / "Secret-file.dcm"
    write_dicom(path, with_spot(chest), PatientName="Secret^Sam", PatientID="Secret77", StudyDate="20260101")
    film = state.register.films.add(path, Source.TRIAGE).film
    finding = Finding(Kind.CAVITY, "left", "upper", 1.0, as_outline(AROUND_SPOT), 14.0)
    unread = film.read_by("Dr Secret")
    read = msgspec.structs.replace(
        unread, label=Label.TB, note="Secret note", opinions=(Opinion(new_id(), Action.ADDED, finding),)
    )
    state.register.reads.save(film.id, unread, read)
    builder.add_reads()
    state.tasks.finish()
    builder.save(tmp_path / "set.tbcases")
    state.tasks.finish()
    content = (tmp_path / "set.tbcases").read_bytes()
    assert not builder.unsaved
    assert not any(word.encode() in content for word in ("Secret", "20260101", film.id, film.digest))
    (case,) = read_case_set(tmp_path / "set.tbcases").cases
    assert case.answer is Call.TB and grey_at_lesion(case) == 0


def test_films_whose_readers_disagree_are_not_offered(state, builder, warnings, png):
    film = state.register.films.add(png, Source.TRIAGE).film
    for reader, label in (("Dr One", Label.TB), ("Dr Two", Label.NORMAL)):
        unread = film.read_by(reader)
        state.register.reads.save(film.id, unread, msgspec.structs.replace(unread, label=label))
    builder.add_reads()
    state.tasks.finish()
    assert builder.cases == [] and "no film with an agreed read" in warnings[0]


def test_writing_beside_the_chest_is_cut_away(state, builder, chest8, tmp_path):
    """The demo film has no black near its lungs, so any black within the case's chest would be the label."""
    labelled = chest8.copy()
    labelled[20:60, 60:110] = labelled[5:30, 470:560] = 0
    cv2.imwrite(str(tmp_path / "labelled.png"), labelled)
    builder.add_files([tmp_path / "labelled.png"])
    state.tasks.finish()
    pixels = builder.case.film().pixels
    inside = cv2.fillPoly(np.zeros_like(pixels), [np.round(builder.case.chest).astype(np.int32)], 1)
    rim = np.ones((5, 5), np.uint8)
    assert pixels[cv2.erode(inside, rim, borderValue=0) > 0].min() > 0
    assert pixels[cv2.dilate(inside, rim) == 0].max() == 0


def test_a_table_gives_answers_and_outlines_also_on_a_turned_film(state, builder, chest8, tmp_path):
    cv2.imwrite(str(tmp_path / "turned.png"), np.rot90(with_spot(chest8), 2))
    cv2.imwrite(str(tmp_path / "plain.png"), chest8)
    (tmp_path / "broken.png").write_text("not a film")
    (tmp_path / "labels.csv").write_text("file,tb\nturned.png,1\nplain.png,0\nbroken.png,1\n")
    outline = np.array(chest8.shape[::-1]) - 1 - AROUND_SPOT
    line = {"file": "turned.png", "label": "cavity", "points": outline.tolist()}
    (tmp_path / "findings.jsonl").write_text(json.dumps(line))
    for _ in range(2):
        builder.add_labelled(tmp_path / "labels.csv")
        state.tasks.finish()
    turned, plain = builder.cases
    assert (turned.answer, plain.answer) == (Call.TB, Call.NOT_TB)
    assert grey_at_lesion(turned) == 0 and turned.film().size == pytest.approx(plain.film().size, rel=0.05)
    assert len(builder.left_out) == 1 and builder.left_out[0].startswith("broken.png")


def test_a_set_is_finished_only_with_every_answer(state, builder, png):
    with pytest.raises(InputError, match="Add some films"):
        builder.finished_set()
    builder.add_files([png])
    state.tasks.finish()
    with pytest.raises(InputError, match="Case 1 has no answer"):
        builder.finished_set()
    builder.set_answer(Call.OTHER)
    builder.outline(AROUND_SPOT)
    (case,) = builder.finished_set().cases
    assert case.answer is Call.OTHER and len(case.lesions) == 1
    builder.remove()
    assert builder.case is None and not builder.unsaved


def test_too_many_films_are_refused_before_any_is_read(state, builder, warnings, png, monkeypatch):
    monkeypatch.setattr(set_builder, "MOST_CASES", 1)
    builder.add_files([png, png])
    state.tasks.finish()
    assert builder.cases == [] and "at most 1 cases" in warnings[0]


def test_a_locked_pack_opens_only_with_its_passphrase(built_in, tmp_path):
    path = tmp_path / "set.tbcases"
    write_case_set(built_in, path, "open sesame")
    assert read_case_set(path, "open sesame") == built_in
    with pytest.raises(InputError, match="passphrase"):
        read_case_set(path)


CASE = {"chest": [[0, 0], [9, 0], [9, 9]], "answer": "tb"}


@pytest.mark.parametrize(
    ("kind", "index", "cause"),
    [
        ("register", {}, "another kind"),
        (KIND, {"format": 2}, "newer"),
        (KIND, {"format": 1, "title": "", "cases": []}, "damaged"),
        (KIND, {"format": 1, "title": "", "cases": [CASE | {"chest": []}]}, "damaged"),
        (KIND, {"format": 1, "title": "", "cases": [CASE]}, "damaged"),  # its picture
        (KIND, {"format": 1, "title": "", "cases": [CASE, CASE]}, "damaged"),
    ],
)
def test_a_pack_that_cannot_be_used_is_refused_with_the_cause(tmp_path, kind, index, cause):
    with write_container(tmp_path / "set.tbcases", kind) as pack:
        pack.add(INDEX, json.dumps(index).encode())
        pack.add("0001.png", b"not a picture")
    with pytest.raises(InputError, match=cause):
        read_case_set(tmp_path / "set.tbcases")
