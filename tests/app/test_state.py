import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from inline import InlineTasks, inline_state

from tbreader.app.loader import KEPT_OPEN, Loader
from tbreader.app.loading import Loaded, Source
from tbreader.app.preferences import Preferences, load_preferences
from tbreader.common.codes import FilmCode
from tbreader.common.log import log_path
from tbreader.common.storage import private_folder


def write_preferences(data_folder, content):
    (private_folder(data_folder) / "preferences.json").write_bytes(content)


def test_the_settings_of_0_2_are_read_but_its_reader_is_asked_for(data_folder):
    old = {"mode": "review", "reader": "login", "watched_folder": "/unit", "listen_port": 104, "blind": True}
    write_preferences(data_folder, json.dumps(old).encode())
    state = inline_state()
    assert state.preferences == Preferences(**old)
    assert state.reader == "" and not state.warnings.current


@pytest.mark.parametrize("name", ["preferences.json", "active-profile"])
@pytest.mark.parametrize(
    "content", [b"\xff\xfe\0", b"[]", b'{"mode": "\xff"}', b"[" * 100_000, b'{"language": "xx"}']
)
def test_a_damaged_settings_file_is_reported_and_stops_nothing(data_folder, name, content):
    (private_folder(data_folder) / name).write_bytes(content)
    state = inline_state()
    assert state.preferences == Preferences() and state.profile.name == "default"
    assert len(state.warnings.current) == 1


JSON = st.recursive(st.none() | st.booleans() | st.integers() | st.text("en\0", max_size=3), st.lists)


@given(st.dictionaries(st.sampled_from([*Preferences.__struct_fields__, "unknown"]), JSON))
def test_one_damaged_setting_leaves_the_others(data_folder, stored):
    write_preferences(data_folder, json.dumps(stored | {"clinic_name": "Example"}).encode())
    preferences, _ = load_preferences()
    assert preferences.clinic_name == "Example"
    assert all(
        type(getattr(preferences, name)) is type(getattr(Preferences(), name))
        for name in stored.keys() - {"unknown"}
    )


def test_two_windows_keep_each_others_settings():
    one, other = inline_state(), inline_state()
    one.set_preferences(clinic_name="Example")
    other.set_preferences(mode="teach")
    assert load_preferences() == (Preferences(clinic_name="Example", mode="teach"), "")


def test_an_unexpected_error_is_shown_and_logged_without_its_text():
    tasks, failures = InlineTasks(), []
    tasks.start(lambda job: int("Testperson"), failures.append, failures.append)
    tasks.finish()
    assert "ValueError" in failures[0] and "ValueError" in log_path().read_text()
    assert "Testperson" not in failures[0] + log_path().read_text()


def test_a_cancelled_job_tells_nobody():
    tasks, heard = InlineTasks(), []
    job = tasks.start(lambda job: job.cancel(), heard.append, heard.append)
    tasks.finish()
    assert job.cancelled and heard == []


@pytest.fixture
def loader(monkeypatch):
    """A loader whose every film is refused at once. `order` has the names of those that it read."""
    tasks = InlineTasks()
    made = Loader(tasks, pytest.fail)
    made.order, made.finish = [], tasks.finish

    def refuse(path, reached, spare_core):
        made.order.append(path.name)
        return Loaded(path.name, refusal=FilmCode.DAMAGED())

    monkeypatch.setattr("tbreader.app.loader.load", refuse)
    return made


def test_the_film_on_screen_goes_before_the_next_and_that_before_the_queue(loader, tmp_path):
    sources = [Source(tmp_path / name) for name in "abcde"]
    loader.pause(True)
    loader.queue(sources)
    loader.want([sources[4]], [sources[3]])
    loader.finish()
    assert loader.order == ["e"]
    loader.pause(False)
    loader.finish()
    assert loader.order == list("edabc") and loader.waiting == 0
    assert loader.get(sources[3]).finished and not loader.get(sources[0]).finished


def test_only_the_last_few_films_stay_in_memory(loader, tmp_path):
    sources = [Source(tmp_path / str(number)) for number in range(3 * KEPT_OPEN)]
    for source in sources:
        loader.want([source])
        loader.finish()
    assert [source for source in sources if loader.get(source).finished] == sources[-KEPT_OPEN:]


def test_an_overwritten_file_is_another_source(tmp_path):
    path = tmp_path / "IMG.dcm"
    path.write_bytes(b"one")
    first = Source.of(path)
    path.write_bytes(b"another")
    assert Source.of(path) != first
