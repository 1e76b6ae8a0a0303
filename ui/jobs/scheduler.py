"""Runs each job once, in a thread of its own, for all who ask for it.

A job starts at once, so small work never queues, unless its lane puts it in the line. One that proves long
takes turns with the other long ones, visitor by visitor. Jobs are steered when they report progress: that is
where one waits for its turn, pauses while nobody is watching it, and ends when nobody comes back or its time
is up.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

from loky import BrokenProcessPool

from algorithms import UserError

from . import machine
from .cache import Cache, size_of
from .job import Job, Lane, Share, Task
from .line import Line
from .workers import Workers

TURN_SECONDS = 0.1
"""A job is long once it has used this much processor time, and a turn lasts as long."""
LEASE_SECONDS = 2.0
"""A job that has not reported for this long no longer holds up the others."""
PATIENCE_SECONDS = 3.0
"""How long a paused job waits for a watcher. A rerun of the page comes back well within it."""
SMALL_BYTES = 5_000_000
"""Work that needs less is never held back for memory."""
PORTABLE_BYTES = 50_000_000
"""Work that needs more stays in the server, so that its rows are not copied."""

log = logging.getLogger("clusterlab")


class TooSlowError(UserError):
    """A job used up its time."""


class _Ended(BaseException):
    """Not an `Exception`, so that no library on the way swallows it."""


class Scheduler:
    def __init__(self, cache: Cache, cores: int, most_seconds: float, most_bytes: int) -> None:
        self.cache, self.most_seconds, self.most_bytes = cache, most_seconds, most_bytes
        self.turns = max(1, cores - 1)
        """One core stays free for small work."""
        self.workers = Workers(cores - 1)
        self.line = Line(lambda: 1 + len(self.workers))
        self.own_bytes = 0
        """What the app takes with no visitor."""
        self._jobs: dict[str, Job] = {}
        self._changed = threading.Condition()
        """Also guards the cache, which is not thread-safe."""

    @contextmanager
    def watching(self, task: Task[Any], share: Share) -> Iterator[Job]:
        """The task's job, started if need be. It runs for as long as somebody is inside this block."""
        with self._changed:
            job = self._jobs.get(task.key) or Job(task, share, text=task.doing)
            job.watchers += 1
            if (entry := self.cache.get(task.key)) is not None:
                self.cache[task.key] = entry  # Storing it again renews its time.
                job.future.set_result(entry[0])
            elif task.key in self._jobs:
                self._changed.notify_all()
            else:
                self._jobs[task.key] = job
                threading.Thread(target=self._run, args=(job,), name="job", daemon=True).start()
        try:
            yield job
        finally:
            with self._changed:
                job.watchers, job.left = job.watchers - 1, time.monotonic()

    def _run(self, job: Job) -> None:
        log.debug("Computing %s: %s", job.task.key, job.task.doing)
        served = self.line.served(job, partial(self._in_line, job))
        try:
            with nullcontext() if job.task.lane is Lane.NOW else served:
                value = self._work(job)
            entry = value, size_of(value)
        except BaseException as error:
            self._retire(job)
            job.future.set_exception(error)
        else:
            self._retire(job, entry)
            job.future.set_result(value)

    def _in_line(self, job: Job) -> None:
        self._end_if_deserted(job)
        # A few visitors are served sooner than a worker starts.
        if job.place > 3:
            self.workers.grow(job.place, self.most_bytes)

    def _work(self, job: Job) -> Any:
        def here(fraction: float, text: str) -> None:
            job.fraction, job.text = fraction, text
            if time.monotonic() >= job.next_check:
                self._take_turn(job)

        def in_worker(fraction: float, text: str, seconds: float) -> None:
            job.fraction, job.text = fraction, text
            self._check_time(job, seconds)
            self._end_if_deserted(job)

        if job.task.needs > SMALL_BYTES:
            self._admit(job)
        is_portable = job.task.lane not in (Lane.NOW, Lane.LINE) and job.task.needs <= PORTABLE_BYTES
        with self.workers.borrowed() if is_portable else nullcontext() as worker:
            if worker:
                try:
                    return worker.run(job.task.work, in_worker)
                except BrokenProcessPool:
                    log.warning("A worker has died, so the server takes over: %s", job.task.doing)
        return job.task.work(here)

    def _retire(self, job: Job, entry: tuple[Any, int] | None = None) -> None:
        with self._changed:
            if self._jobs.get(job.task.key) is job:
                del self._jobs[job.task.key]
                if entry and job.task.kept:
                    self.cache[job.task.key] = entry
            self._changed.notify_all()

    def _check_time(self, job: Job, used: float) -> None:
        job.used = used
        if used > self.most_seconds:
            raise TooSlowError(
                f"{job.task.doing} was stopped at this server's limit of {self.most_seconds:g} seconds. "
                "Use fewer rows, columns or clusters."
            )

    def _take_turn(self, job: Job) -> None:
        self._check_time(job, used := time.thread_time())
        if used > TURN_SECONDS:
            with self._changed:
                job.queued = True
                self._changed.notify_all()
                while not self._is_next(job):
                    self._pause(job)
                job.queued = False
                job.turn_began = job.share.served = time.monotonic()
                self._changed.notify_all()
        job.next_check = time.monotonic() + TURN_SECONDS

    def _end_if_deserted(self, job: Job) -> None:
        if not job.watchers and time.monotonic() > job.left + PATIENCE_SECONDS:
            self._retire(job)
            raise _Ended

    def _pause(self, job: Job) -> None:
        self._end_if_deserted(job)
        self._changed.wait(0.25)

    def _admit(self, job: Job) -> None:
        """Wait until the job fits the budget beside those running. Refuse it if it cannot fit alone."""
        needs = job.task.needs
        if needs > self.most_bytes - self.own_bytes:  # No use in emptying everybody's cache first.
            raise self._too_large(needs, self.own_bytes)
        with self._changed:
            while others := sum(each.reserved for each in self._jobs.values()):
                if machine.in_use() + others + needs <= self.most_bytes:
                    break
                job.text = "Waiting for memory that other visitors' work is using"
                self._pause(job)
            job.reserved, job.text = needs, job.task.doing
        if not self.make_room(needs):
            raise self._too_large(needs, machine.in_use())

    def _too_large(self, needs: int, held: int) -> UserError:
        return UserError(
            f"This server has too little memory: that needs about {needs / 1e6:,.0f} MB, and "
            f"{max(self.most_bytes - held, 0) / 1e6:,.0f} of its {self.most_bytes / 1e6:,.0f} MB can be "
            "freed. Use fewer rows or columns, or run Cluster Lab on your own computer."
        )

    def make_room(self, needs: int) -> bool:
        """Free garbage, idle workers and then old results, until this much fits. Says whether it does."""

        def lacking() -> int:
            return machine.in_use() + needs - self.most_bytes

        if lacking() > 0:
            machine.give_back()
        if lacking() > 0:
            self.workers.shrink(0)
        while (size := lacking()) > 0:
            with self._changed:
                if not self.cache:
                    return False
                while size > 0 and self.cache:
                    size -= self.cache.popitem()[1][1]
            machine.give_back()
        return True

    def keep_tidy(self) -> None:
        """Never returns. Gives memory back whenever the process has grown, and now and then besides."""
        level, last = 0, 0.0
        while True:
            time.sleep(1)
            if machine.in_use() > level + 30_000_000 or time.monotonic() > last + 20:
                with self._changed:
                    self.cache.expire()
                self.workers.shrink()
                machine.give_back()
                level, last = machine.in_use(), time.monotonic()

    def _is_next(self, job: Job) -> bool:
        jobs, recently = self._jobs.values(), time.monotonic() - LEASE_SECONDS
        running = sum(not each.queued and each.turn_began > recently for each in jobs)
        wanted = [each for each in jobs if each.queued and each.watchers]
        first = min(wanted, key=lambda each: (each.share.served, each.turn_began), default=None)
        return running < self.turns and first is job
