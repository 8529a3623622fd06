"""The computers on a DICOM network, as the user lists them."""

import ipaddress
import re
from dataclasses import dataclass

from tbreader.common.errors import InputError
from tbreader.common.language import tr

TITLE = re.compile(r"[ -\[\]-~]{1,16}")  # printable ASCII without the backslash (PS3.5 table 6.2-1)
PORTS = range(2**16)


@dataclass(frozen=True)
class Node:
    """An application entity: its title, IP address and port."""

    title: str
    address: str
    port: int = 0

    @classmethod
    def parse(cls, line: str, with_port: bool) -> "Node":
        """From "TITLE address" or "TITLE address port". A title may have spaces."""
        try:
            if with_port:
                title, address, port = line.strip().rsplit(maxsplit=2)
            else:
                title, address = line.strip().rsplit(maxsplit=1)
                port = "0"
            node = cls(title, str(ipaddress.ip_address(address)), int(port))
        except ValueError as error:
            raise _malformed(line, with_port) from error
        if not TITLE.fullmatch(node.title) or node.port not in PORTS:
            raise _malformed(line, with_port)
        return node


def _malformed(line: str, with_port: bool) -> InputError:
    if with_port:
        sentence = tr(
            "'{line}' must be an AE title of up to 16 characters, an IP address and a port, "
            "with spaces between."
        )
    else:
        sentence = tr("'{line}' must be an AE title of up to 16 characters, a space and an IP address.")
    return InputError(sentence.format(line=line.strip()))


def listed_senders(lines: str) -> list[Node]:
    """The allowed senders, one a line. Raises InputError if there is none."""
    senders = [Node.parse(line, with_port=False) for line in lines.splitlines() if line.strip()]
    if not senders:
        raise InputError(tr("List at least one sender before turning receiving on."))
    return senders
