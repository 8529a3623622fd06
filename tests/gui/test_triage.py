import shutil

from PySide6.QtCore import Qt, QTranslator

from tbreader.records.reads import Typed


def test_a_typed_age_turns_a_negative_into_a_referral(open_window, qtbot, png, flags_nothing):
    window = open_window("triage", png)
    triage = window.workspace
    assert triage.answer.verdict.text() == "No signs of TB seen" and "HIV" in triage.answer.advice.text()
    triage.age.setFocus()
    qtbot.keyClicks(triage.age, "12")
    assert triage.answer.verdict.text() == "A clinician must read this"
    assert open_window("triage", png).workspace.age.text() == "12"


def test_a_half_typed_name_stays_with_its_own_film(open_window, qtbot, films):
    window = open_window("triage", films)
    window.workspace.name.setFocus()
    qtbot.keyClicks(window.workspace.name, "Ann")
    qtbot.mouseClick(window.workspace.next, Qt.MouseButton.LeftButton)
    assert [entry.typed.name for entry in window.session.entries] == ["Ann", "", ""]
    assert window.workspace.name.text() == ""


def test_one_click_returns_to_the_default_profile(open_window, png, flags_nothing):
    window = open_window("triage", png)
    assert "lenient" in window.status.profile.text()
    window.status.to_default.click()
    open_window.settle(window)
    assert "default" in window.status.profile.text() and window.workspace.answer.verdict.text() == "Abnormal"


def test_watched_films_queue_behind_the_answer(open_window, qtbot, png, tmp_path):
    window = open_window("triage", png)
    window.session.set_preferences(watched_folder=str(tmp_path))
    window.intake.apply_preferences()
    qtbot.wait(500)
    shutil.copy(png, tmp_path / "new.png")
    qtbot.waitUntil(lambda: "1 waiting" in window.workspace.next.text(), timeout=20_000)
    assert window.session.current.path == png


def test_nothing_listens_by_default(open_window):
    window = open_window("triage")
    window.intake.apply_preferences()
    assert window.intake.receiver is None and window.session.preferences.listen_address == "127.0.0.1"


def test_a_translation_reaches_the_answer_and_the_engines_reason(open_window, qapp, tmp_path):
    class Shouting(QTranslator):
        def translate(self, context, text, *_):
            return text.upper() if context in ("Wording", "") else None

    translator = Shouting()
    qapp.installTranslator(translator)
    try:
        (tmp_path / "empty.png").touch()
        answer = open_window("triage", tmp_path / "empty.png").workspace.answer
        assert answer.verdict.text() == "CANNOT READ" and "FILE IS EMPTY" in answer.advice.text()
    finally:
        qapp.removeTranslator(translator)


def test_an_overwritten_file_does_not_inherit_the_last_patients_name(open_window, qtbot, films):
    window = open_window("triage", films / "a.dcm")
    session = window.session
    session.ledger.type_identity(session.current, Typed("Ann", 30))
    shutil.copy(films / "b.dcm", films / "a.dcm")
    session.loader.restart(session.entries)
    open_window.settle(window)
    assert session.current.typed == Typed() and window.workspace.name.text() == ""


def test_a_dropped_film_does_not_hide_those_still_waiting(open_window, qtbot, films, png):
    window = open_window("triage", films)
    window.session.open([png])
    qtbot.waitUntil(lambda: window.session.current.path == png)
    assert "2 waiting" in window.workspace.next.text()
    window.workspace.next.click()
    assert window.session.current.path.name == "b.dcm"
