"""Runs each job once, in a thread of its own, for all who ask for it.

A job starts at once, so small work never queues. One that proves long takes turns with the other long ones,
visitor by visitor. Jobs are steered when they report progress: that is where one waits for its turn, pauses
while nobody is watching it, and ends when nobody comes back or its time is up.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from algorithms import Progress, UserError

from . import memory
from .cache import Cache, size_of

Value = TypeVar("Value")

TURN_SECONDS = 0.1
"""A job is long once it has used this much processor time, and a turn lasts as long."""
LEASE_SECONDS = 2.0
"""A job that has not reported for this long no longer holds up the others."""
PATIENCE_SECONDS = 3.0
"""How long a paused job waits for a watcher. A rerun of the page comes back well within it."""
SMALL_BYTES = 5_000_000
"""Work that needs less is never held back for memory."""

log = logging.getLogger("clusterlab")


class TooSlowError(UserError):
    """A job used up its time."""


class _Ended(BaseException):
    """Not an `Exception`, so that no library on the way swallows it."""


@dataclass(frozen=True)
class Task(Generic[Value]):
    key: str
    """A digest of all that the value depends on."""
    doing: str
    work: Callable[[Progress], Value]
    kept: bool = True
    """Whether the value goes into the cache."""
    needs: int = 0
    """Roughly the bytes that it takes while it runs."""


@dataclass
class Share:
    """One visitor's claim on the turns."""

    served: float = 0.0


@dataclass(eq=False)
class Job:
    task: Task[Any]
    share: Share
    future: Future[Any] = field(default_factory=Future)
    fraction: float = 0.0
    text: str = ""
    watchers: int = 0
    left: float = 0.0
    """When the last watcher left."""
    queued: bool = False
    turn_began: float = 0.0
    """0 until it has proved long."""
    next_check: float = 0.0
    reserved: int = 0


class Scheduler:
    def __init__(self, cache: Cache, turns: int, most_seconds: float, most_bytes: int) -> None:
        self.cache, self.turns, self.most_seconds, self.most_bytes = cache, turns, most_seconds, most_bytes
        self._jobs: dict[str, Job] = {}
        self._changed = threading.Condition()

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
        def progress(fraction: float, text: str) -> None:
            job.fraction, job.text = fraction, text
            if time.monotonic() >= job.next_check:
                self._take_turn(job)

        log.debug("Computing %s: %s", job.task.key, job.task.doing)
        try:
            if job.task.needs > SMALL_BYTES:
                self._admit(job)
            value = job.task.work(progress)
            entry = value, size_of(value)
        except BaseException as error:
            self._retire(job)
            job.future.set_exception(error)
        else:
            self._retire(job, entry)
            job.future.set_result(value)

    def _retire(self, job: Job, entry: tuple[Any, int] | None = None) -> None:
        with self._changed:
            if self._jobs.get(job.task.key) is job:
                del self._jobs[job.task.key]
                if entry and job.task.kept:
                    self.cache[job.task.key] = entry
            self._changed.notify_all()

    def _take_turn(self, job: Job) -> None:
        used = time.thread_time()
        if used > self.most_seconds:
            raise TooSlowError(
                f"{job.task.doing} was stopped at this server's limit of {self.most_seconds:g} seconds. "
                "Use fewer rows, columns or clusters."
            )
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

    def _pause(self, job: Job) -> None:
        if not job.watchers and time.monotonic() > job.left + PATIENCE_SECONDS:
            self._retire(job)
            raise _Ended
        self._changed.wait(0.25)

    def _admit(self, job: Job) -> None:
        """Wait until the job fits the budget beside those running. Refuse it if it cannot fit alone."""
        needs = job.task.needs
        with self._changed:
            while others := sum(each.reserved for each in self._jobs.values()):
                if memory.in_use() + others + needs <= self.most_bytes:
                    break
                job.text = "Waiting for memory that other visitors' work is using"
                self._pause(job)
            job.reserved, job.text = needs, job.task.doing
        if not self.make_room(needs):
            raise UserError(
                "This server has too little memory free for that. Try again in a minute, use fewer rows or "
                "columns, or run Cluster Lab on your own computer."
            )

    def make_room(self, needs: int) -> bool:
        """Free garbage and then the oldest results, until this much fits the budget. Says whether it does."""
        if memory.in_use() + needs > self.most_bytes:
            memory.give_back()
        while (lacking := memory.in_use() + needs - self.most_bytes) > 0 and self.cache:
            with self._changed:
                while lacking > 0 and self.cache:
                    lacking -= self.cache.popitem()[1][1]
            memory.give_back()
        return lacking <= 0 or memory.in_use() + needs <= self.most_bytes

    def keep_tidy(self) -> None:
        """Never returns. Gives memory back whenever the process has grown, and now and then besides."""
        level, last = 0, 0.0
        while True:
            time.sleep(1)
            if memory.in_use() > level + 30_000_000 or time.monotonic() > last + 20:
                with self._changed:
                    self.cache.expire()
                memory.give_back()
                level, last = memory.in_use(), time.monotonic()

    def _is_next(self, job: Job) -> bool:
        jobs, recently = self._jobs.values(), time.monotonic() - LEASE_SECONDS
        running = sum(not each.queued and each.turn_began > recently for each in jobs)
        wanted = [each for each in jobs if each.queued and each.watchers]
        first = min(wanted, key=lambda each: (each.share.served, each.turn_began), default=None)
        return running < self.turns and first is job
