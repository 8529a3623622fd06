from datetime import date

from msgspec.structs import replace
from screening import film, screen

from tbreader.common.spreadsheet import table_file
from tbreader.exchange.worklist_tables import ListedFilm, label_rows, list_rows
from tbreader.films.film import Identity
from tbreader.register.reads import Label, Read
from tbreader.research.labels.index import read_index


def listed(register, tmp_path):
    """Two readers agree on the first film, and disagree on the second. Nobody has read the third."""
    ids = screen(register, film("003", name="=Tést"), film("004", date(2024, 5, 7)))
    for film_id, labels in zip(ids, [(Label.TB, Label.TB), (Label.TB, Label.NORMAL)], strict=True):
        for reader, label in zip(("Ana", "Bo"), labels, strict=True):
            register.reads.save(film_id, Read(reader), replace(Read(reader), label=label, note="about Tést"))
    summaries = sorted(register.lists.films(), key=lambda summary: summary.patient_id)
    films = [
        ListedFilm(number, tmp_path / f"{number}.dcm", each, each, each.verdict, reads=each.labels)
        for number, each in enumerate(summaries, 1)
    ]
    return [*films, ListedFilm(3, tmp_path / "3.dcm", Identity())]


def test_the_list_has_every_readers_read(register, tmp_path):
    header, *rows = list_rows(listed(register, tmp_path), hide_identity=False)
    first, second, third = (dict(zip(header, row, strict=True)) for row in rows)
    assert (first["agreed"], first["patient_id"], first["note_2"]) == ("tb", "003", "about Tést")
    assert (second["agreed"], second["read"], second["reader_2"], second["read_2"]) == (
        None,
        "tb",
        "Bo",
        "normal",
    )
    assert (third["score"], third["read"]) == (None, None)


def test_a_list_without_identity_has_no_name_id_note_or_file(register, tmp_path):
    cells = [str(value) for row in list_rows(listed(register, tmp_path), hide_identity=True) for value in row]
    assert not [value for value in cells if "Tést" in value or ".dcm" in value or value == "003"]


def test_labels_read_back_and_a_disagreement_is_no_label(register, tmp_path):
    path = tmp_path / "labels.xlsx"
    path.write_bytes(table_file(path, label_rows(listed(register, tmp_path))))
    assert [(case.path.name, case.tb) for case in read_index(path)] == [("1.dcm", True), ("2.dcm", None)]
