import pytest
from reading_room import open_desk, register_film, two_findings, write_film


@pytest.fixture
def flagged(chest, evidence, tmp_path):
    """A registered film on which the model found a cavity and an opacity."""
    return register_film(write_film(tmp_path / "flagged.dcm", chest), 90.0, two_findings(evidence))


@pytest.fixture
def unflagged(chest, tmp_path):
    return register_film(write_film(tmp_path / "clear.dcm", chest, "Example^Bo", "78", born="19700101"), 5.0)


@pytest.fixture
def desk(flagged):
    return open_desk()


@pytest.fixture
def folder(chest, tmp_path):
    """One person's two films, and a file that is refused."""
    films = tmp_path / "films"
    films.mkdir()
    write_film(films / "a.dcm", chest)
    write_film(films / "b.dcm", chest // 2, taken="20250101")
    (films / "c.dcm").write_text("not a film")
    return films
