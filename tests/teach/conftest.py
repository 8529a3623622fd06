import pytest
from inline import inline_state

from tbreader.app.teach.demo_set import demo_set
from tbreader.app.teach.ring_scene import ring_scene


@pytest.fixture
def state():
    return inline_state()


@pytest.fixture
def warnings(state, monkeypatch):
    """The sentences that the window would warn with."""
    said = []
    monkeypatch.setattr(state.warnings, "show", lambda text, *rest: said.append(text))
    return said


@pytest.fixture(scope="session")
def scene():
    return ring_scene()


@pytest.fixture(scope="session")
def built_in():
    return demo_set()
