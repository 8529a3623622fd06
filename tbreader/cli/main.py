"""The entry point: parses, runs one command, and turns errors into messages and exit codes."""

import io
import os
import sys
from argparse import Namespace
from importlib import import_module

from tbreader.cli.arguments import parse
from tbreader.cli.starting import import_beside_networks
from tbreader.common.errors import InputError, RefusedFilm

REFUSED, WRONG_CALL, UNEXPECTED, INTERRUPTED = 1, 2, 3, 130
# We spread films over the cores ourselves, so the libraries' own pools would only compete.
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


def main(words: list[str] | None = None) -> int:
    """Runs the command that these words name, or else the process's own. Returns the exit status."""
    options = parse(sys.argv[1:] if words is None else words)
    if options.command != "train":
        for name in THREAD_LIMITS:
            os.environ.setdefault(name, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    module = f"tbreader.cli.{options.command}"
    try:
        if words is None and options.command in ("score", "report"):
            import_beside_networks(module)
        return int(import_module(module).run(options))
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return REFUSED
    except (InputError, RefusedFilm, OSError) as error:
        print(f"tbreader: {error}", file=sys.stderr)
        return REFUSED if isinstance(error, RefusedFilm) else WRONG_CALL
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        _report_unexpected(error, options)
        return UNEXPECTED


def _report_unexpected(error: Exception, options: Namespace) -> None:
    """The error's own text may quote a patient, so only a developer gets to see it."""
    from tbreader.common.log import log_error, log_path

    log_error(error)
    if sys.flags.dev_mode or options.command in ("train", "evaluate"):
        raise error
    print(
        f"tbreader: An unexpected error ({type(error).__name__}) stopped this command. "
        f"When you report it, send {log_path()}, which holds no patient data.",
        file=sys.stderr,
    )
