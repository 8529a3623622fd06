import sys
import threading

import pytest

from tbreader.common import log


def fail():
    try:
        {}["Example^Ada"]
    except KeyError as error:
        raise ValueError("/home/ada/Example.dcm") from error


def test_an_entry_says_where_but_never_who():
    with pytest.raises(ValueError, match="Example") as caught:
        fail()
    log.log_error(caught.value)
    text = log.log_path().read_text()
    assert "ValueError" in text and "KeyError" in text and "in fail" in text
    assert "Example" not in text and "/" not in text


def test_an_error_that_ends_a_thread_is_logged_and_announced(monkeypatch):
    for owner, hook in ((sys, "excepthook"), (sys, "unraisablehook"), (threading, "excepthook")):
        monkeypatch.setattr(owner, hook, getattr(owner, hook))
    announced = []
    log.log_uncaught(announced.append)
    thread = threading.Thread(target=fail)
    thread.start()
    thread.join()
    assert len(announced) == 1 and "in fail" in log.log_path().read_text()


def test_the_log_stays_small(monkeypatch, data_folder):
    monkeypatch.setattr(log, "MAX_BYTES", 500)
    for _ in range(50):
        log.log_error(ValueError())
    assert sum(path.stat().st_size for path in data_folder.iterdir()) <= 1000


def test_a_log_that_cannot_be_written_goes_to_standard_error(data_folder, capsys):
    data_folder.write_text("not a folder")
    log.log_error(ValueError("Example"))
    assert capsys.readouterr().err == "builtins.ValueError\n"
