"""Films that staff open in Triage. Each is copied into the register before it is looked at."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tbreader.app import loading
from tbreader.app.clinic.desk import Desk
from tbreader.app.demo import demo_path
from tbreader.app.state import AppState
from tbreader.app.tasks import Job, Priority
from tbreader.common.errors import RefusedFilm
from tbreader.common.language import tr, trn
from tbreader.films.reading import find_films
from tbreader.register.database import RegisterError
from tbreader.register.records import Source
from tbreader.register.register import Register


class Opener:
    """The first film of those opened comes to the desk, and the rest join the queue."""

    def __init__(self, state: AppState, desk: Desk) -> None:
        self._state, self._desk = state, desk
        self._running = 0
        self._practice_folder: TemporaryDirectory[str] | None = None

    @property
    def busy(self) -> bool:
        """Whether films are still being copied."""
        return self._running > 0

    def open(self, paths: list[Path], retake_of: str | None = None) -> None:
        """Films, or folders of them. With `retake_of`, they join the person whose film that is."""
        self._start(self._state.register, paths, retake_of)

    def open_demo(self) -> None:
        """The demo gets a register of its own, which goes with the window: staff can practise on it."""
        if self._practice_folder is None:
            self._practice_folder = TemporaryDirectory(prefix="tbreader-demo-", ignore_cleanup_errors=True)
        self._start(Register(Path(self._practice_folder.name)), [demo_path()], None)

    def _start(self, register: Register, paths: list[Path], retake_of: str | None) -> None:
        self._running += 1
        work = partial(self._register, register, paths, retake_of)
        self._state.tasks.start(work, self._finish, self._finish, Priority.URGENT)

    def _register(self, register: Register, paths: list[Path], retake_of: str | None, job: Job) -> str:
        """In the background. Returns what went wrong, if anything did."""
        registered, refusals = 0, []
        for path in find_films(paths):
            try:
                case = register.films.add(path, Source.TRIAGE, retake_of=retake_of)
            except RefusedFilm as refusal:
                refusals.append(self._named(path, str(refusal)))
                continue
            except RegisterError as error:
                if not registered:
                    job.tell(self._desk.show_unregistered, loading.Source.of(path), str(error))
                return tr("Not every film was registered. Open them again later. {cause}").format(cause=error)
            if case and not registered:
                job.tell(self._desk.select, case.film.id, register)
            registered += 1
            job.tell(self._state.check_register)
        if refusals:
            count = len(refusals)
            sentence = trn("{count} file could not be opened.", "{count} files could not be opened.", count)
            return f"{sentence.format(count=count)} {refusals[0]}"
        return "" if registered else tr("No films were found there.")

    def _named(self, path: Path, reason: str) -> str:
        """A file's name may be the patient's."""
        return reason if self._state.preferences.hide_identity else f"{path.name}: {reason}"

    def _finish(self, problem: str) -> None:
        self._running -= 1
        if problem:
            self._state.warn_of_register(problem)
