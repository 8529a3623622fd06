import pytest

from tbreader.register.register import Register


@pytest.fixture
def register(data_folder):
    return Register(author="nurse")


@pytest.fixture
def other(tmp_path):
    """The register of another laptop."""
    return Register(tmp_path / "other", author="doctor")
