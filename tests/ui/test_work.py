"""The cache, the scheduler and Compare. Events order the threads; nothing here depends on speed."""

import itertools
import threading
from contextlib import ExitStack
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from algorithms import SteppedKMeans, UserError
from algorithms.progress import no_progress
from data.dataset import Preparation, open_dataset
from data.keys import digest
from data.sources import ExampleSource
from lab.catalog import METHODS
from ui.jobs import comparison, scheduler, work
from ui.jobs.cache import new_cache
from ui.jobs.job import Share, Task
from ui.jobs.scheduler import Scheduler
from ui.scene.fits import truth_ari


@pytest.fixture
def jobs(monkeypatch):
    """A scheduler with one turn, on which every job is long from the start."""
    monkeypatch.setattr(scheduler, "TURN_SECONDS", -1)
    monkeypatch.setattr(scheduler, "LEASE_SECONDS", 60)
    monkeypatch.setattr(scheduler, "PATIENCE_SECONDS", 0)
    fresh = Scheduler(new_cache(3000), cores=1, most_seconds=60, most_bytes=10**12)
    monkeypatch.setattr(work, "SCHEDULER", fresh)
    yield fresh
    work.watch_as(work.Watcher(), lambda shown: None)


def endless(progress):
    while True:
        progress(0, "Working")


def test_keys_see_all_of_an_array_wherever_it_lies():
    one, other = np.zeros((60, 40)), np.zeros((60, 40))
    other[30, 20] = 1e-12
    assert repr(one) == repr(other)
    for wrap in (lambda x: x, lambda x: [x], lambda x: {"init": x}, lambda x: SteppedKMeans(60, init=x)):
        assert digest(wrap(one)) == digest(wrap(one.copy())) != digest(wrap(other))
    assert (
        len({digest(*parts) for parts in [(1,), (1.0,), ("1",), (b"1",), ("a", "b"), ("ab",), ([], 1)]}) == 7
    )
    with pytest.raises(TypeError):
        digest(lambda: 1)


def test_two_starts_that_print_alike_get_their_own_fits():
    dataset = open_dataset(ExampleSource("digits"), Preparation())
    X = dataset.prepared.X
    one, other = X[:20], X[[*range(10), 99, *range(11, 20)]]
    assert repr(one) == repr(other)
    for start in (one, other):
        fitted = work.fit(dataset, SteppedKMeans, n_clusters=20, init=start, max_iter=1)
        assert np.array_equal(fitted.value.history_[0].centers, start)
        assert "..." not in fitted.code


def test_many_who_ask_at_once_share_one_computation(jobs):
    calls, go = [], threading.Event()
    task = Task("key", "", lambda progress: calls.append(go.wait(20)) or object())
    with ExitStack() as stack:
        watched = [stack.enter_context(jobs.watching(task, Share())) for _ in range(8)]
        go.set()
        assert len({job.future.result(20) for job in watched}) == len(calls) == 1


def test_the_least_recently_used_result_goes_first(jobs):
    made = []
    for key in "abcadb":
        work.compute(key, "", lambda progress, key=key: made.append(key) or np.zeros(1000, dtype=np.uint8))
    assert made == list("abcdb")


def test_old_results_are_dropped(jobs):
    work.compute("old", "", lambda progress: 1)
    jobs.cache.expire(jobs.cache.timer() + 1801)
    assert work.compute("old", "", lambda progress: "made again") == "made again"


def test_a_failure_is_not_stored(jobs):
    with pytest.raises(ZeroDivisionError):
        work.compute("key", "", lambda progress: 1 / 0)
    assert work.compute("key", "", lambda progress: 5) == 5


def test_turns_go_by_visitor_and_small_work_waits_for_none(jobs):
    turns, greedy, modest = [], Share(), Share()

    def long(name, count):
        def steps(progress):
            for _ in count:
                progress(0, name)
                turns.append(name)
                threading.Event().wait(0.002)

        return steps

    with ExitStack() as stack:
        for key in "abc":
            stack.enter_context(jobs.watching(Task(key, "", long("greedy", itertools.count())), greedy))
        assert work.compute("small", "", lambda progress: 1) == 1
        stack.enter_context(jobs.watching(Task("d", "", long("modest", range(20))), modest)).future.result(30)
    first, last = turns.index("modest"), len(turns) - turns[::-1].index("modest")
    assert turns[first:last].count("greedy") == 19


def test_work_that_nobody_watches_ends(jobs):
    with jobs.watching(Task("key", "", endless), Share()) as job:
        pass
    assert job.future.exception(20) is not None
    assert work.compute("key", "", lambda progress: "anew") == "anew"


def test_work_goes_on_through_a_rerun(jobs, monkeypatch):
    monkeypatch.setattr(scheduler, "PATIENCE_SECONDS", 60)
    starts, go = [], threading.Event()
    task = Task("key", "", lambda progress: (starts.append(1), go.wait(20), progress(0, "")))
    with jobs.watching(task, Share()):
        pass
    go.set()
    work.gather([task], 1)[0].result()
    assert starts == [1]


def test_stopped_or_overlong_work_does_not_start_again_unasked(jobs):
    watcher = work.Watcher()

    def stop(shown):
        watcher.stop()
        raise InterruptedError

    work.watch_as(watcher, stop)
    with pytest.raises(InterruptedError):
        work.compute("stopped", "Running it", endless)
    with pytest.raises(UserError, match="You stopped this: Running it"):
        work.compute("stopped", "Running it", endless)
    jobs.most_seconds = 0
    work.watch_as(watcher, lambda shown: None)
    for make in (endless, lambda progress: 1):
        with pytest.raises(UserError, match="limit of 0 seconds"):
            work.compute("overlong", "Running it", make)


def test_scikit_learns_estimators_can_be_fitted_and_ended():
    dataset = open_dataset(ExampleSource(), Preparation())
    fitted = work.fit(dataset, GaussianMixture, n_components=2, random_state=0)
    assert fitted.code == "sklearn.mixture.GaussianMixture(n_components=2, random_state=0).fit(X)"
    reports = itertools.count()

    def progress(fraction, text):
        if next(reports) == 500:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        work.run(GaussianMixture, dataset.prepared.X, {"n_components": 9, "tol": 0}, progress)


@pytest.mark.parametrize(
    ("rows", "groups", "clusters"), [(1, 1, 1), (9, 1, 1), (9, 1, 3), (400, 3, 7), (50, 50, 50)]
)
def test_agreement_with_the_truth_is_scikit_learns(rows, groups, clusters):
    random = np.random.RandomState(0)
    truth, labels = random.randint(groups, size=rows), random.randint(-1, clusters - 1, rows, np.int16)
    assert truth_ari(SimpleNamespace(truth=truth), labels) == pytest.approx(
        adjusted_rand_score(truth, labels)
    )


def compared(method, X, k):
    return comparison.run_method(
        method,
        SimpleNamespace(X=X, variables=None),
        comparison.nearest_compared(X, no_progress),
        k,
        0,
        no_progress,
    )


def test_a_method_that_fails_or_is_too_slow_is_reported(monkeypatch):
    X = np.random.default_rng(0).normal(size=(30, 2))
    failed = compared(replace(METHODS["gmm"], estimator=GaussianMixture), X, 99)
    assert failed.labels is None
    assert "could not run" in failed.trouble
    monkeypatch.setattr(comparison, "MOST_SECONDS", -1)
    for method in ("tell", "spectral"):
        assert "Stopped" in compared(METHODS[method], X, 2).trouble


def test_every_row_is_labelled_when_methods_are_compared_on_a_sample(monkeypatch):
    monkeypatch.setattr("ui.scene.fits.MOST_PRODUCTS", 2 * 40**2)
    groups = np.arange(300) % 2
    X = np.random.default_rng(0).normal(size=(300, 2)) + 20 * groups[:, None]
    assert compared(METHODS["kmeans"], X, 2).labels.tolist() == groups.tolist()


def test_work_past_the_memory_budget_waits_or_is_refused(jobs, monkeypatch):
    monkeypatch.setattr("ui.jobs.machine.in_use", lambda: 300_000_000 + 100_000_000 * len(jobs.cache))
    jobs.most_bytes, started, go = 600_000_000, threading.Event(), threading.Event()
    first = Task("first", "", lambda progress: (started.set(), go.wait(20)), needs=200_000_000)
    second = Task("second", "", lambda progress: go.is_set(), needs=250_000_000)
    with jobs.watching(first, Share()):
        assert started.wait(20)
        with jobs.watching(second, Share()) as job:
            assert work.compute("small", "", lambda progress: 1, needs=1000) == 1
            go.set()
            assert job.future.result(20)
    assert "first" not in jobs.cache
    with pytest.raises(UserError, match="too little memory"):
        work.compute("huge", "", lambda progress: 1, needs=400_000_000)
