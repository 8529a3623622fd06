"""On loopback only, against pynetdicom, and against DCMTK where it is installed."""

import queue
import subprocess
from contextlib import contextmanager

import numpy as np
import pytest
from pydicom import uid
from pynetdicom import AE, ALL_TRANSFER_SYNTAXES, evt
from writing import dataset, program, write_dicom

from tbreader.common.codes import TransferCode
from tbreader.common.errors import InputError
from tbreader.exchange.dicom_network import Receiver, send
from tbreader.exchange.dicom_nodes import Node, listed_senders
from tbreader.films.reading import decode_film, read_film
from tbreader.films.syntaxes import DECODABLE

HOST = "127.0.0.1"
CR, CAPTURE, REPORT = (
    uid.ComputedRadiographyImageStorage,
    uid.SecondaryCaptureImageStorage,
    uid.ComprehensiveSRStorage,
)
SMALL = np.arange(64, dtype=np.uint8).reshape(8, 8)
WHO = {"title": "XRAY", "address": HOST}


class Reception:
    def __init__(self, senders=f"XRAY {HOST}", arrived=None, **options):
        self.films = []
        self.refusals = queue.Queue()
        own, arrived = Node("TBREADER", HOST), arrived or self.films.append
        self.receiver = Receiver(own, listed_senders(senders), arrived, self.refusals.put, **options)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.receiver.stop()

    def call(self, tool, *arguments, called="TBREADER"):
        command = [program(tool), "-aet", "XRAY", "-aec", called, HOST, str(self.receiver.port), *arguments]
        return subprocess.run(command, capture_output=True, timeout=60).returncode

    def accepted(self, *offers):
        """The syntaxes that are agreed on, when each offer is one context's list."""
        unit = AE("XRAY")
        for syntaxes in offers:
            unit.add_requested_context(CR, syntaxes)
        association = unit.associate(HOST, self.receiver.port, ae_title="TBREADER")
        agreed = [context.transfer_syntax[0] for context in association.accepted_contexts]
        association.release()
        return agreed

    def refusal(self):
        return self.refusals.get(timeout=10)


@pytest.fixture
def film(chest, tmp_path):
    return write_dicom(tmp_path / "film.dcm", chest)


@pytest.mark.parametrize(
    ("syntax", "option"),
    [
        (uid.ImplicitVRLittleEndian, "-xi"),
        (uid.DeflatedExplicitVRLittleEndian, "-xd"),
        (uid.JPEGLosslessSV1, "-xs"),
        (uid.JPEGExtended12Bit, "-xx"),
    ],
)
def test_a_listed_sender_stores_a_film(syntax, option, chest, tmp_path):
    film = write_dicom(tmp_path / "x.dcm", chest, syntax)
    with Reception() as reception:
        assert reception.call("echoscu") == reception.call("storescu", film, option) == 0
    (content,) = reception.films
    assert np.array_equal(decode_film(content).pixels, read_film(film).pixels)
    assert reception.refusals.empty()


@pytest.mark.parametrize(
    ("offer", "agreed"),
    [
        ([uid.JPEGBaseline8Bit, uid.JPEGLosslessSV1], uid.JPEGLosslessSV1),
        ([uid.JPEG2000, uid.ImplicitVRLittleEndian], uid.ImplicitVRLittleEndian),
        ([uid.JPEGLSLossless, uid.ExplicitVRLittleEndian], uid.JPEGLSLossless),
        ([uid.JPEGBaseline8Bit], uid.JPEGBaseline8Bit),
    ],
)
def test_lossless_is_preferred(offer, agreed):
    with Reception() as reception:
        assert reception.accepted(offer) == [agreed]


def test_only_what_can_be_decoded_is_accepted():
    with Reception() as reception:
        assert set(reception.accepted(*ALL_TRANSFER_SYNTAXES)) == set(DECODABLE)


def test_an_unknown_compression_is_named():
    with Reception() as reception:
        assert reception.accepted([uid.MPEG2MPML]) == []
        assert reception.refusal() == TransferCode.UNKNOWN_COMPRESSION(**WHO, syntax=uid.MPEG2MPML.name)


def test_a_scan_is_turned_away(tmp_path):
    with Reception() as reception:
        assert (
            reception.call("storescu", write_dicom(tmp_path / "x", SMALL, SOPClassUID=uid.CTImageStorage))
            != 0
        )
        assert reception.refusal() == TransferCode.NOT_A_FILM(**WHO)


def fill_disk(_content):
    raise OSError("the disk is full")


@pytest.mark.parametrize(
    ("options", "called", "refusal"),
    [
        ({"senders": f"OTHER {HOST}"}, "TBREADER", TransferCode.UNKNOWN_SENDER(**WHO)),
        ({"senders": "XRAY 127.0.0.2"}, "TBREADER", TransferCode.UNKNOWN_SENDER(**WHO)),
        ({}, "PACS", TransferCode.WRONG_TITLE(**WHO, called="PACS", own="TBREADER")),
        ({"max_bytes": 100_000}, "TBREADER", TransferCode.TOO_LARGE(**WHO, megabytes=0)),
        ({"arrived": fill_disk}, "TBREADER", TransferCode.NOT_SAVED(**WHO)),
    ],
)
def test_the_sender_fails_and_the_user_is_told_why(options, called, refusal, film):
    with Reception(**options) as reception:
        assert reception.call("storescu", film, called=called) != 0
        assert reception.refusal() == refusal
    assert "XRAY" in refusal.words()
    assert not reception.films
    assert reception.refusals.empty()


@pytest.mark.parametrize("line", ["", "XRAY", "XRAY nowhere", f"A\\B {HOST}", f"{'X' * 17} {HOST}"])
def test_a_malformed_sender_is_an_error(line):
    with pytest.raises(InputError):
        listed_senders(line)


@contextmanager
def pacs(*kinds, failing=()):
    """Gives its node, and the classes that it holds by their instance UID."""
    stored = {}

    def store(event):
        if event.request.AffectedSOPClassUID in failing:
            return 0xA700
        stored[event.request.AffectedSOPInstanceUID] = event.request.AffectedSOPClassUID
        return 0

    entity = AE("PACS")
    for kind in kinds:
        entity.add_supported_context(kind, uid.ImplicitVRLittleEndian)
    server = entity.start_server((HOST, 0), block=False, evt_handlers=[(evt.EVT_C_STORE, store)])
    try:
        yield Node("PACS", HOST, server.server_address[1]), stored
    finally:
        entity.shutdown()


@pytest.fixture
def results():
    report = dataset(SMALL, SOPClassUID=REPORT)
    del report.Rows, report.PixelData
    return [report, dataset(SMALL, SOPClassUID=CAPTURE)]


def test_sending_twice_makes_no_duplicates(results):
    with pacs(CAPTURE, REPORT) as (node, stored):
        assert send(results, "TBREADER", node) == send(results, "TBREADER", node) == ()
    assert list(stored.values()) == [REPORT, CAPTURE]


@pytest.mark.parametrize("kinds", [(CAPTURE,), (CAPTURE, REPORT)])
def test_a_pacs_that_takes_only_captures_gets_the_picture(kinds, results):
    with pacs(*kinds, failing=[REPORT]) as (node, stored):
        assert send(results, "TBREADER", node) == (TransferCode.REPORT_NOT_TAKEN(title="PACS"),)
    assert list(stored.values()) == [CAPTURE]


def test_a_pacs_that_takes_nothing_is_an_error(results):
    with pacs(CR) as (node, _), pytest.raises(InputError, match="took neither"):
        send(results, "TBREADER", node)


def test_a_refused_connection_is_an_error(results):
    with Reception() as reception, pytest.raises(InputError, match="Nothing was sent"):
        send(results, "STRANGER", Node("TBREADER", HOST, reception.receiver.port))
