"""Worker processes that are copies of this one, so they start at once and share what it has loaded."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from tbreader.common.errors import InputError, RefusedFilm
from tbreader.common.log import log_error

_job: Callable[[Any], Any]  # set in each worker


def can_fork() -> bool:
    """It is safe only while no other thread, Python's or a library's, can be holding a lock."""
    return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1


def forked_pool(job: Callable[[Any], Any], workers: int) -> ProcessPoolExecutor:
    """Submit `run_job` to it. The job itself is inherited, so only items and outcomes are sent."""
    return ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker, (job,))


def run_job(item: Any) -> Any:
    """The pool's job, on one item."""
    try:
        return _job(item)
    except (InputError, RefusedFilm):
        raise
    except Exception as error:
        log_error(error)  # the parent gets the error without the lines that it passed through
        raise


def _start_worker(job: Callable[[Any], Any]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers it, and ends the pool
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Or a worker would wait for ever once its parent is killed."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
