"""Checked against DCMTK and dicom3tools where they are installed, on loopback only."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from pydicom import dcmread
from writing import write_dicom

import tbreader
from tbreader.cli.main import main
from tbreader.common.errors import InputError
from tbreader.exchange.dicom_network import Node, Receiver, listed_senders, send

HOST = "127.0.0.1"


def program(name):
    """The system's own, since pynetdicom installs scripts of the same names."""
    return shutil.which(name, path="/usr/bin:/usr/local/bin:/opt/homebrew/bin") or pytest.skip(
        f"{name} is not installed"
    )


@pytest.fixture
def film(chest, tmp_path):
    header = {
        "PatientName": "Иванов^И",
        "PatientID": "7",
        "StudyDate": "20260101",
        "StudyTime": "1200",
        "StudyID": "1",
    }
    return write_dicom(tmp_path / "film.dcm", chest, SpecificCharacterSet="ISO_IR 144", **header)


@pytest.fixture
def results(film, tmp_path):
    assert main(["report", str(film), "--dicom", str(tmp_path / "out")]) == 0
    return sorted((tmp_path / "out").iterdir())


@contextmanager
def receiving(inbox, sender=f"XRAY {HOST}", **options):
    arrived = []
    receiver = Receiver(Node("TBREADER", HOST), listed_senders(sender), inbox, arrived.append, **options)

    def call(tool, *files, title="XRAY"):
        command = [program(tool), "-aet", title, "-aec", "TBREADER", HOST, str(receiver.port), *files]
        return subprocess.run(command, capture_output=True, timeout=60).returncode

    try:
        yield call, arrived
    finally:
        receiver.stop()


def test_results_join_the_study_and_are_never_scored(film, results):
    source, (capture, report) = dcmread(film), map(dcmread, results)
    for made in (capture, report):
        assert (made.StudyInstanceUID, made.PatientName) == (source.StudyInstanceUID, source.PatientName)
    items = {item.ConceptNameCodeSequence[0].CodeMeaning: item for item in report.ContentSequence}
    expected = tbreader.score_file(film)
    assert items["TB score"].MeasuredValueSequence[0].NumericValue == expected["score"]
    assert items["Algorithm Version"].TextValue == expected["model"]
    assert all("tbreader result" in result["reason"] for result in tbreader.score(results))


def test_results_pass_dciodvfy(results):
    for path in results:
        output = subprocess.run([program("dciodvfy"), path], capture_output=True, text=True, errors="replace")
        assert [line for line in output.stderr.splitlines() if "Error" in line] == []


def test_a_png_has_no_study_to_join(png, tmp_path, capsys):
    assert main(["report", str(png), "--dicom", str(tmp_path)]) == 2
    assert "need a DICOM film" in capsys.readouterr().err


@pytest.mark.filterwarnings("ignore")
def test_a_listed_sender_stores_a_film_whose_name_is_no_path(chest, tmp_path):
    film = write_dicom(tmp_path / "x.dcm", chest, PatientID="../../x", SOPInstanceUID="../../x")
    with receiving(tmp_path / "in") as (call, arrived):
        assert call("echoscu") == call("storescu", film) == 0
    assert arrived == list((tmp_path / "in").iterdir())
    assert dcmread(arrived[0]).PixelData == dcmread(film).PixelData


@pytest.mark.parametrize(
    "options", [{"sender": f"OTHER {HOST}"}, {"sender": "XRAY 127.0.0.2"}, {"max_bytes": 100_000}]
)
def test_unlisted_senders_and_outsize_films_are_turned_away(options, film, tmp_path):
    with receiving(tmp_path / "in", **options) as (call, arrived):
        assert call("storescu", film) != 0
    assert not arrived and not (tmp_path / "in").exists()


def test_success_is_not_answered_when_the_disk_fails(film):
    with receiving(film / "in") as (call, arrived):
        assert call("storescu", film) != 0
    assert not arrived


def test_results_reach_storescp(results, tmp_path):
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "pacs").mkdir()
    with subprocess.Popen([program("storescp"), "-od", tmp_path / "pacs", str(port)]) as pacs:
        try:
            for _ in range(100):
                if subprocess.run([program("echoscu"), HOST, str(port)], capture_output=True).returncode == 0:
                    break
                time.sleep(0.1)
            send([dcmread(path) for path in results], "TBREADER", Node("PACS", HOST, port))
        finally:
            pacs.terminate()
    assert len(list((tmp_path / "pacs").iterdir())) == 2


def test_a_refused_send_is_an_error(results, tmp_path):
    receiver = Receiver(Node("PACS", HOST), [Node("TBREADER", HOST)], tmp_path / "in", print)
    try:
        with pytest.raises(InputError, match="Nothing was sent"):
            send([dcmread(path) for path in results], "TBREADER", Node("PACS", HOST, receiver.port))
    finally:
        receiver.stop()


def test_no_header_value_reaches_standard_error(chest, tmp_path):
    film = write_dicom(tmp_path / "x.dcm", chest, PatientName="Secret", PatientID="Secret" * 20)
    command = [sys.executable, "-m", "tbreader", "report", film, "--dicom", tmp_path / "out"]
    done = subprocess.run(command, capture_output=True)
    assert done.returncode == 0 and b"Secret" not in done.stderr
