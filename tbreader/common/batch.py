"""Runs one job on many films, in order and in flat memory, here or on a Dask cluster."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from tbreader.common.errors import InputError

# Threads start at once, but a third of a film's work holds Python's lock, so only processes keep many
# cores busy. Forked ones are nearly free; new ones first import everything and load the models.
MOST_THREADS = 4
WORTH_FORKING, WORTH_NEW_PROCESSES = 8, 200  # films
FILMS_A_FORK = 4  # at least, since a worker's first film is slow
AHEAD = 3  # films a worker that may be done before their turn
CHUNK = 500  # films handed to joblib at a time, which holds results until they are taken
CONNECT_SECONDS = 10
CAN_START_PROCESSES = not getattr(sys, "frozen", False)  # loky cannot, from a bundle

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def run_batch(
    job: Callable[..., Outcome], items: Iterable[Item], jobs: int | None = None, scheduler: str | None = None
) -> Iterator[Outcome]:
    """Calls `job(item, spare_core=...)`. `jobs` is the number of cores to use; all by default."""
    try:
        if scheduler:
            with ExitStack() as stack:
                _join_cluster(stack, scheduler)
                yield from _with_joblib(job, iter(items), "dask", workers=-1)
        else:
            yield from _run_here(job, iter(items), jobs or _usable_cores())
    except BrokenExecutor as error:
        raise InputError(
            "A worker process died, perhaps for lack of memory. Try --jobs 1 --resume."
        ) from error


def _run_here(job: Callable[..., Outcome], items: Iterator[Item], cores: int) -> Iterator[Outcome]:
    first = list(islice(items, WORTH_NEW_PROCESSES))
    items = chain(first, items)
    on_one_core = partial(job, spare_core=False)
    if cores == 1 or len(first) <= 1:
        return (job(item, spare_core=cores > 1) for item in items)
    if len(first) >= WORTH_FORKING:
        from tbreader.common.forking import can_fork, forked_pool, run_job  # slow to import

        if can_fork():
            workers = min(cores, len(first) // FILMS_A_FORK)
            return _in_order(forked_pool(on_one_core, workers), run_job, items, workers)
    if len(first) == WORTH_NEW_PROCESSES and CAN_START_PROCESSES:
        return _with_joblib(job, items, "loky", cores)
    threads = min(cores, MOST_THREADS)
    return _in_order(ThreadPoolExecutor(threads), on_one_core, items, threads)


def _usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _in_order(
    pool: Executor, job: Callable[[Item], Outcome], items: Iterator[Item], workers: int
) -> Iterator[Outcome]:
    running: deque[Future[Outcome]] = deque()
    try:
        for item in items:
            running.append(pool.submit(job, item))
            if len(running) > AHEAD * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _with_joblib(
    job: Callable[..., Outcome], items: Iterator[Item], backend: str, workers: int
) -> Iterator[Outcome]:
    from joblib import Parallel, delayed, parallel_config  # slow to import

    with parallel_config(backend):
        parallel = Parallel(workers, return_as="generator", batch_size=1)
    while chunk := list(islice(items, CHUNK)):
        yield from parallel(delayed(job)(item, spare_core=False) for item in chunk)


def _join_cluster(stack: ExitStack, address: str) -> None:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("A cluster needs Dask. Install tbreader with the 'cluster' extra.") from error
    try:
        stack.enter_context(Client(address, timeout=CONNECT_SECONDS))  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
