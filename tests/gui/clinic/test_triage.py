import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from nurse import Nurse, choosing, press, type_text, typing, wait_until
from pynetdicom import AE, AllStoragePresentationContexts, evt
from pypdf import PdfReader
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QMouseEvent
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QLabel, QMessageBox

from tbreader.app.preferences import load_preferences, save_preferences
from tbreader.common import language
from tbreader.gui.dialogs import FormDialog
from tbreader.gui.launch import Launcher
from tbreader.register.care import LabResult, Result, Rifampicin
from tbreader.register.register import Register

SMALL_SCREEN = (1366, 700)


@pytest.fixture
def nurse(open_window, png, flags_nothing):
    """At a first start, with a film that names nobody and is not flagged."""
    return Nurse(open_window(None, png))


def pdf_text(path):
    wait_until(path.exists)
    return " ".join(PdfReader(path).pages[0].extract_text().split())


def shown_text(window):
    return " ".join(text.text() for text in window.findChildren(QLabel) if text.isVisible())


def test_a_patient_is_seen_from_the_keyboard_alone(nurse):
    assert nurse.window.mode == "triage" and nurse.sentence == "No TB test is needed now."
    for text in ("007", "Ada <b>Testperson", "F", "1980", "555 0100"):
        type_text(text)
        nurse.press("Tab")
    nurse.press("Space")
    assert nurse.sentence == "Send sputum for a TB test."
    assert nurse.triage.answer.name.text() == "Ada <b>Testperson"
    nurse.press("Ctrl+Return")
    (done,) = nurse.window.state.register.lists.queue()
    assert (done.patient_id, done.sex, done.phone, done.waiting) == ("007", "F", "555 0100", False)
    assert nurse.sentence == "Nobody is waiting."


def test_a_childs_age_changes_the_answer_without_leaving_the_field(nurse):
    nurse.triage.form.age.setFocus()
    type_text("18 mois")
    wait_until(lambda: nurse.sentence == "Ask a clinician to read this film.")
    assert nurse.triage.form.age.text() == "18 mois"


def test_nobody_leaves_on_an_answer_that_their_age_has_just_changed(nurse):
    nurse.triage.form.age.setFocus()
    type_text("4")
    nurse.press("Ctrl+Return")
    assert nurse.sentence == "Ask a clinician to read this film."


def test_a_child_is_cleared_nowhere_on_screen_while_the_register_is_locked(nurse, data_folder, monkeypatch):
    monkeypatch.setattr("tbreader.register.database.BUSY_SECONDS", 0.01)
    with closing(sqlite3.connect(data_folder / "register.sqlite", isolation_level=None)) as other_program:
        other_program.execute("BEGIN EXCLUSIVE")
        nurse.triage.form.age.setFocus()
        type_text("4")
        nurse.press("Tab")
        on_screen = shown_text(nurse.window) + str(nurse.triage.list_panel.people.rows)
        assert "locked" in on_screen and "No TB test" not in on_screen
    wait_until(lambda: "age 4" in shown_text(nurse.window))


def test_a_double_click_on_done_does_not_pass_over_the_next_person(open_window, films):
    nurse = Nurse(open_window("triage", films))
    done, lists = nurse.triage.buttons.done, nurse.triage.lists
    QTest.mouseClick(done, Qt.MouseButton.LeftButton)
    nurse.wait_for_answer("77")
    second_click = (QPointF(5, 5), QPointF(5, 5), Qt.MouseButton.LeftButton, Qt.MouseButton.LeftButton)
    event = QMouseEvent(QEvent.Type.MouseButtonDblClick, *second_click, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(done, event)
    QTest.mouseRelease(done, Qt.MouseButton.LeftButton)
    nurse.settle()
    assert len(lists.waiting) == 2


def test_a_half_typed_name_stays_with_its_own_film(nurse, open_window, films):
    first = nurse.triage.desk.film_id
    nurse.triage.form.name.setFocus()
    type_text("Ann")
    nurse.window.open_paths([films / "a.dcm"])
    open_window.settle(nurse.window)
    assert "Secret" in nurse.triage.form.name.text()
    assert nurse.window.state.register.film(first).details.name == "Ann"


def test_what_is_being_typed_is_stored_when_the_window_closes(nurse):
    film_id = nurse.triage.desk.film_id
    type_text("007")
    assert nurse.window.close()
    assert nurse.window.state.register.film(film_id).details.patient_id == "007"


def test_the_slip_has_what_was_just_typed_and_never_hiv(nurse, tmp_path):
    slip = tmp_path / "slip.pdf"

    def print_to_file(dialog):
        assert isinstance(dialog, QPrintDialog)
        dialog.printer().setOutputFileName(str(slip))
        dialog.done(QPrintDialog.DialogCode.Accepted)

    told = []
    nurse.window.state.told.connect(told.append)
    nurse.press("Alt+5")
    type_text("K-007")
    nurse.with_dialogs(lambda: press("Ctrl+L"), typing("Example Clinic"), print_to_file)
    wait_until(lambda: told)
    text = pdf_text(slip)
    assert all(part in text for part in ("Example Clinic", "K-007", "Send sputum")) and "HIV" not in text


def test_a_sputum_result_is_recorded(nurse):
    def enter(dialog):
        press("Return")
        assert dialog.problem.text() == "Choose the result."
        typing("P", "R", "Xpert Ultra")(dialog)

    nurse.with_dialogs(lambda: press("F6"), enter)
    (record,) = nurse.triage.desk.visit.case.care
    assert record == LabResult(record.day, Result.POSITIVE, "Xpert Ultra", Rifampicin.RESISTANT)
    assert nurse.sentence == "Start TB treatment."


def test_a_person_is_deleted_from_their_history(nurse):
    def agree(box):
        box.button(QMessageBox.StandardButton.Yes).click()

    nurse.with_dialogs(lambda: press("F9"), lambda history: history.delete.click(), agree)
    assert nurse.sentence == "Nobody is waiting." and not nurse.window.state.register.store.film_files()


def test_hidden_identity_leaves_the_screen_and_the_pdf(open_window, films, tmp_path):
    nurse = Nurse(open_window("triage", films / "a.dcm"))
    assert "Secret" in shown_text(nurse.window)
    nurse.press("Ctrl+H")
    listed = str([row.lines for row in nurse.triage.list_panel.people.rows])
    assert "Secret" not in shown_text(nurse.window) + nurse.triage.form.name.text() + listed
    nurse.menu("Save the report as PDF…", choosing(tmp_path / "report"))
    text = pdf_text(tmp_path / "report.pdf")
    assert "Abnormal" in text and "Secret" not in text
    nurse.press("Ctrl+H")
    assert "Secret" in nurse.triage.form.name.text()


def test_a_dropped_film_is_answered_and_its_dicom_results_are_saved(open_window, films, tmp_path):
    nurse, dropped, folder = Nurse(open_window()), QMimeData(), tmp_path / "results"
    folder.mkdir()
    dropped.setUrls([QUrl.fromLocalFile(films / "a.dcm")])
    buttons = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    nurse.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, *buttons))
    nurse.wait_for_answer("77")
    nurse.menu("Save DICOM results…", choosing(folder))
    wait_until(lambda: len(list(folder.glob("*.dcm"))) == 2)
    assert not nurse.window.state.warnings.current


def test_results_go_to_the_destination_in_the_network_settings(open_window, films):
    nurse, stored, pacs = Nurse(open_window("triage", films / "a.dcm")), [], AE("PACS")
    pacs.supported_contexts = AllStoragePresentationContexts

    def store(event):
        stored.append(event.dataset.Modality)
        return 0

    def enter(dialog):
        dialog.destination.setText("PACS")
        dialog.accept()
        assert dialog.isVisible() and "port" in dialog.problem.text()
        dialog.destination.setText(f"PACS 127.0.0.1 {server.server_address[1]}")
        dialog.accept()

    server = pacs.start_server(("127.0.0.1", 0), block=False, evt_handlers=[(evt.EVT_C_STORE, store)])
    try:
        nurse.menu("DICOM network…", enter)
        nurse.press("Ctrl+D")
        wait_until(lambda: "sent and stored" in nurse.window.status.currentMessage())
    finally:
        pacs.shutdown()
    assert len(stored) == 2 and "SR" in stored


def test_two_records_are_joined_from_the_history(open_window, films, png):
    nurse = Nurse(open_window("triage", films / "a.dcm"))
    nurse.window.open_paths([png])
    open_window.settle(nurse.window)

    def choose(dialog):
        dialog.search.setText("secret")
        wait_until(lambda: dialog.people.rows)
        dialog.people.setCurrentRow(0)
        dialog.accept()

    nurse.with_dialogs(lambda: press("F9"), lambda history: history.merge.click(), choose)
    assert nurse.triage.form.patient_id.text() == "77" and len(nurse.triage.desk.visit.case.person.films) == 2


def test_help_lists_the_keys(open_window):
    def read(box):
        assert "Ctrl+L\tPrint the slip" in box.text() and "Alt+1\tCough" in box.text()
        box.accept()

    Nurse(open_window()).with_dialogs(lambda: press("F1"), read)


def test_the_readers_name_is_asked_once_and_stays_in_view(open_window):
    window = open_window()
    Nurse(window).with_dialogs(window.reader.click, typing("Dr Example"))
    assert window.state.reader == "Dr Example"
    assert "Dr Example" in open_window().reader.text()


def test_one_click_returns_to_the_default_profile(nurse):
    status = nurse.window.status
    assert "lenient" in status.profile.text()
    status.to_default.click()
    assert "default" in status.profile.text() and nurse.sentence == "No TB test is needed now."


def test_a_language_takes_effect_at_once(open_window, films):
    launcher = Launcher("review")
    english = launcher.window
    english.open_paths([films / "a.dcm"])
    english.switch("triage")
    english.open_demo()
    open_window.settle(english)
    english.language_chosen.emit("fr")
    window = launcher.window
    try:
        buttons = FormDialog(window, "")
        buttons.lay_out()
        cancel = buttons.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Cancel)
        assert window is not english and window.isVisible() and "Annuler" in cancel.text()
        assert language.chosen_language() == load_preferences()[0].language == "fr"
        open_window.settle(window)
        assert window.workspace.desk.is_practice and window.state.register.lists.recent() == []
    finally:
        window.close()


@pytest.mark.parametrize("code", language.LANGUAGES)
def test_triage_fits_a_small_screen(open_window, films, code):
    save_preferences(language=code, reader="A reader with a very long made-up name", reader_confirmed=True)
    size = open_window("triage", films / "a.dcm").minimumSizeHint()
    assert size.width() <= SMALL_SCREEN[0] and size.height() <= SMALL_SCREEN[1]


def test_the_demo_screenshot_registers_nobody(tmp_path, data_folder):
    picture = tmp_path / "window.png"
    subprocess.run([sys.executable, "-m", "tbreader", "--demo", "--screenshot", picture], check=True)
    assert picture.stat().st_size > 50_000 and Register().lists.recent() == []


def test_a_mode_given_on_the_command_line_is_remembered(open_window):
    with subprocess.Popen([sys.executable, "-m", "tbreader", "view", "--mode", "review"]) as process:
        try:
            wait_until(lambda: load_preferences()[0].mode == "review")
        finally:
            process.kill()
    assert open_window().mode == "review"
