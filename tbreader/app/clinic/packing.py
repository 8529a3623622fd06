"""Carries films and records on a USB stick, in the background. The pack code is loaded on first use."""

from collections.abc import Callable
from datetime import datetime, timedelta
from enum import Enum
from pathlib import Path

from tbreader.app.state import AppState
from tbreader.app.tasks import Job
from tbreader.common.errors import InputError
from tbreader.common.language import mark, tr, trn
from tbreader.register.lists import Todo
from tbreader.register.register import Register

PACK_TOPIC = "pack"  # a warning, not a passing message: the stick must stay in until the work is done


class Scope(Enum):
    """Who goes into a pack."""

    EVERYONE = mark("Everyone")
    THIS_WEEK = mark("Those who came in the last 7 days")
    FOR_CLINICIAN = mark("Those waiting for a clinician")


def _people(register: Register, scope: Scope) -> list[str] | None:
    if scope is Scope.EVERYONE:
        return None
    lists = register.lists
    if scope is Scope.THIS_WEEK:
        since = datetime.now().astimezone() - timedelta(weeks=1)
        people = [film.person for film in lists.films() if film.arrived >= since]
    else:
        people = [film.person for film in lists.todo(Todo.CLINICIAN, lists.todo_counts()[Todo.CLINICIAN])]
    if not people:
        raise InputError(tr("There is nobody to put in it, so no pack was written."))
    return people


def _run(state: AppState, work: Callable[[Job], str]) -> None:
    def finish(sentence: str) -> None:
        state.warnings.show(sentence, PACK_TOPIC)
        state.check_register()

    state.tasks.start(work, finish, finish)


def export_pack(state: AppState, path: Path, passphrase: str, scope: Scope) -> None:
    """Says when the stick can be taken out."""

    def work(job: Job) -> str:
        from tbreader.register import packs

        counts = packs.export_pack(state.register, path, passphrase, _people(state.register, scope))
        return tr("The pack is written. Films in it: {films}.").format(films=counts.films)

    state.warnings.show(tr("The pack is being written. Leave the USB stick in."), PACK_TOPIC)
    _run(state, work)


class PackImport:
    """Asks for the passphrase if the pack has one, and before the pack deletes anyone from this laptop."""

    def __init__(
        self,
        state: AppState,
        path: Path,
        ask_passphrase: Callable[[], str | None],
        confirmed: Callable[[str], bool],
    ) -> None:
        self._state, self._path = state, path
        self._ask_passphrase, self._confirmed = ask_passphrase, confirmed
        self._passphrase: str | None = None

    def start(self) -> None:
        """Each step that reads the pack runs in the background."""
        self._state.tasks.start(self._is_encrypted, self._unlock, self._say)

    def _say(self, sentence: str) -> None:
        self._state.warnings.show(sentence, PACK_TOPIC)

    def _is_encrypted(self, job: Job) -> bool:
        from tbreader.register.container import needs_passphrase

        return needs_passphrase(self._path)

    def _unlock(self, is_encrypted: bool) -> None:
        if is_encrypted:
            self._passphrase = self._ask_passphrase()
            if self._passphrase is None:
                return
        self._say(tr("The pack is being read. Leave the USB stick in."))
        self._state.tasks.start(self._count_deletions, self._proceed, self._say)

    def _count_deletions(self, job: Job) -> int:
        from tbreader.register.packs import films_deleted_by

        return films_deleted_by(self._state.register, self._path, self._passphrase)

    def _proceed(self, deletions: int) -> None:
        question = trn(
            "{count} film here was deleted where the pack came from. Import it, and delete here too?",
            "{count} films here were deleted where the pack came from. Import it, and delete here too?",
            deletions,
        )
        if deletions and not self._confirmed(question.format(count=deletions)):
            self._say(tr("The pack was not imported."))
        else:
            _run(self._state, self._import)

    def _import(self, job: Job) -> str:
        from tbreader.register.packs import import_pack

        counts = import_pack(self._state.register, self._path, self._passphrase)
        sentence = tr("The pack is imported. New films: {films}. New entries: {events}. Deleted: {deleted}.")
        return sentence.format(films=counts.films, events=counts.events, deleted=counts.deleted)
