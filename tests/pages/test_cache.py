import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pages.server.cache import Cache, size_of


def quiet(done, text):
    pass


def test_the_least_recently_used_goes_once_the_bound_is_passed():
    cache, computed = Cache(2_500_000), []
    for key in "abacab":
        cache.get(key, lambda _, key=key: computed.append(key) or np.zeros(1_000_000, np.uint8), quiet)
        assert cache.bytes <= cache.most_bytes
    assert computed == list("abcb")


def test_a_result_is_sized_by_the_arrays_that_it_keeps_alive(shop_results):
    assert size_of(np.zeros(1000)[:1]) == 8000
    result = shop_results["icd"]
    arrays = result.values.nbytes + result.run.g.nbytes
    assert arrays < size_of(result) < 1.5 * arrays
    assert size_of(result.model) > arrays + result.model.profiles(result.positions).vectors.nbytes
    assert size_of(result.model.table) > result.model.table.matrix.indices.nbytes


def test_the_same_request_is_computed_once():
    cache, computed, waiters = Cache(10**6), [], threading.Semaphore(0)

    def compute(_):
        computed.append(1)
        assert waiters.acquire(timeout=30)  # Until someone else is seen to wait for it.
        return "answer"

    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda _: cache.get("key", compute, lambda *_: waiters.release()), range(8))
    assert (list(answers), computed) == (["answer"] * 8, [1])


def test_a_waiter_takes_over_when_the_first_visitor_leaves():
    cache, started, waiting = Cache(10**6), threading.Event(), threading.Event()

    def abandoned(_):
        started.set()
        waiting.wait(30)
        raise InterruptedError

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(cache.get, "key", abandoned, quiet)
        started.wait(30)
        assert cache.get("key", lambda _: "answer", lambda *_: waiting.set()) == "answer"
    with pytest.raises(InterruptedError):
        first.result()
