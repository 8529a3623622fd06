import operator
import time
from itertools import count, islice

from tbreader.common import batch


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
    items = range(batch.WORTH_PROCESSES + 1)
    results = batch.run_batch(lambda item, spare_core: operator.neg(item), items, jobs=2)
    assert list(results) == [-item for item in items]
