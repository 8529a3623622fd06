"""Runs one job on many films, in order and in flat memory, here or on a Dask cluster."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import chain, islice
from typing import TypeVar

from tbreader.common.errors import InputError

# Threads start at once and share the models, and the networks, OpenCV and the decoders run without
# Python's lock. The rest of the work holds it, so only processes can keep many cores busy.
MOST_THREADS = 4
WORTH_PROCESSES = 200  # films
AHEAD = 3  # films a thread that may be done before their turn
CHUNK = 500  # films handed to joblib at a time, which holds results until they are taken
CONNECT_SECONDS = 10
CAN_START_PROCESSES = not getattr(sys, "frozen", False)  # loky cannot, from a bundle

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def run_batch(
    job: Callable[..., Outcome], items: Iterable[Item], jobs: int | None = None, scheduler: str | None = None
) -> Iterator[Outcome]:
    """Calls `job(item, spare_core=...)`. `jobs` is the number of cores to use; all by default."""
    cores = jobs or _usable_cores()
    items = iter(items)
    first = list(islice(items, WORTH_PROCESSES))
    items = chain(first, items)
    if scheduler:
        with ExitStack() as stack:
            _join_cluster(stack, scheduler)
            yield from _with_joblib(job, items, "dask", workers=-1)
    elif cores == 1 or len(first) == 1:
        yield from (job(item, spare_core=cores > 1) for item in items)
    elif len(first) == WORTH_PROCESSES and CAN_START_PROCESSES:
        yield from _with_joblib(job, items, "loky", workers=jobs or _physical_cores())
    else:
        yield from _on_threads(job, items, min(cores, MOST_THREADS))


def _usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _physical_cores() -> int:
    from joblib import cpu_count  # slow to import

    return int(cpu_count(only_physical_cores=True))


def _on_threads(job: Callable[..., Outcome], items: Iterator[Item], threads: int) -> Iterator[Outcome]:
    pool = ThreadPoolExecutor(threads)
    running: deque[Future[Outcome]] = deque()
    try:
        for item in items:
            running.append(pool.submit(job, item, spare_core=False))
            if len(running) > AHEAD * threads:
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
        try:
            yield from parallel(delayed(job)(item, spare_core=False) for item in chunk)
        except BrokenExecutor as error:
            raise InputError(
                "A worker process died, perhaps for lack of memory. Try --jobs 1 --resume."
            ) from error


def _join_cluster(stack: ExitStack, address: str) -> None:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("A cluster needs Dask. Install tbreader with the 'cluster' extra.") from error
    try:
        stack.enter_context(Client(address, timeout=CONNECT_SECONDS))  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
