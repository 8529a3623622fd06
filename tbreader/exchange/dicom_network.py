"""Receives films (C-ECHO and C-STORE), and sends results (C-STORE)."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from pydicom import Dataset, uid
from pynetdicom import AE, build_context, evt
from pynetdicom.association import Association
from pynetdicom.pdu_primitives import A_ASSOCIATE
from pynetdicom.presentation import PresentationContext
from pynetdicom.status import code_to_category

from tbreader.common.codes import TransferCode
from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.common.log import log_error
from tbreader.common.messages import Message, Value
from tbreader.exchange.dicom_nodes import Node
from tbreader.films.syntaxes import LOSSLESS, LOSSY

VERIFICATION = "1.2.840.10008.1.1"
FILM_CLASSES = (
    uid.ComputedRadiographyImageStorage,
    uid.DigitalXRayImageStorageForPresentation,
    uid.DigitalXRayImageStorageForProcessing,
    uid.SecondaryCaptureImageStorage,
)
MAX_BYTES = 250_000_000
SUCCESS, OUT_OF_RESOURCES = 0x0000, 0xA700
# A-ASSOCIATE-RJ's result, source and reasons (PS3.8 table 9-21).
PERMANENT, BY_USER = 1, 1
UNKNOWN_CALLING_TITLE, UNKNOWN_CALLED_TITLE = 3, 7
TIMEOUT_SECONDS = 15

logging.getLogger("pynetdicom").propagate = False  # its log quotes data sets


@dataclass
class _Visit:
    """How one association has gone so far."""

    unanswered_bytes: int = 0
    is_explained: bool = False  # it got an answer, or the user has been told why not


def _film_contexts(proposed: list[PresentationContext]) -> list[PresentationContext]:
    """Lossless syntaxes in the sender's own order, since it may be unable to convert; then lossy ones."""
    contexts = []
    for kind in FILM_CLASSES:
        offers = [context for context in proposed if context.abstract_syntax == kind]
        offered = [syntax for offer in offers for syntax in offer.transfer_syntax if syntax in LOSSLESS]
        contexts.append(build_context(kind, list(dict.fromkeys([*offered, *LOSSLESS, *LOSSY]))))
    return contexts


def _request(association: Association) -> A_ASSOCIATE:
    return association.requestor.primitive or A_ASSOCIATE()


class Receiver:
    """Listens from construction until `stop`. Both callbacks are called on a network thread.

    `arrived` gets each film as a DICOM file's bytes. The sender is told of success only once it has
    returned, and of failure if it raises. `turned_away` gets who was refused, and why.
    """

    def __init__(
        self,
        own: Node,
        senders: list[Node],
        arrived: Callable[[bytes], None],
        turned_away: Callable[[Message], None],
        max_bytes: int = MAX_BYTES,
    ) -> None:
        self._own = own
        self._senders = senders
        self._arrived = arrived
        self._turned_away = turned_away
        self._max_bytes = max_bytes
        self._visits: WeakKeyDictionary[Association, _Visit] = WeakKeyDictionary()
        self._entity = AE(own.title)
        self._entity.add_supported_context(VERIFICATION)
        handlers: list[evt.EventHandlerType] = [
            (evt.EVT_REQUESTED, self._admit),
            (evt.EVT_REJECTED, self._report_busy),
            (evt.EVT_DATA_RECV, self._count),
            (evt.EVT_C_ECHO, self._echo),
            (evt.EVT_C_STORE, self._store),
            (evt.EVT_RELEASED, self._explain_empty_visit),
            (evt.EVT_ABORTED, self._explain_empty_visit),
        ]
        try:
            server = self._entity.start_server((own.address, own.port), block=False, evt_handlers=handlers)
        except OSError as error:
            sentence = tr("Cannot listen on {address} port {port}: {cause}.")
            raise InputError(
                sentence.format(address=own.address, port=own.port, cause=error.strerror)
            ) from error
        assert server
        self.port = int(server.server_address[1])

    def stop(self) -> None:
        """Stops listening, and breaks off any transfer."""
        self._entity.shutdown()

    def _visit(self, event: evt.Event) -> _Visit:
        return self._visits.setdefault(event.assoc, _Visit())

    def _report(self, event: evt.Event, code: TransferCode, **values: Value) -> None:
        self._visit(event).is_explained = True
        title = _request(event.assoc).calling_ae_title.strip()
        self._turned_away(code(title=title, address=event.assoc.requestor.address, **values))

    def _admit(self, event: evt.Event) -> None:
        """Only Verification is on offer until the sender is admitted."""
        request = _request(event.assoc)
        called = request.called_ae_title.strip()
        if Node(request.calling_ae_title.strip(), event.assoc.requestor.address) not in self._senders:
            self._reject(event, UNKNOWN_CALLING_TITLE, TransferCode.UNKNOWN_SENDER)
        elif called != self._own.title:
            self._reject(
                event, UNKNOWN_CALLED_TITLE, TransferCode.WRONG_TITLE, called=called, own=self._own.title
            )
        else:
            contexts = _film_contexts(request.presentation_context_definition_list)
            event.assoc.acceptor.supported_contexts = [build_context(VERIFICATION), *contexts]

    def _reject(self, event: evt.Event, reason: int, code: TransferCode, **values: Value) -> None:
        try:
            self._report(event, code, **values)
        finally:
            event.assoc.acse.send_reject(PERMANENT, BY_USER, reason)
            event.assoc.kill()

    def _report_busy(self, event: evt.Event) -> None:
        if not self._visit(event).is_explained:
            self._report(event, TransferCode.TOO_BUSY)

    def _count(self, event: evt.Event) -> None:
        """Cuts a sender off while the film is still arriving, so that it never fills memory."""
        visit = self._visit(event)
        was_within_limit = visit.unanswered_bytes <= self._max_bytes
        visit.unanswered_bytes += len(event.data)
        if was_within_limit and visit.unanswered_bytes > self._max_bytes and event.assoc.dul.socket:
            try:
                self._report(event, TransferCode.TOO_LARGE, megabytes=self._max_bytes // 10**6)
            finally:
                event.assoc.dul.socket.close()

    def _echo(self, event: evt.Event) -> int:
        self._visit(event).is_explained = True
        return SUCCESS

    def _store(self, event: evt.Event) -> int:
        visit = self._visit(event)
        if visit.unanswered_bytes > self._max_bytes:
            return OUT_OF_RESOURCES
        visit.unanswered_bytes = 0
        visit.is_explained = True
        try:
            self._arrived(event.encoded_dataset())
        except Exception as error:  # whatever the cause, the sender must keep its film
            log_error(error)
            self._report(event, TransferCode.NOT_SAVED)
            return OUT_OF_RESOURCES
        return SUCCESS

    def _explain_empty_visit(self, event: evt.Event) -> None:
        """A sender that leaves without a word had something to send that was not accepted."""
        refused = event.assoc.rejected_contexts
        if self._visit(event).is_explained or not refused:
            return
        films = [context for context in refused if context.abstract_syntax in FILM_CLASSES]
        if films:
            self._report(event, TransferCode.UNKNOWN_COMPRESSION, syntax=films[0].transfer_syntax[0].name)
        else:
            self._report(event, TransferCode.NOT_A_FILM)


def send(results: list[Dataset], own_title: str, destination: Node) -> tuple[Message, ...]:
    """Stores what the destination takes, and says what it did not. Raises InputError if it took nothing.

    Objects keep their UIDs, so sending them again makes no duplicates.
    """
    entity = AE(own_title)
    entity.connection_timeout = entity.acse_timeout = entity.dimse_timeout = TIMEOUT_SECONDS
    for kind in dict.fromkeys(result.SOPClassUID for result in results):
        entity.add_requested_context(kind, [uid.ExplicitVRLittleEndian, uid.ImplicitVRLittleEndian])
    association = entity.associate(destination.address, destination.port, ae_title=destination.title)
    if not association.is_established and not association.rejected_contexts:
        sentence = tr("{title} at {address} did not accept a connection. Nothing was sent.")
        raise InputError(sentence.format(title=destination.title, address=destination.address))
    try:
        left = [result for result in results if not _is_stored(association, result)]
    finally:
        association.release()
    if len(left) == len(results):
        sentence = tr("{title} took neither the marked picture nor the report. Nothing was stored.")
        raise InputError(sentence.format(title=destination.title))
    codes = (
        TransferCode.PICTURE_NOT_TAKEN if "Rows" in result else TransferCode.REPORT_NOT_TAKEN
        for result in left
    )
    return tuple(code(title=destination.title) for code in dict.fromkeys(codes))


def _is_stored(association: Association, result: Dataset) -> bool:
    accepted = {context.abstract_syntax for context in association.accepted_contexts}
    if not association.is_established or result.SOPClassUID not in accepted:
        return False
    status = association.send_c_store(result).get("Status")
    return status is not None and code_to_category(status) in ("Success", "Warning")
