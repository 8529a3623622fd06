"""Runs one job on many films, in order and in flat memory, here or on a Dask cluster."""

import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack
from itertools import chain, islice
from typing import TypeVar

from tbreader.common.errors import InputError

WORTH_WORKERS = 12  # films; fewer are done before worker processes would have started
CHUNK = 500  # films handed to joblib at a time, which holds results until they are taken
CONNECT_SECONDS = 10
LOCAL_BACKEND = "threading" if getattr(sys, "frozen", False) else "loky"  # loky cannot start from a bundle

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def _join_cluster(stack: ExitStack, address: str) -> None:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("A cluster needs Dask. Install tbreader with the 'cluster' extra.") from error
    try:
        stack.enter_context(Client(address, timeout=CONNECT_SECONDS))  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from error


def run_batch(
    job: Callable[..., Outcome], items: Iterable[Item], jobs: int | None = None, scheduler: str | None = None
) -> Iterator[Outcome]:
    """Calls `job(item, spare_core=...)`. `jobs` is the number of cores to use; all by default."""
    items = iter(items)
    first = list(islice(items, WORTH_WORKERS))
    items = chain(first, items)
    if not scheduler and (len(first) < WORTH_WORKERS or jobs == 1):
        yield from (job(item, spare_core=jobs != 1) for item in items)
        return

    from joblib import Parallel, cpu_count, delayed, parallel_config

    with ExitStack() as stack:
        if scheduler:
            _join_cluster(stack, scheduler)
        workers = -1 if scheduler else jobs or cpu_count(only_physical_cores=True)
        with parallel_config("dask" if scheduler else LOCAL_BACKEND):
            parallel = Parallel(workers, return_as="generator", batch_size=1)
        while chunk := list(islice(items, CHUNK)):
            try:
                yield from parallel(delayed(job)(item, spare_core=False) for item in chunk)
            except BrokenExecutor as error:
                raise InputError(
                    "A worker process died, perhaps for lack of memory. Try --jobs 1 --resume."
                ) from error
