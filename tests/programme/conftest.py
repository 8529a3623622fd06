import pytest

from tbreader.register.register import Register


@pytest.fixture
def register(data_folder):
    return Register(author="Test Nurse")


@pytest.fixture
def sheet(tmp_path):
    """Writes a CSV from its lines."""

    def write(*lines, encoding="utf-8"):
        path = tmp_path / "sheet.csv"
        path.write_bytes("\r\n".join(lines).encode(encoding))
        return path

    return write
