"""Carries films and records on a USB stick, in the background. The pack code is loaded on first use."""

from collections.abc import Callable
from enum import Enum
from pathlib import Path

from tbreader.app.state import AppState
from tbreader.app.tasks import Job
from tbreader.common.errors import InputError
from tbreader.common.language import mark, tr
from tbreader.register.lists import Todo
from tbreader.register.register import Register

PACK_TOPIC = "pack"  # a warning, not a passing message: the stick must stay in until the work is done


class Scope(Enum):
    """Who goes into a pack."""

    EVERYONE = mark("Everyone")
    FOR_CLINICIAN = mark("Those waiting for a clinician")


def _people(register: Register, scope: Scope) -> list[str] | None:
    if scope is Scope.EVERYONE:
        return None
    lists = register.lists
    people = [film.person for film in lists.todo(Todo.CLINICIAN, lists.todo_counts()[Todo.CLINICIAN])]
    if not people:
        raise InputError(tr("Nobody is waiting for a clinician, so no pack was written."))
    return people


def _run(state: AppState, work: Callable[[Job], str], meanwhile: str) -> None:
    def finish(sentence: str) -> None:
        state.warnings.show(sentence, PACK_TOPIC)
        state.check_register()

    state.warnings.show(meanwhile, PACK_TOPIC)
    state.tasks.start(work, finish, finish)


def export_pack(state: AppState, path: Path, passphrase: str, scope: Scope) -> None:
    """Says when the stick can be taken out."""

    def work(job: Job) -> str:
        from tbreader.register import packs

        counts = packs.export_pack(state.register, path, passphrase, _people(state.register, scope))
        return tr("The pack is written. Films in it: {films}.").format(films=counts.films)

    _run(state, work, tr("The pack is being written. Leave the USB stick in."))


def import_pack(state: AppState, path: Path, ask_passphrase: Callable[[], str | None]) -> None:
    """`ask_passphrase` is called for an encrypted pack, and gives None to give up."""

    def look(job: Job) -> bool:
        from tbreader.register.container import needs_passphrase

        return needs_passphrase(path)

    def work(passphrase: str | None) -> str:
        from tbreader.register import packs

        counts = packs.import_pack(state.register, path, passphrase)
        sentence = tr("The pack is imported. New films: {films}. New entries: {events}. Deleted: {deleted}.")
        return sentence.format(films=counts.films, events=counts.events, deleted=counts.deleted)

    def start(is_encrypted: bool) -> None:
        passphrase = ask_passphrase() if is_encrypted else None
        if passphrase is not None or not is_encrypted:
            _run(state, lambda job: work(passphrase), tr("The pack is being read. Leave the USB stick in."))

    state.tasks.start(look, start, lambda reason: state.warnings.show(reason, PACK_TOPIC))
