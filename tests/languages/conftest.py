import pytest

from tbreader.common.language import ENGLISH, use_language


@pytest.fixture(autouse=True)
def back_to_english():
    yield
    use_language(ENGLISH)
