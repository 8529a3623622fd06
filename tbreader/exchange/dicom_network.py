"""Receives films (C-ECHO and C-STORE), and sends results (C-STORE)."""

import hashlib
import ipaddress
import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakKeyDictionary

from pydicom import Dataset, uid
from pynetdicom import AE, ALL_TRANSFER_SYNTAXES, evt
from pynetdicom.association import Association
from pynetdicom.status import code_to_category

from tbreader.common.errors import InputError
from tbreader.common.storage import private_folder, write_whole

VERIFICATION = "1.2.840.10008.1.1"
FILM_CLASSES = (
    uid.ComputedRadiographyImageStorage,
    uid.DigitalXRayImageStorageForPresentation,
    uid.DigitalXRayImageStorageForProcessing,
    uid.SecondaryCaptureImageStorage,
)
MAX_BYTES = 250_000_000
SUCCESS, OUT_OF_RESOURCES = 0x0000, 0xA700
TIMEOUT_SECONDS = 15

logging.getLogger("pynetdicom").propagate = False  # its log quotes data sets


@dataclass(frozen=True)
class Node:
    title: str
    address: str
    port: int = 0

    @classmethod
    def parse(cls, line: str, with_port: bool) -> "Node":
        """From "TITLE address" or "TITLE address port". A title may have spaces."""
        try:
            title, address, *port = line.strip().rsplit(maxsplit=1 + with_port)
            node = cls(title, str(ipaddress.ip_address(address)), int(port[0]) if with_port else 0)
            AE(title)
            if not 0 <= node.port < 2**16:
                raise ValueError(line)
        except (ValueError, IndexError) as error:
            form = "an AE title of up to 16 characters, an IP address" + " and a port" * with_port
            raise InputError(f"'{line.strip()}' must be {form}, with spaces between.") from error
        return node


def listed_senders(lines: str) -> list[Node]:
    senders = [Node.parse(line, with_port=False) for line in lines.splitlines() if line.strip()]
    if not senders:
        raise InputError("List at least one sender before turning receiving on.")
    return senders


class Receiver:
    """Listens from construction until `stop`. `arrived` is called on a network thread."""

    def __init__(
        self,
        own: Node,
        senders: list[Node],
        inbox: Path,
        arrived: Callable[[Path], None],
        max_bytes: int = MAX_BYTES,
    ) -> None:
        self._senders, self._inbox, self._arrived, self._max_bytes = senders, inbox, arrived, max_bytes
        self._pending: WeakKeyDictionary[Association, int] = WeakKeyDictionary()
        self._entity = AE(own.title)
        self._entity.add_supported_context(VERIFICATION)
        for kind in FILM_CLASSES:
            self._entity.add_supported_context(kind, ALL_TRANSFER_SYNTAXES)
        handlers = [
            (evt.EVT_REQUESTED, self._admit),
            (evt.EVT_DATA_RECV, self._count),
            (evt.EVT_C_STORE, self._store),
        ]
        try:
            server = self._entity.start_server((own.address, own.port), block=False, evt_handlers=handlers)  # type: ignore[arg-type]
        except OSError as error:
            raise InputError(f"Cannot listen on {own.address} port {own.port}: {error.strerror}.") from error
        assert server
        self.port = int(server.server_address[1])

    def stop(self) -> None:
        self._entity.shutdown()

    def _admit(self, event: evt.Event) -> None:
        peer = event.assoc.requestor
        title = getattr(peer.primitive, "calling_ae_title", "").strip()
        if Node(title, peer.address) not in self._senders:
            event.assoc.acse.send_reject(0x01, 0x01, 0x03)  # permanent: calling AE title not recognised
            event.assoc.kill()

    def _count(self, event: evt.Event) -> None:
        """Cuts a sender off while the film is still arriving, so it never fills memory."""
        self._pending[event.assoc] = self._pending.get(event.assoc, 0) + len(event.data)
        if self._pending[event.assoc] > self._max_bytes and event.assoc.dul.socket:
            event.assoc.dul.socket.close()

    def _store(self, event: evt.Event) -> int:
        if self._pending.pop(event.assoc, 0) > self._max_bytes:
            return OUT_OF_RESOURCES
        content = event.encoded_dataset()
        path = self._inbox / f"{hashlib.sha256(content).hexdigest()[:32]}.dcm"
        try:
            private_folder(self._inbox)
            write_whole(path, content)
        except OSError:
            return OUT_OF_RESOURCES
        self._arrived(path)
        return SUCCESS


def send(results: list[Dataset], own_title: str, destination: Node) -> None:
    """Raises InputError unless every object was stored."""
    entity = AE(own_title)
    entity.connection_timeout = entity.acse_timeout = entity.dimse_timeout = TIMEOUT_SECONDS
    for result in results:
        entity.add_requested_context(
            result.SOPClassUID, [uid.ExplicitVRLittleEndian, uid.ImplicitVRLittleEndian]
        )
    association = entity.associate(destination.address, destination.port, ae_title=destination.title)
    if not association.is_established:
        raise InputError(
            f"{destination.title} at {destination.address} did not accept a connection. Nothing was sent."
        )
    try:
        if association.rejected_contexts:
            raise InputError(
                f"{destination.title} does not take both captures and structured reports. Nothing was sent."
            )
        for result in results:
            status = association.send_c_store(result).get("Status")
            if status is None or code_to_category(status) not in ("Success", "Warning"):
                raise InputError(f"{destination.title} did not store the result. Send it again.")
    finally:
        association.release()
