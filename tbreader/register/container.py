"""The file that a pack travels in: a ZIP of numbered members, checked, and sealed if there is a passphrase.

Members are stored uncompressed and read by number, so a pack can neither inflate nor name a path.
"""

import os
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import msgspec

from tbreader.common.errors import InputError
from tbreader.common.language import tr
from tbreader.common.storage import whole_file
from tbreader.films.reading import MAX_BYTES
from tbreader.register.ids import digest_of

FORMAT = 1
HEADER, INDEX = "header.json", "index"
SALT_BYTES, NONCE_BYTES, KEY_BYTES = 16, 12, 32
SCRYPT_COST, SCRYPT_BLOCK = 2**17, 8  # OWASP's minimum
MAX_HEADER_BYTES = 1000
ZIP_NAME_AT = 30  # bytes into a ZIP file, where its first member is named
MAX_MEMBER_BYTES = MAX_BYTES + 1000  # the largest film, sealed


class _Header(msgspec.Struct):
    format: int
    kind: str
    salt: Annotated[bytes, msgspec.Meta(min_length=SALT_BYTES)] | None = None


class _Seal:
    """AES-256-GCM under a key from scrypt. Each member is bound to its name in the ZIP."""

    def __init__(self, passphrase: str, salt: bytes) -> None:
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM
        from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

        secret = unicodedata.normalize("NFKC", passphrase).encode()
        self._cipher = AESGCM(Scrypt(salt, KEY_BYTES, SCRYPT_COST, SCRYPT_BLOCK, p=1).derive(secret))

    def close(self, member: str, content: bytes) -> bytes:
        nonce = os.urandom(NONCE_BYTES)
        return nonce + self._cipher.encrypt(nonce, content, member.encode())

    def open(self, member: str, sealed: bytes) -> bytes | None:
        """None if the key is wrong, or the member was changed."""
        from cryptography.exceptions import InvalidTag

        try:
            return self._cipher.decrypt(sealed[:NONCE_BYTES], sealed[NONCE_BYTES:], member.encode())
        except InvalidTag:
            return None


def damaged_pack() -> InputError:
    """The error for a pack that cannot be trusted."""
    return InputError(tr("This is not a pack, or it is damaged. Nothing was changed. Export it again."))


class ContainerWriter:
    def __init__(self, archive: zipfile.ZipFile, seal: _Seal | None) -> None:
        self._archive, self._seal = archive, seal
        self._digests: dict[str, str] = {}

    def add(self, name: str, content: bytes) -> None:
        """Writes one member. In a sealed pack its name is hidden too."""
        if name in self._digests:
            raise ValueError(f"The pack already has a member called {name}.")
        self._write(str(len(self._digests)), content)
        self._digests[name] = digest_of(content)

    def finish(self) -> None:
        self._write(INDEX, msgspec.json.encode(self._digests))

    def _write(self, member: str, content: bytes) -> None:
        self._archive.writestr(member, self._seal.close(member, content) if self._seal else content)


class ContainerReader:
    def __init__(self, archive: zipfile.ZipFile, seal: _Seal | None) -> None:
        self._archive, self._seal = archive, seal
        index = self._opened(INDEX)
        if index is None:
            raise InputError(tr("The passphrase is wrong. Nothing was changed."))
        with _as_damage():
            self._digests = msgspec.json.decode(index, type=dict[str, str])
        self.names = list(self._digests)
        self._members = {name: str(number) for number, name in enumerate(self.names)}

    def read(self, name: str) -> bytes:
        """One member, checked. Raises InputError if it is absent or damaged."""
        content = self._opened(self._members[name]) if name in self._members else None
        if content is None or digest_of(content) != self._digests[name]:
            raise damaged_pack()
        return content

    def _opened(self, member: str) -> bytes | None:
        with _as_damage():
            content = _stored(self._archive, member, MAX_MEMBER_BYTES)
            return self._seal.open(member, content) if self._seal else content


@contextmanager
def write_container(path: Path, kind: str, passphrase: str | None = None) -> Iterator[ContainerWriter]:
    """The file appears whole when the block ends, or not at all."""
    if passphrase is not None and not passphrase.strip():
        raise InputError(tr("The passphrase is empty."))
    salt = os.urandom(SALT_BYTES) if passphrase else None
    try:
        with whole_file(path) as stream, zipfile.ZipFile(stream, "w") as archive:
            archive.writestr(HEADER, msgspec.json.encode(_Header(FORMAT, kind, salt)))
            writer = ContainerWriter(archive, _Seal(passphrase, salt) if passphrase and salt else None)
            yield writer
            writer.finish()
    except OSError as error:
        problem = tr("{path} could not be written ({cause}).")
        raise InputError(problem.format(path=path, cause=error.strerror)) from error


@contextmanager
def read_container(path: Path, kind: str, passphrase: str | None = None) -> Iterator[ContainerReader]:
    """Raises InputError, with the cause, for a pack that cannot be used."""
    with _opened_archive(path) as archive:
        header = _header(archive)
        if header.format > FORMAT:
            raise InputError(tr("This pack was written by a newer tbreader. Upgrade this one."))
        if header.kind != kind:
            raise InputError(
                tr("This pack is of another kind. Open a case set in Teach, and import a register.")
            )
        if header.salt and not passphrase:
            raise InputError(tr("This pack is encrypted. Give its passphrase."))
        yield ContainerReader(archive, _Seal(passphrase, header.salt) if passphrase and header.salt else None)


def is_pack(path: Path) -> bool:
    """Whether the file starts as a pack does, even if the rest of it is damaged."""
    with path.open("rb") as stream:
        start = stream.read(ZIP_NAME_AT + len(HEADER))
    return start[ZIP_NAME_AT:] == HEADER.encode()


def needs_passphrase(path: Path) -> bool:
    """Raises InputError if the file is not a pack."""
    with _opened_archive(path) as archive:
        return _header(archive).salt is not None


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        EOFError,
        KeyError,
        OSError,
        OverflowError,
        RuntimeError,
        ValueError,
    ) as error:
        raise damaged_pack() from error


@contextmanager
def _opened_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    if not path.is_file():
        raise InputError(tr("There is no pack at {path}.").format(path=path))
    try:
        stream = path.open("rb")
    except OSError as error:
        problem = tr("{path} could not be opened ({cause}).")
        raise InputError(problem.format(path=path, cause=error.strerror)) from error
    with stream:
        with _as_damage():
            archive = zipfile.ZipFile(stream)
        if sum(member.compress_size for member in archive.infolist()) > path.stat().st_size:
            raise damaged_pack()  # its members overlap
        yield archive


def _header(archive: zipfile.ZipFile) -> _Header:
    with _as_damage():
        return msgspec.json.decode(_stored(archive, HEADER, MAX_HEADER_BYTES), type=_Header)


def _stored(archive: zipfile.ZipFile, name: str, most_bytes: int) -> bytes:
    member = archive.getinfo(name)
    if member.compress_type != zipfile.ZIP_STORED or max(member.file_size, member.compress_size) > most_bytes:
        raise damaged_pack()
    return archive.read(member)
