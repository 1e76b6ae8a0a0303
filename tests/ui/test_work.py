import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from ui import comparison, work
from ui.cache import Cache


def test_many_who_ask_at_once_share_one_computation():
    cache, calls, arrived = Cache(10**6, 10, 60), [], threading.Semaphore(0)

    def make():
        calls.append(1)
        for _ in range(7):
            assert arrived.acquire(timeout=20)
        return object()

    with ThreadPoolExecutor(8) as pool:
        values = list(pool.map(lambda _: cache.get("key", make, arrived.release), range(8)))
    assert len(calls) == len(set(values)) == 1


@pytest.mark.parametrize("limits", [(2500, 99, 60), (10**6, 2, 60)], ids=["bytes", "entries"])
def test_the_least_recently_used_result_goes_first(limits):
    cache, made = Cache(*limits), []
    for key in "abacab":
        cache.get(key, lambda key=key: made.append(key) or np.zeros(1000, dtype=np.uint8))
    assert made == list("abcb")


def test_old_results_are_dropped(monkeypatch):
    cache, later = Cache(10**6, 10, 60), time.monotonic() + 61
    cache.get("old", lambda: 1)
    monkeypatch.setattr("ui.cache.time", SimpleNamespace(monotonic=lambda: later))
    cache.get("new", lambda: 2)
    assert cache.get("old", lambda: "made again") == "made again"


def test_a_failure_is_not_stored():
    cache = Cache(10**6, 10, 60)
    with pytest.raises(ZeroDivisionError):
        cache.get("key", lambda: 1 / 0)
    assert cache.get("key", lambda: 5) == 5


def test_heavy_work_waits_and_says_so_while_light_work_goes_on():
    said = []

    def report(fraction, text):
        said.append(text)
        if "Waiting" in text:
            assert work.compute("light", "", lambda progress: 1, work.lane_for(800)) == 1
            work.LARGE_LANE.release()

    work.LARGE_LANE.acquire()
    token = work.status_slot.set(SimpleNamespace(progress=report, empty=lambda: said.append("cleared")))
    try:
        assert work.compute("heavy", "Working", lambda progress: 2, work.lane_for(200_000)) == 2
    finally:
        work.status_slot.reset(token)
    assert "Waiting for other visitors" in said[0]
    assert said[-1] == "cleared"


def test_a_method_that_fails_or_is_too_slow_is_reported(monkeypatch):
    X = np.random.default_rng(0).normal(size=(30, 2))
    failed = comparison.run_method("Mixture", X, comparison.mixture, "GaussianMixture", {"n_components": 99})
    assert failed.labels is None
    assert "could not run" in failed.trouble
    monkeypatch.setattr(comparison, "MOST_SECONDS", -1)
    assert (
        "Stopped"
        in comparison.run_method("TELL", X, comparison.algorithms, "TELL", {"n_clusters": 2}).trouble
    )


def test_every_row_is_labelled_when_methods_are_compared_on_a_sample(monkeypatch):
    monkeypatch.setattr(comparison, "MOST_ROWS", 40)
    groups = np.arange(300) % 2
    X = np.random.default_rng(0).normal(size=(300, 2)) + 20 * groups[:, None]
    entry = comparison.run_method("k-means", X, comparison.algorithms, "SteppedKMeans", {"n_clusters": 2})
    assert entry.labels.tolist() == groups.tolist()
