import os
import subprocess
import sys
import time
from itertools import count, islice

import pytest

from tbreader.common import batch


@pytest.fixture(autouse=True)
def without_forks(monkeypatch):
    monkeypatch.setattr("tbreader.common.forking.can_fork", lambda: False)


def test_results_keep_their_order_whichever_is_done_first():
    def slower_when_earlier(item, spare_core):
        time.sleep(0.001 * (20 - item))
        return item

    assert list(batch.run_batch(slower_when_earlier, range(20), jobs=3)) == list(range(20))


def test_work_does_not_run_far_ahead_of_its_reader(monkeypatch):
    monkeypatch.setattr(batch, "CAN_START_PROCESSES", False)
    done = []
    results = batch.run_batch(lambda item, spare_core: done.append(item), count(), jobs=2)
    list(islice(results, 5))
    results.close()
    assert 5 <= len(done) <= 5 + 2 * batch.AHEAD


def test_a_long_batch_gives_the_same_from_processes():
    items = range(batch.WORTH_NEW_PROCESSES + 1)
    results = batch.run_batch(lambda item, spare_core: -item, items, jobs=2)
    assert list(results) == [-item for item in items]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_forked_workers_keep_the_order_and_end_when_their_parent_is_killed():
    script = """if True:
        import itertools, os
        from tbreader.common.batch import run_batch
        for item, worker in run_batch(lambda item, spare_core: (item, os.getpid()), itertools.count(), 2):
            print(item, worker, flush=True)
    """
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        items, workers = zip(*(map(int, parent.stdout.readline().split()) for _ in range(30)), strict=True)
        parent.kill()
        parent.communicate(timeout=60)  # returns once no worker holds the pipe
    assert items == tuple(range(30)) and not {parent.pid, os.getpid()} & set(workers)
