"""The queue for answers. If a class took turns, all would finish last; in line, the first finish first."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .job import Job, Lane

LEASE_SECONDS = 5.0
"""Of processor time, or by the clock if it reports none. After that a job no longer holds up the line."""
PLACE_SECONDS = 3.0
"""A visitor whose next job follows within this time keeps their place."""


class Line:
    def __init__(self, width: Callable[[], int]) -> None:
        self._width = width
        """How many jobs of the workers' lanes can run at once."""
        self._began: dict[Job, float] = {}
        """Infinite for a job that is waiting."""
        self._changed = threading.Condition()

    @contextmanager
    def served(self, job: Job, meanwhile: Callable[[], None]) -> Iterator[None]:
        """Wait until the job may start, calling `meanwhile`, which may raise."""
        try:
            with self._changed:
                if time.monotonic() > job.share.last_in_line + PLACE_SECONDS:
                    job.share.arrived = time.monotonic()
                self._began[job] = job.share.last_in_line = math.inf
                while place := self._place(job):
                    job.place = min(job.place or place, place)  # Those ahead come and go between their jobs.
                    meanwhile()
                    self._changed.wait(0.5)
                self._began[job], job.place = time.monotonic(), 0
                self._changed.notify_all()
            yield
        finally:
            with self._changed:
                del self._began[job]
                job.share.last_in_line = time.monotonic()
                self._changed.notify_all()

    def _place(self, job: Job) -> int:
        """0 if the job may start."""
        lane, width = job.task.lane, self._width()
        ahead = [other for other in self._began if self._holds_up(other, job)]
        readers = sum(other.task.lane is Lane.LINE for other in ahead)
        if lane is Lane.LINE:
            # Reading stays just ahead of the workers, or it would slow the answers that are under way.
            may_start = not readers and len(ahead) <= width
        elif lane is Lane.WORKER:
            may_start = len(ahead) - readers < width
        else:
            may_start = len(ahead) < width and all(other.task.lane.adds for other in ahead)
        if may_start and job.watchers:
            return 0
        return 1 + len({other.share for other in self._began if _rank(other) < _rank(job)} - {job.share})

    def _holds_up(self, other: Job, job: Job) -> bool:
        if (began := self._began[other]) == math.inf:
            return other.watchers > 0 and _rank(other) < _rank(job)
        if other.task.lane.adds:
            return job.task.lane.adds
        return (other.used or time.monotonic() - began) <= LEASE_SECONDS


def _rank(job: Job) -> tuple[bool, bool, float]:
    return job.task.lane.adds, job.task.lane is Lane.LAST, job.share.arrived
