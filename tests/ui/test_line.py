"""The queue for answers, the worker processes, and the machine's limits. Nothing here depends on speed."""

import gzip
import os
import runpy
import threading
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psutil
import pytest

from algorithms import UserError
from data.reading.footprint import bytes_to_read
from ui.jobs import line, machine, scheduler, work
from ui.jobs.cache import new_cache
from ui.jobs.job import Lane, Share, Task
from ui.jobs.scheduler import Scheduler, TooSlowError


@pytest.fixture
def jobs(monkeypatch):
    monkeypatch.setattr(line, "LEASE_SECONDS", 60)
    monkeypatch.setattr(line, "PLACE_SECONDS", 60)
    monkeypatch.setattr(scheduler, "PATIENCE_SECONDS", 0)
    fresh = Scheduler(new_cache(3000), cores=1, most_seconds=60, most_bytes=10**12)
    monkeypatch.setattr(work, "SCHEDULER", fresh)
    yield fresh
    fresh.workers.shrink(0)
    work.watch_as(work.Watcher(), lambda shown: None)


def until(holds):
    for _ in range(6000):
        if holds():
            return
        threading.Event().wait(0.01)
    pytest.fail("It never came to hold.")


def test_visitors_are_served_as_they_came_and_see_their_place(jobs):
    served, go, early = [], threading.Event(), Share()

    def join(name, share, lane=Lane.WORKER):
        task = Task(name, "Finding", lambda progress: (served.append(name), go.wait(60)), lane=lane)
        job = stack.enter_context(jobs.watching(task, share))
        until(lambda: job.place or name in served)
        return job

    with jobs.watching(Task("read", "", lambda progress: 1, lane=Lane.LINE), early) as job:
        job.future.result(60)
    with ExitStack() as stack:
        join("running", Share())
        extra, last = join("extra", Share(), Lane.LATER), join("last", Share())
        first = join("first", early)
        assert (first.place, last.place) == (1, 2)
        assert work.compute("small", "", lambda progress: 1) == 1

        def status(shown):
            raise InterruptedError(shown[1])

        work.watch_as(work.Watcher(), status)
        with pytest.raises(InterruptedError, match="You are number 4 in the queue"):
            work.compute("leaves", "Finding", lambda progress: served.append("left"), lane=Lane.WORKER)
        go.set()
        extra.future.result(60)
    assert served == ["running", "first", "last", "extra"]


def test_a_long_job_holds_up_the_line_only_for_a_while(jobs, monkeypatch):
    monkeypatch.setattr(line, "LEASE_SECONDS", 0)
    started, go = threading.Event(), threading.Event()
    with jobs.watching(
        Task("long", "", lambda progress: (started.set(), go.wait(60)), lane=Lane.LINE), Share()
    ):
        assert started.wait(60)
        assert not work.compute("next", "", lambda progress: go.is_set(), lane=Lane.LINE)
        go.set()


def test_a_worker_computes_fails_stops_and_dies_without_harm_to_the_server(jobs):
    jobs.workers.most = 1
    jobs.workers.grow(5, most_bytes=0)
    assert not jobs.workers.started
    jobs.workers.grow(5, jobs.most_bytes)
    until(lambda: len(jobs.workers))

    def ask(key, task):
        return work.compute(key, "Working", task, lane=Lane.WORKER)

    worker = ask("pid", own_pid)
    assert worker != os.getpid()
    assert machine.in_use() > psutil.Process().memory_info().rss + 50_000_000
    with pytest.raises(UserError, match="No good"):
        ask("fault", refuse)
    with jobs.watching(Task("deserted", "", endless, lane=Lane.WORKER), Share()) as job:
        until(lambda: job.text == "Going on")
    assert job.future.exception(60) is not None
    jobs.most_seconds = 0
    with pytest.raises(TooSlowError):
        ask("slow", endless)
    assert ask("same", own_pid) == worker
    jobs.most_seconds = 300
    assert ask("death", partial(die_unless_in, os.getpid())) == "Done in the server"
    assert not psutil.pid_exists(worker)

    jobs.workers.grow(5, jobs.most_bytes)
    until(lambda: len(jobs.workers))
    psutil.Process(ask("second", own_pid)).kill()
    assert ask("after a death while idle", own_pid) == os.getpid()
    assert not jobs.workers.started


def own_pid(progress):
    print("This must not be taken for an answer.")
    return os.getpid()


def refuse(progress):
    raise UserError("No good.")


def endless(progress):
    while True:
        progress(0, "Going on")


def die_unless_in(server, progress):
    if os.getpid() != server:
        os._exit(1)
    return "Done in the server"


@pytest.mark.parametrize(
    ("listing", "files", "limits"),
    [
        ("0::/", {"memory.max": "690000000\n"}, [690_000_000]),
        ("0::/a/b", {"a/b/memory.max": "max\n", "a/memory.max": "5\n"}, [5]),
        ("4:memory:/docker/1f\n1:cpu:/", {"memory/memory.limit_in_bytes": "7\n"}, [7]),
        (None, {}, []),
    ],
)
def test_the_containers_memory_limit_is_found(tmp_path, listing, files, limits):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": listing} if listing else {}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(machine.memory_limits(tmp_path)) == limits


def test_replicas_share_the_cores_and_the_memory(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 8)
    monkeypatch.delenv("CLUSTERLAB_MEMORY_MB", raising=False)
    alone = runpy.run_path(machine.__file__)
    monkeypatch.setenv("CLUSTERLAB_REPLICAS", "4")
    shared = runpy.run_path(machine.__file__)
    assert (alone["CORES"], shared["CORES"], shared["BUDGET"]) == (8, 2, alone["BUDGET"] // 4)


def test_a_packed_file_needs_the_memory_of_its_content():
    content = b"x,y\n" + b"1.5,2.5\n" * 100_000
    assert bytes_to_read(gzip.compress(content)) == bytes_to_read(content) > 5 * len(content)
    assert bytes_to_read((Path(__file__).parents[1] / "data/samples/orchard.xlsx").read_bytes()) > 10_000_000


def test_work_that_could_never_fit_is_told_the_limit(jobs):
    jobs.most_bytes, jobs.own_bytes = 690_000_000, 270_000_000
    assert work.largest_file() // 2**20 == 30
    with pytest.raises(UserError, match="needs about 500 MB, and 420 of its 690 MB can be freed"):
        work.compute("huge", "", lambda progress: 1, needs=500_000_000)
